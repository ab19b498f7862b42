'use strict'

// Fits the program's events to the way that the host shows them.

const { diagnostics } = require('../generated/capabilities.json')
const { changeCards } = require('./change-cards.cjs')
const { selectedModel } = require('./model-choice.cjs')
const { notice } = require('./notice.cjs')

/** @import { Event, FileDiff, Message, Problem, ToolUse, TurnResult, Usage } from '../generated/serve' */
/** @import { HostEvent, HostMessage, QueryOptions } from './host' */

const TOOL_PREFIX = 'adapter:junie:'
const ANSWER_ID_PREFIX = 'junie-result-'
// The host gives its users no way to recover a conversation. Their next message has a recap instead.
const RECOVERY_ADVICE = /\n[^\n]*`continuation: recover`[^\n]*$/
const RATIO_SIGN = '\u2236'
// The host's titles have spaces for `-`, `_` and `:`, and one inside each word like `camelCase`.
const CHANGED_IN_A_TITLE = /[-_:]|[a-z0-9][A-Z]/

class Transcript {
  /**
   * The turn's answer, usage or failure, and all that follows it. They wait for `result`, so that
   * warnings and changed files come first: the host shows a finished turn's last message and folds
   * the rest away, and a message after a failure would set its task running again.
   * @type {HostEvent[]}
   */
  #ending = []
  /** @type {FileDiff[]} */
  #diffs = []
  /** @type {HostMessage | undefined} */
  #lastText
  #deliver
  #task

  /**
   * @param {(event: HostEvent) => void} deliver
   * @param {Pick<QueryOptions, 'mode' | 'model'>} task
   */
  constructor(deliver, task) {
    this.#deliver = deliver
    this.#task = task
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
    if (event.type === 'error' && !event.data.fatal) this.#warn(event.data)

    const shown = event.type === 'message' ? { ...event, data: this.#forHost(event.data) } : withoutRecoveryAdvice(event)
    if (this.#ending.length > 0 || beginsTheEnding(event)) this.#ending.push(shown)
    else this.#deliver(shown)
  }

  /** @param {FileDiff[]} files What the turn changed. Its `result` comes next. */
  onDiff(files) {
    this.#diffs = files
  }

  /** Delivers what still waits for a `result`. */
  flush() {
    for (const event of withMainModelLast(this.#ending.splice(0))) this.#deliver(event)
  }

  /**
   * @param {Message} message
   * @returns {HostMessage}
   */
  #forHost(message) {
    const { content } = message
    if (typeof content === 'string') return (this.#lastText = { ...message, model: selectedModel(this.#task) })
    return { ...message, content: content.map((item) => (item.type === 'tool_use' ? stepCard(item) : item)) }
  }

  /** @param {Problem} warning */
  #warn({ code, message }) {
    // In direct mode Junie has the screen, and the host shows no messages.
    if (this.#task.mode === 'direct' || diagnostics.includes(code)) return
    this.#deliver(notice('Warning', message, this.#now()))
  }

  /** @param {TurnResult} result */
  #conclude({ status, changes }) {
    if (this.#task.mode !== 'direct') changeCards(changes, this.#diffs, this.#now()).forEach((event) => this.#deliver(event))
    this.#diffs = []
    if (status !== 'completed') this.#lastText = undefined
    this.flush()
  }

  /** @returns {number} A time that is not later than that of an answer which waits. */
  #now() {
    const [first] = this.#ending
    return first?.type === 'message' ? first.data.createdAt : Date.now()
  }
}

/**
 * @param {Exclude<Event, { type: 'message' | 'result' | 'stop' }>} event
 * @returns {HostEvent}
 */
function withoutRecoveryAdvice(event) {
  if (event.type !== 'error') return event
  return { ...event, data: { ...event.data, message: event.data.message.replace(RECOVERY_ADVICE, '') } }
}

/**
 * @param {Event} event
 * @returns {boolean}
 */
function beginsTheEnding(event) {
  if (event.type === 'message') return event.data.id.startsWith(ANSWER_ID_PREFIX)
  return event.type === 'usage' || (event.type === 'error' && event.data.fatal)
}

/**
 * The host's selector shows the model of the latest event that names one. That is `stop` if there
 * is an answer. Otherwise it is the last usage row, which must not be that of a helper of Junie's.
 * @param {HostEvent[]} events
 * @returns {HostEvent[]}
 */
function withMainModelLast(events) {
  /** @param {Usage} row */
  const tokens = (row) => row.inputTokens + row.outputTokens + row.cacheReadInputTokens + row.cacheCreationInputTokens
  const rows = events.filter((event) => event.type === 'usage').sort((one, other) => tokens(one.data) - tokens(other.data))
  return events.map((event) => (event.type === 'usage' && rows.shift()) || event)
}

/**
 * A step's name is often a command line. The host titles the card with what follows the name's
 * last `:` or `__`, and rewrites even that, but shows the input as it is.
 * @param {ToolUse} call
 * @returns {object}
 */
function stepCard(call) {
  const step = call.name.slice(TOOL_PREFIX.length)
  const name = TOOL_PREFIX + step.replaceAll(':', RATIO_SIGN).replace(/_{2,}/g, '_')
  return { ...call, name, input: CHANGED_IN_A_TITLE.test(step) ? { command: step, ...call.input } : call.input }
}

module.exports = { Transcript }
