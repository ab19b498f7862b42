'use strict'

// Reads the JSON Schema of the config, which the Rust types generate.

const generated = require('../generated/config.schema.json')

/**
 * The part of JSON Schema that the config uses.
 * @typedef {object} Node
 * @property {string | string[]} [type]
 * @property {string} [$ref]
 * @property {string} [description]
 * @property {unknown} [default]
 * @property {string} [const]
 * @property {string[]} [enum]
 * @property {number} [minimum]
 * @property {Node} [items]
 * @property {Node[]} [allOf]
 * @property {Node[]} [anyOf]
 * @property {Node[]} [oneOf]
 * @property {Record<string, Node>} [properties]
 * @property {string[]} [required]
 */

/** @type {Record<string, Node>} */
const definitions = generated.definitions

/** @type {Record<string, Node>} In the host's config, `model` is a key of the host's own. */
const settings = Object.fromEntries(Object.entries(generated.properties).filter(([key]) => key !== 'model'))

/**
 * The forms that a value may take, each with one type at most. Null is left out, because it means
 * the same as no key.
 * @param {Node} node
 * @returns {Node[]}
 */
function formsOf(node) {
  if (node.$ref) return formsOf(definitions[node.$ref.replace('#/definitions/', '')])
  if (choicesOf(node)) return [node]
  const options = node.allOf ?? node.anyOf ?? node.oneOf
  if (options) return options.flatMap(formsOf)
  return [node.type].flat().flatMap((type) => (type === 'null' ? [] : [{ ...node, type }]))
}

/**
 * @param {Node} form
 * @returns {string[] | undefined} The words that it takes, unless it takes anything else.
 */
function choicesOf(form) {
  if (form.const) return [form.const]
  const words = form.oneOf?.flatMap((option) => option.const ?? [])
  return form.enum ?? (words?.length === form.oneOf?.length ? words : undefined)
}

/**
 * @param {Node} node
 * @returns {string} Its description as the host shows one: a line without Markdown.
 */
function describe(node) {
  return (node.description ?? '').replaceAll('`', '').replace(/\n+/g, ' ')
}

module.exports = { choicesOf, describe, formsOf, settings }
