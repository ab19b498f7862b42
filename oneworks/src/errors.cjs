'use strict'

/**
 * The host shows only an error's message, so the code is in there too.
 * @param {string} code
 * @param {string} message
 * @returns {Error & { code: string }}
 */
function adapterError(code, message) {
  return Object.assign(new Error(`${message} [${code}]`), { code })
}

/**
 * @param {unknown} error
 * @returns {string}
 */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error)
}

module.exports = { adapterError, messageOf }
