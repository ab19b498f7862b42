'use strict'

// The host keeps warnings out of its chat, so what a user must know also goes there as a message.

const { randomUUID } = require('node:crypto')

/** @import { HostEvent } from './host' */

// In a code span Markdown shows everything as it is. Outside of one, these would be read as markup.
const CODE_SPAN_OR_MARKUP = /(?<![`\\])`[^`\n]+`(?!`)|[\\`*_[\]<>~|&$]/g

/**
 * Its role is `system`, so the host never takes it for Junie's answer or sends it to a chat channel.
 * @param {string} heading
 * @param {string} text
 * @param {number} [createdAt]
 * @returns {HostEvent}
 */
function notice(heading, text, createdAt = Date.now()) {
  const content = [{ type: 'text', text: `**${heading}:** ${asMarkdown(text)}` }]
  return { type: 'message', data: { id: `junie-notice-${randomUUID()}`, role: 'system', createdAt, content } }
}

/**
 * A warning can quote a command that Junie chose, which must not become a link or an image.
 * @param {string} text
 * @returns {string}
 */
function asMarkdown(text) {
  const line = text.replace(/\s*[\r\n]\s*/g, ' ')
  return line.replace(CODE_SPAN_OR_MARKUP, (found) => (found.length > 1 ? found : `\\${found}`))
}

module.exports = { notice }
