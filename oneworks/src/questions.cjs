'use strict'

// The questions that wait for `respondInteraction`.

const { randomUUID } = require('node:crypto')

const { notice } = require('./notice.cjs')
const { permissionCard, readAnswer } = require('./permission-card.cjs')

/** @import { Approval, Question } from '../generated/serve' */
/** @import { HostEvent, QueryOptions } from './host' */
/** @import { Outbox } from './outbox.cjs' */

class Questions {
  /** The host keeps a session's cards by id across runs, and each server counts its calls from 1. */
  #prefix = `junie-question-${randomUUID()}`
  /** @type {Map<string, (approval: Approval) => void>} */
  #open = new Map()
  /** @type {Set<string>} */
  #answered = new Set()
  #outbox
  #task
  #takesOwnOptions

  /**
   * @param {Outbox} outbox
   * @param {QueryOptions} task
   * @param {boolean} takesOwnOptions
   */
  constructor(outbox, task, takesOwnOptions) {
    this.#outbox = outbox
    this.#task = task
    this.#takesOwnOptions = takesOwnOptions
  }

  /**
   * @param {number} callId
   * @param {Question} question
   * @returns {Promise<Approval>} It never settles if the question is withdrawn.
   */
  ask(callId, question) {
    const id = `${this.#prefix}-${callId}`
    return new Promise((resolve) => {
      this.#open.set(id, resolve)
      const payload = permissionCard(question, this.#task, this.#takesOwnOptions)
      this.#outbox.send({ type: 'interaction_request', data: { id, payload } })
    })
  }

  /**
   * The host cannot take a card back, so it may be answered after a timeout, even in a later run.
   * @param {string} id
   * @returns {boolean}
   */
  isLate(id) {
    return !this.#open.has(id) && !this.#answered.has(id)
  }

  /**
   * An answer that is late, or for no question of this run, allows nothing.
   * @param {string} id
   * @param {unknown} data
   */
  answer(id, data) {
    this.#open.get(id)?.(readAnswer(data))
    this.#open.delete(id)
    this.#answered.add(id)
    this.#outbox.answered(id)
  }

  /** @param {number} callId */
  withdraw(callId) {
    const id = `${this.#prefix}-${callId}`
    this.#open.delete(id)
    this.#outbox.dropUnshown(id)
  }
}

/**
 * @param {unknown} data
 * @returns {HostEvent | undefined} Nothing for a denial, which is what has happened anyway.
 */
function lateAnswerNotice(data) {
  const text = 'the question had already closed, so the call was denied and did not run. Ask Junie to try it again.'
  return readAnswer(data).decision === 'allow' ? notice('Too late', text) : undefined
}

module.exports = { Questions, lateAnswerNotice }
