'use strict'

// When the user presses Stop, the host's web page hears nothing more of the task, so a label that
// is showing would stay for good. That page therefore gets no labels. A slow call becomes a line of
// the transcript, which is still true afterwards.

const { notice } = require('./notice.cjs')

/** @import { HostEvent } from './host' */

const RUNNING = 'Running '

/** @type {HostEvent} It shows nothing, and restarts the host's idle timer as any event does. */
const SIGN_OF_LIFE = { type: 'session_update', data: {} }

/**
 * @param {(event: HostEvent) => void} deliver
 * @returns {(event: HostEvent) => void}
 */
function withoutLabels(deliver) {
  /** @type {string | undefined} */
  let label
  let repeats = 0
  return (event) => {
    if (event.type !== 'operation') return deliver(event)
    const next = event.data.type === 'operation_started' ? event.data.message : undefined
    repeats = next === label ? repeats + 1 : 0
    label = next
    // The program repeats a label every few seconds, so the first repeat marks a slow call.
    deliver(repeats === 1 && label?.startsWith(RUNNING) ? notice('Started', label.slice(RUNNING.length)) : SIGN_OF_LIFE)
  }
}

module.exports = { withoutLabels }
