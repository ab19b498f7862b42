'use strict'

// Gives every setting a control of the host's form. Left to itself, the host would show each
// section as a box of JSON, and each switch that is not set as off.

const { choicesOf, describe, formsOf, settings } = require('./schema-nodes.cjs')

/** @import { FormField } from './host' */
/** @import { Node } from './schema-nodes.cjs' */

const SHOWN_FIRST = ['defaultModel', 'policy.preset', 'sandbox.mode', 'share', 'provider', 'effort']

/** @type {FormField[]} The host's own keys in the entry, which an adapter's form must bring along. */
const HOSTS_FIELDS = [
  { path: ['defaultModel'], type: 'string', placeholder: "Junie's own choice" },
  { path: ['includeModels'], type: 'string[]' },
  { path: ['excludeModels'], type: 'string[]' },
  { path: ['packageId'], type: 'string' }
]

/** @returns {{ fields: FormField[] }} */
function settingsForm() {
  const fields = [...fieldsOf(settings, []), ...HOSTS_FIELDS]
  const first = SHOWN_FIRST.flatMap((name) => fields.filter(({ path }) => path.join('.') === name))
  return { fields: [...new Set([...first, ...fields])] }
}

/**
 * @param {Record<string, Node>} properties
 * @param {string[]} section
 * @returns {FormField[]}
 */
function fieldsOf(properties, section) {
  return Object.entries(properties).flatMap(([key, node]) => {
    const path = [...section, key]
    const inner = formsOf(node)[0].properties
    if (inner) return fieldsOf(inner, path)
    const { hint, ...control } = controlFor(node)
    // The label is the key, since that is what messages and the manual call the setting.
    return [{ path, label: path.join('.'), description: [describe(node), hint].join(' ').trim(), ...control }]
  })
}

/**
 * @param {Node} node
 * @returns {Omit<FormField, 'path'> & { hint?: string }}
 */
function controlFor(node) {
  const forms = formsOf(node)
  const [{ type }] = forms
  const rows = forms.find((form) => form.type === 'array')?.items
  const choices = wordsOf(node)
  if (choices) {
    // The host's list of options cannot be cleared, and a default differs from a value that is written down.
    const options = [{ value: '', label: 'Default' }, ...choices.map((value) => ({ value }))]
    return { type: 'select', defaultValue: '', options }
  }
  if (type === 'boolean') return { type, defaultValue: node.default ?? describe(node).includes('true by default') }
  if (type === 'integer' || type === 'number') return { type: 'number' }
  if (forms.some((form) => form.type === 'string' && !choicesOf(form))) {
    return { type: 'string', hint: rows && 'A list in the config file does not show here.' }
  }
  if (rows && formsOf(rows).every((form) => form.type === 'string' || choicesOf(form))) {
    return { type: 'string[]', hint: hintForRows(wordsOf(rows), forms.length > 1) }
  }
  return { type: 'json', defaultValue: rows ? [] : {} }
}

/**
 * @param {Node} node
 * @returns {string[] | undefined} The words that it takes, unless it takes anything else.
 */
function wordsOf(node) {
  const choices = formsOf(node).map(choicesOf)
  return choices.every(Array.isArray) ? choices.flat() : undefined
}

/**
 * The host has no control for choosing several words, so the user types them.
 * @param {string[] | undefined} words
 * @param {boolean} takesOneWord Whether a config may have one word in place of the list.
 * @returns {string}
 */
function hintForRows(words, takesOneWord) {
  const hints = [words && `Each row is one of: ${words.join(', ')}.`, takesOneWord && 'Only a list in the config file shows here.']
  return hints.filter(Boolean).join(' ')
}

module.exports = { settingsForm }
