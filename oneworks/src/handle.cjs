'use strict'

// The server ends every turn with `stop` and `exit`. The host takes `exit` as the end of the
// handle, so it gets one pair, after the last turn.

/** @import { Event, Exit, Request } from '../generated/serve' */
/** @import { InputEvent } from './host' */

const CANCELLED = 130

class Handle {
  /** Turns that were asked for and have not ended. */
  #openTurns = 0
  /** @type {'open' | 'interrupted' | 'stopped' | 'killed' | 'closed'} */
  #state = 'open'
  /** Whether the running turn has had its fatal error. */
  #hasFailed = false
  #send
  #deliver
  #isDirect

  /**
   * @param {(request: Request) => void} send
   * @param {(event: Event) => void} deliver
   * @param {boolean} isDirect
   */
  constructor(send, deliver, isDirect) {
    this.#send = send
    this.#deliver = deliver
    this.#isDirect = isDirect
  }

  /** @param {InputEvent} input */
  emit(input) {
    if (this.#isEnding()) return
    if (input.type === 'message') {
      this.#openTurns += 1
      this.#send({ type: 'message', content: input.content ?? '' })
    } else if (input.type === 'interrupt' && this.#openTurns > 0) {
      this.#state = 'interrupted'
      this.#send({ type: 'interrupt' })
    } else if (input.type === 'stop') {
      this.end('stopped')
    }
  }

  /** @param {'stopped' | 'killed'} how */
  end(how) {
    if (this.#isEnding()) return
    this.#state = how
    this.#send({ type: 'stop' })
  }

  /** @param {Event} event */
  onEvent(event) {
    if (this.#state === 'closed' || event.type === 'init' || event.type === 'stop') return
    if (event.type === 'exit') return this.#endTurn(event.data)
    this.#hasFailed ||= event.type === 'error' && event.data.fatal
    this.#deliver(event)
  }

  /**
   * Ends the handle because the server has gone or cannot be used.
   * @param {{ code: string, message: string }} problem What to report, unless the host asked for the end.
   */
  abandon({ code, message }) {
    if (this.#state === 'closed') return
    if (this.#isEnding() && !this.#hasFailed) return this.#close({ exitCode: this.#cancelCode() })
    if (!this.#hasFailed) this.#deliver({ type: 'error', data: { message, code, details: {}, fatal: true } })
    this.#close({ exitCode: 1 })
  }

  /** @param {Exit} exit */
  #endTurn(exit) {
    const wasCancelled = exit.exitCode === CANCELLED && !this.#hasFailed
    if (this.#openTurns <= 1 || this.#isEnding()) {
      return this.#close(wasCancelled ? { exitCode: this.#cancelCode() } : exit)
    }
    this.#openTurns -= 1
    this.#hasFailed = false
  }

  /** The host sends its queued message only after a turn that it sees as completed. */
  #cancelCode() {
    return this.#state === 'interrupted' || this.#state === 'stopped' ? 0 : CANCELLED
  }

  #isEnding() {
    return this.#state !== 'open' && this.#state !== 'interrupted'
  }

  /**
   * Both events go out in one tick, so that no queued message can reach this handle.
   * @param {Exit} exit
   */
  #close(exit) {
    this.#state = 'closed'
    this.#send({ type: 'stop' })
    if (this.#openTurns > 0 && !this.#isDirect) this.#deliver({ type: 'stop' })
    this.#deliver({ type: 'exit', data: exit })
  }
}

module.exports = { Handle }
