'use strict'

// Fits the program's events to the way that the host shows them.

const { randomUUID } = require('node:crypto')

/** @import { Change, Event, Message, TurnResult } from '../generated/serve' */
/** @import { HostEvent, HostMessage } from './host' */

const TOOL_PREFIX = 'adapter:junie:'
const ANSWER_ID_PREFIX = 'junie-result-'
const RATIO_SIGN = '\u2236'

class Transcript {
  /**
   * The turn's answer or failure and all that follows it. They wait for `result`, which names the
   * changed files, because a message after a failure would set the host's task running again.
   * @type {HostEvent[]}
   */
  #ending = []
  /** @type {Message | undefined} */
  #lastText
  #deliver

  /** @param {(event: HostEvent) => void} deliver */
  constructor(deliver) {
    this.#deliver = deliver
  }

  /** @param {Event} event */
  onEvent(event) {
    if (event.type === 'result') return this.#conclude(event.data)
    if (event.type === 'operation') return this.#deliver(event)
    if (event.type === 'stop') {
      this.flush()
      this.#deliver({ type: 'stop', ...(this.#lastText && { data: this.#lastText }) })
      this.#lastText = undefined
      return
    }
    if (event.type === 'message' && typeof event.data.content === 'string') this.#lastText = event.data

    const shown = event.type === 'message' ? { ...event, data: withWholeNames(event.data) } : event
    if (this.#ending.length > 0 || beginsTheEnding(event)) this.#ending.push(shown)
    else this.#deliver(shown)
  }

  /** Delivers what still waits for a `result`. */
  flush() {
    for (const event of this.#ending.splice(0)) this.#deliver(event)
  }

  /** @param {TurnResult} result */
  #conclude({ status, changes }) {
    if (status !== 'completed') this.#lastText = undefined
    if (changes.length > 0) {
      const createdAt = this.#lastText?.createdAt ?? Date.now()
      for (const data of fileChangeCard(changes, createdAt)) this.#deliver({ type: 'message', data })
    }
    this.flush()
  }
}

/**
 * @param {Event} event
 * @returns {boolean}
 */
function beginsTheEnding(event) {
  if (event.type === 'message') return event.data.id.startsWith(ANSWER_ID_PREFIX)
  return event.type === 'error' && event.data.fatal
}

/**
 * The host titles a card with what follows the name's last `:` or `__`.
 * @param {Message} message
 * @returns {HostMessage}
 */
function withWholeNames(message) {
  if (typeof message.content === 'string') return message
  const content = message.content.map((item) => {
    if (item.type !== 'tool_use') return item
    const step = item.name.slice(TOOL_PREFIX.length)
    return { ...item, name: TOOL_PREFIX + step.replaceAll(':', RATIO_SIGN).replace(/_{2,}/g, '_') }
  })
  return { ...message, content }
}

/**
 * @param {Change[]} changes
 * @param {number} createdAt
 * @returns {HostMessage[]} The call, and the result without which the host shows it as running.
 */
function fileChangeCard(changes, createdAt) {
  const id = `junie-changes-${randomUUID()}`
  const call = { type: 'tool_use', id, name: `${TOOL_PREFIX}FileChange`, input: { changes } }
  const lines = changes.map(({ kind, path }) => `${kind} ${path}`)
  const result = { type: 'tool_result', tool_use_id: id, content: lines.join('\n') }
  return [
    { id, role: 'assistant', createdAt, content: [call] },
    { id: `${id}:result`, role: 'assistant', createdAt, content: [result] }
  ]
}

module.exports = { Transcript }
