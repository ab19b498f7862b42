'use strict'

// The last stop of every event. While the host's server shows a card, it throws messages and `stop`
// away and cannot take a second card, and no event makes it close one. So there, events wait until
// the card is answered, which the server itself does after five minutes.

/** @import { HostEvent } from './host' */

class Outbox {
  /** @type {string | undefined} The card that events wait behind. */
  #shownCard
  /** @type {HostEvent[]} */
  #waiting = []
  #deliver
  #waitsForCards

  /**
   * @param {(event: HostEvent) => void} deliver
   * @param {boolean} waitsForCards
   */
  constructor(deliver, waitsForCards) {
    this.#deliver = deliver
    this.#waitsForCards = waitsForCards
  }

  /** @param {HostEvent} event */
  send(event) {
    if (this.#shownCard && event.type !== 'operation') return void this.#waiting.push(event)
    if (this.#waitsForCards && event.type === 'interaction_request') this.#shownCard = event.data.id
    this.#deliver(event)
  }

  /** @param {string} cardId */
  answered(cardId) {
    if (cardId === this.#shownCard) this.#release()
  }

  /** @param {string} cardId */
  dropUnshown(cardId) {
    this.#waiting = this.#waiting.filter((event) => event.type !== 'interaction_request' || event.data.id !== cardId)
  }

  /** A host that ends the task answers no more cards. */
  stopWaiting() {
    this.#waitsForCards = false
    this.#waiting = this.#waiting.filter((event) => event.type !== 'interaction_request')
    this.#release()
  }

  #release() {
    this.#shownCard = undefined
    for (const event of this.#waiting.splice(0)) this.send(event)
  }
}

module.exports = { Outbox }
