'use strict'

/**
 * JSON that Rust can read: text cut in the middle of an emoji gets a replacement character.
 * @param {unknown} value
 * @returns {string}
 */
function toJson(value) {
  return JSON.stringify(value, (_, item) => (typeof item === 'string' ? item.toWellFormed() : item))
}

/**
 * Splits on LF alone. `readline` would also split inside a string, at U+2028.
 * @param {import('node:stream').Readable} stream
 * @param {(line: string) => void} onLine
 */
function readLines(stream, onLine) {
  let partial = ''
  stream.setEncoding('utf8').on('data', (/** @type {string} */ chunk) => {
    const lines = chunk.split('\n')
    lines[0] = partial + lines[0]
    partial = lines.pop() ?? ''
    for (const line of lines) onLine(line)
  })
}

module.exports = { readLines, toJson }
