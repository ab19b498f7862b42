'use strict'

// The questions that wait for `respondInteraction`.

const { randomUUID } = require('node:crypto')

const { permissionCard, readAnswer } = require('./permission-card.cjs')

/** @import { Approval, Question } from '../generated/serve' */
/** @import { QueryOptions } from './host' */
/** @import { Outbox } from './outbox.cjs' */

class Questions {
  /** The host keeps a session's cards by id across runs, and each server counts its calls from 1. */
  #prefix = `junie-question-${randomUUID()}`
  /** @type {Map<string, (approval: Approval) => void>} */
  #open = new Map()
  #outbox
  #task

  /**
   * @param {Outbox} outbox
   * @param {QueryOptions} task
   */
  constructor(outbox, task) {
    this.#outbox = outbox
    this.#task = task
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
      this.#outbox.send({ type: 'interaction_request', data: { id, payload: permissionCard(question, this.#task) } })
    })
  }

  /**
   * An answer that is late, or for no question of this run, allows nothing.
   * @param {string} id
   * @param {unknown} data
   */
  answer(id, data) {
    this.#open.get(id)?.(readAnswer(data))
    this.#open.delete(id)
    this.#outbox.answered(id)
  }

  /** @param {number} callId */
  withdraw(callId) {
    const id = `${this.#prefix}-${callId}`
    this.#open.delete(id)
    this.#outbox.dropUnshown(id)
  }
}

module.exports = { Questions }
