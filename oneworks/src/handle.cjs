'use strict'

// The server ends every turn with `stop` and `exit`. The host takes `exit` as the end of the
// handle, so it gets one pair, after the last turn.

/** @import { Event, Exit, Request } from '../generated/serve' */
/** @import { InputEvent } from './host' */

/**
 * How the host takes the end of a turn.
 * - `stream`: `stop` and `exit` together.
 * - `direct`: only `exit`.
 * - `lingering`: `stop`, after which it may send this handle its queued message; `exit` comes later.
 * @typedef {'stream' | 'direct' | 'lingering'} Style
 */

// The host gets one `init` and its own `stop`, and does not know `result`.
const NOT_FOR_HOST = ['init', 'result', 'stop']
const CANCELLED = 130
const LINGER_MS = 60_000

class Handle {
  /** Turns that were asked for and have not ended. */
  #openTurns = 0
  /** @type {'open' | 'interrupted' | 'stopped' | 'killed' | 'closed'} */
  #state = 'open'
  /** Whether the running turn has had its fatal error. */
  #hasFailed = false
  /** @type {Exit | undefined} That of the first turn that failed. */
  #failure
  /** @type {NodeJS.Timeout | undefined} */
  #lingering
  #send
  #deliver
  #style

  /**
   * @param {(request: Request) => void} send
   * @param {(event: Event) => void} deliver
   * @param {Style} style
   */
  constructor(send, deliver, style) {
    this.#send = send
    this.#deliver = deliver
    this.#style = style
  }

  /** Whether it takes no more input. */
  get isEnding() {
    return this.#state !== 'open' && this.#state !== 'interrupted'
  }

  /** @param {InputEvent} input */
  emit(input) {
    if (this.isEnding) return
    if (input.type === 'message') {
      clearTimeout(this.#lingering)
      this.#openTurns += 1
      this.#send({ type: 'message', content: input.content ?? '' })
    } else if (input.type === 'interrupt' && this.#openTurns > 0 && this.#state === 'open') {
      // A second one could reach the next turn.
      this.#state = 'interrupted'
      this.#send({ type: 'interrupt' })
    } else if (input.type === 'stop') {
      this.end('stopped')
    }
  }

  /** @param {'stopped' | 'killed'} how */
  end(how) {
    if (this.isEnding) return
    this.#state = how
    this.#send({ type: 'stop' })
  }

  /** @param {Event} event */
  onEvent(event) {
    if (this.#state === 'closed' || NOT_FOR_HOST.includes(event.type)) return
    if (event.type === 'exit') return this.#endTurn(event.data)
    this.#hasFailed ||= event.type === 'error' && event.data.fatal
    this.#deliver(event)
  }

  /**
   * Ends the handle because the server has gone or cannot be used.
   * @param {{ code: string, message: string }} problem What to report, unless the end was asked for.
   */
  abandon({ code, message }) {
    if (this.#state === 'closed') return
    if (this.isEnding && !this.#hasFailed) return this.#close(this.#cancelled())
    if (!this.#hasFailed) this.#deliver({ type: 'error', data: { message, code, details: {}, fatal: true } })
    this.#close({ exitCode: 1 })
  }

  /** @param {Exit} reported */
  #endTurn(reported) {
    const exit = reported.exitCode === CANCELLED && !this.#hasFailed ? this.#cancelled() : reported
    if (this.#hasFailed) this.#failure ??= exit
    const lingers = this.#style === 'lingering' && exit.exitCode === 0 && !this.#failure
    if (this.isEnding || (this.#openTurns <= 1 && !lingers)) return this.#close(exit)

    this.#openTurns -= 1
    this.#hasFailed = false
    this.#state = 'open'
    if (this.#openTurns === 0) {
      this.#lingering = setTimeout(() => this.#close(exit), LINGER_MS)
      this.#deliver({ type: 'stop' })
    }
  }

  /**
   * The host sends its queued message only after a turn that it sees as completed.
   * @returns {Exit}
   */
  #cancelled() {
    return { exitCode: this.#state === 'interrupted' || this.#state === 'stopped' ? 0 : CANCELLED }
  }

  /** @param {Exit} exit */
  #close(exit) {
    clearTimeout(this.#lingering)
    this.#state = 'closed'
    this.#send({ type: 'stop' })
    if (this.#openTurns > 0 && this.#style !== 'direct') this.#deliver({ type: 'stop' })
    this.#deliver({ type: 'exit', data: this.#failure ?? exit })
  }
}

module.exports = { Handle }
