'use strict'

// What the host imports by name when this package stands in for its own Junie adapter.

const { isAuthVariable, isPlainObject, keysIn } = require('./context.cjs')
const { scrubTaskCache } = require('./scrub.cjs')

/** @import { Env } from './host' */

/**
 * A copy without authentication variables, and without `secrets` in any encoding.
 * @param {unknown} value
 * @param {Iterable<string>} secrets
 * @returns {unknown}
 */
function scrubJunieAuthValuesForPersistence(value, secrets) {
  return scrubValues(value, [...secrets], process.env)
}

/**
 * @param {Env} env
 * @returns {unknown}
 */
function scrubJunieAuthEnvironmentForPersistence(env) {
  return scrubValues(env, keysIn(env), env)
}

/**
 * Only the strings go to the program, so that values which JSON cannot carry stay as they are.
 * @param {unknown} value
 * @param {string[]} secrets
 * @param {Env} env
 * @returns {unknown}
 */
function scrubValues(value, secrets, env) {
  /** @type {Set<string>} */
  const found = new Set()
  const copy = mapStrings(value, (text) => {
    found.add(text)
    return text
  })
  if (secrets.length === 0) return copy

  const strings = [...found]
  const scrubbed = scrubTaskCache({ strings }, secrets, env).strings
  const replacements = new Map(strings.map((text, index) => [text, scrubbed[index]]))
  return mapStrings(copy, (text) => replacements.get(text) ?? '')
}

/**
 * A copy of `value`. An entry goes if its key is an authentication variable, or would change.
 * @param {unknown} value
 * @param {(text: string) => string} change
 * @returns {unknown}
 */
function mapStrings(value, change) {
  if (typeof value === 'string') return change(value)
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change))
  if (!isPlainObject(value)) return value
  const kept = Object.entries(value).filter(([key]) => !isAuthVariable(key) && change(key) === key)
  return Object.fromEntries(kept.map(([key, item]) => [key, mapStrings(item, change)]))
}

const collectJunieAuthEnvironmentValues = keysIn

module.exports = {
  collectJunieAuthEnvironmentValues,
  scrubJunieAuthEnvironmentForPersistence,
  scrubJunieAuthValuesForPersistence
}
