'use strict'

// Shows what a turn changed: a card that lists the files, and the host's diff card for each of them.

const { randomUUID } = require('node:crypto')

const { notice } = require('./notice.cjs')

/** @import { Change, FileDiff } from '../generated/serve' */
/** @import { HostEvent } from './host' */

// The host keeps every card in its database, and loads them all with the chat.
const MAX_CARDS = 50
const MAX_CARD_CHARS = 64 * 1024
// The host's viewer starts at the top and folds nothing, so a longer file shows only its changed parts.
const MAX_WHOLE_FILE_LINES = 30
const MAX_NAMED_FILES = 10

/**
 * @param {Change[]} changes
 * @param {FileDiff[]} diffs There are none if the turn has no snapshot.
 * @param {number} createdAt
 * @returns {HostEvent[]}
 */
function changeCards(changes, diffs, createdAt) {
  if (changes.length === 0) return []
  const list = changes.map(({ kind, path }) => `${kind} ${path}`).join('\n')
  const edits = diffs.flatMap((diff) => editOf(diff) ?? []).slice(0, MAX_CARDS)
  return [
    ...card('FileChange', { changes }, list, createdAt),
    // The host folds cards that follow each other into one. This line keeps the diffs apart from the steps.
    notice('Changed', summary(changes, edits.length), createdAt),
    ...edits.flatMap((edit) => card('Edit', edit, '', createdAt))
  ]
}

/**
 * @param {Change[]} changes
 * @param {number} shown How many have a diff card.
 * @returns {string}
 */
function summary(changes, shown) {
  const names = changes.slice(0, MAX_NAMED_FILES).map(({ kind, path }) => (kind === 'modified' ? path : `${path} (${kind})`))
  const more = changes.length > names.length ? ` and ${changes.length - names.length} more` : ''
  const missing = shown < changes.length ? `. No diff is shown for ${changes.length - shown} of them.` : ''
  return names.join(', ') + more + missing
}

/**
 * @param {FileDiff} diff
 * @returns {object | undefined} Nothing if no text changed, or too much.
 */
function editOf({ path, before, after, patch }) {
  const isShort = (/** @type {unknown} */ text) => typeof text === 'string' && text.split('\n').length <= MAX_WHOLE_FILE_LINES
  const [old_string, new_string] = isShort(before) && isShort(after) ? [before ?? '', after ?? ''] : changedParts(patch ?? '')
  if (old_string === new_string || old_string.length + new_string.length > MAX_CARD_CHARS) return undefined
  return { file_path: path, old_string, new_string }
}

/**
 * @param {string} patch
 * @returns {[string, string]} Both sides of its hunks. Each keeps its `@@` line, which says where it is.
 */
function changedParts(patch) {
  const lines = patch.split('\n')
  const start = lines.findIndex((line) => line.startsWith('@@ '))
  /** @param {string} sign */
  const side = (sign) =>
    lines.slice(start).flatMap((line) => {
      if (line.startsWith('@@ ')) return [line]
      return line.startsWith(' ') || line.startsWith(sign) ? [line.slice(1)] : []
    })
  return start < 0 ? ['', ''] : [side('-').join('\n'), side('+').join('\n')]
}

/**
 * @param {string} tool
 * @param {object} input
 * @param {string} output
 * @param {number} createdAt
 * @returns {HostEvent[]} The call, and the result without which the host shows it as running.
 */
function card(tool, input, output, createdAt) {
  const id = `junie-changes-${randomUUID()}`
  const call = { type: 'tool_use', id, name: `adapter:junie:${tool}`, input }
  const result = { type: 'tool_result', tool_use_id: id, content: output }
  return [
    { type: 'message', data: { id, role: 'assistant', createdAt, content: [call] } },
    { type: 'message', data: { id: `${id}:result`, role: 'assistant', createdAt, content: [result] } }
  ]
}

module.exports = { changeCards }
