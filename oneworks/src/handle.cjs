'use strict'

// The server ends every turn with `stop` and `exit`. The host takes `exit` as the end of the
// handle, so it gets one pair, after the last turn.

/** @import { Exit, Request } from '../generated/serve' */
/** @import { HostEvent, InputEvent } from './host' */
/** @import { Outbox } from './outbox.cjs' */

/**
 * How the host takes the end of a turn.
 * - `stream`: `stop` and `exit` together.
 * - `direct`: only `exit`.
 * - `lingering`: `stop`, after which it may send this handle its queued message; `exit` comes later.
 * @typedef {'stream' | 'direct' | 'lingering'} Style
 */

const CANCELLED = 130
const LINGER_MS = 60_000
// The host passes an interrupt on at once, but the message behind it only after its hooks have run.
const AFTER_INTERRUPT_MS = 2000
const AFTER_INTERRUPT_WITH_PLUGINS_MS = 10_000

class Handle {
  /** Turns that were asked for and have not ended. */
  #openTurns = 0
  #hasHadMessage = false
  /** @type {'open' | 'interrupted' | 'stopped' | 'killed' | 'closed'} */
  #state = 'open'
  /** Whether the running turn has had its fatal error. */
  #hasFailed = false
  /** @type {Exit | undefined} That of the first turn that failed. */
  #failure
  /** @type {HostEvent | undefined} The `stop` that the host is still owed. */
  #stop
  /** @type {NodeJS.Timeout | undefined} Closes the handle unless another message comes. */
  #closing
  #send
  #outbox
  #style
  #afterInterruptMs

  /**
   * @param {(request: Request) => void} send
   * @param {Outbox} outbox
   * @param {Style} style
   * @param {boolean} hasPlugins
   */
  constructor(send, outbox, style, hasPlugins) {
    this.#send = send
    this.#outbox = outbox
    this.#style = style
    this.#afterInterruptMs = hasPlugins ? AFTER_INTERRUPT_WITH_PLUGINS_MS : AFTER_INTERRUPT_MS
  }

  /** Whether it takes no more input. */
  get isEnding() {
    return this.#state !== 'open' && this.#state !== 'interrupted'
  }

  /** @param {InputEvent} input */
  emit(input) {
    if (this.isEnding) return
    if (input.type === 'message') {
      clearTimeout(this.#closing)
      this.#hasHadMessage = true
      this.#openTurns += 1
      this.#stop ??= { type: 'stop' }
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
    this.#outbox.stopWaiting()
    if (this.isEnding) return
    clearTimeout(this.#closing)
    this.#state = how
    this.#send({ type: 'stop' })
  }

  /**
   * After a turn has ended, the host starts a run only to hand it the answer. No message follows
   * unless the user has typed one, and the host would fail a run that went on waiting.
   * @param {HostEvent | undefined} notice
   */
  onLateAnswer(notice) {
    if (this.isEnding || (this.#hasHadMessage && this.#openTurns === 0)) return
    if (notice) this.#outbox.send(notice)
    if (this.#hasHadMessage) return
    this.#stop = { type: 'stop' }
    clearTimeout(this.#closing)
    this.#closing = setTimeout(() => this.#close({ exitCode: 0 }), this.#afterInterruptMs)
  }

  /** @param {HostEvent} event */
  onEvent(event) {
    if (this.#state === 'closed' || event.type === 'init') return
    if (event.type === 'stop') return void (this.#stop = event)
    if (event.type === 'exit') return this.#endTurn(event.data)
    this.#hasFailed ||= event.type === 'error' && event.data.fatal
    this.#outbox.send(event)
  }

  /**
   * Ends the handle because the server has gone or cannot be used.
   * @param {{ code: string, message: string }} problem What to report, unless the end was asked for.
   */
  abandon({ code, message }) {
    if (this.#state === 'closed') return
    if (this.isEnding && !this.#hasFailed) return this.#close(this.#cancelled())
    if (!this.#hasFailed) this.#outbox.send({ type: 'error', data: { message, code, details: {}, fatal: true } })
    this.#close({ exitCode: 1 })
  }

  /** @param {Exit} reported */
  #endTurn(reported) {
    const exit = reported.exitCode === CANCELLED && !this.#hasFailed ? this.#cancelled() : reported
    if (this.#hasFailed) this.#failure ??= exit
    const patience = exit.exitCode === 0 && !this.#failure ? this.#patience() : 0
    if (this.isEnding || (this.#openTurns <= 1 && patience === 0)) return this.#close(exit)

    this.#openTurns -= 1
    this.#hasFailed = false
    this.#state = 'open'
    if (this.#openTurns > 0) return void (this.#stop = { type: 'stop' })
    this.#closing = setTimeout(() => this.#close(exit), patience)
    if (this.#style === 'lingering') this.#deliverStop()
  }

  /** @returns {number} How many milliseconds to wait for a message after the last turn. */
  #patience() {
    if (this.#style === 'lingering') return LINGER_MS
    return this.#style === 'stream' && this.#state === 'interrupted' ? this.#afterInterruptMs : 0
  }

  #deliverStop() {
    const stop = this.#stop
    this.#stop = undefined
    if (stop && this.#style !== 'direct') this.#outbox.send(stop)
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
    clearTimeout(this.#closing)
    this.#state = 'closed'
    this.#send({ type: 'stop' })
    this.#deliverStop()
    this.#outbox.send({ type: 'exit', data: this.#failure ?? exit })
  }
}

module.exports = { Handle }
