'use strict'

// The host wants a zod 3 schema. It is built from the one that the Rust types generate.

const root = require('../generated/config.schema.json')
const { DEEP_MERGE_KEYS, resolveFrom, resolveFromHost } = require('./context.cjs')

/** @import { ZodTypeAny } from 'zod' */

/**
 * The part of JSON Schema that the config uses.
 * @typedef {object} Node
 * @property {string | string[]} [type]
 * @property {string} [$ref]
 * @property {string} [description]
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

// A checkout has no node_modules until someone installs them, but the host has zod.
/** @type {import('zod')} */
const { z } = require(resolveFrom(__filename, 'zod') ?? resolveFromHost('zod', process.env, process.cwd()) ?? 'zod')

/** @type {Record<string, Node>} */
const definitions = root.definitions

// In the host's config this key names the host's own model.
const HOSTS_KEY = 'model'

/**
 * Follows references. Null means the same as no key, and the host's form needs plain optional types.
 * @param {Node} node
 * @returns {Node}
 */
function resolved(node) {
  const wrapped = (node.allOf ?? node.anyOf)?.find((option) => option.type !== 'null')
  if (wrapped) return resolved(wrapped)
  return node.$ref ? resolved(definitions[node.$ref.replace('#/definitions/', '')]) : node
}

/**
 * @param {Node} node
 * @returns {ZodTypeAny}
 */
function toZod(node) {
  const choices = node.enum ?? node.oneOf?.map((option) => option.const)
  if (choices) return z.enum(/** @type {[string]} */ (choices))
  if (!node.type) return z.unknown()

  const types = [node.type].flat().filter((type) => type !== 'null')
  const [first, second, ...rest] = types.map((type) => ofType(type, node))
  return second ? z.union([first, second, ...rest]) : first
}

/**
 * @param {string | undefined} type
 * @param {Node} node
 * @returns {ZodTypeAny}
 */
function ofType(type, node) {
  if (type === 'string') return z.string()
  if (type === 'boolean') return z.boolean()
  if (type === 'number') return z.number()
  if (type === 'integer') return z.number().int().min(node.minimum ?? 0)
  if (type === 'array' && node.items) return z.array(toZod(resolved(node.items)))
  // A misspelt key must reach the program, which names it, and not vanish when the form is saved.
  if (type === 'object') return node.properties ? toObject(node).passthrough() : z.record(z.string(), z.unknown())
  throw new Error(`the config schema has a type that is not translated: ${type}`)
}

/**
 * @param {Node} node
 * @returns {import('zod').AnyZodObject}
 */
function toObject({ properties = {}, required = [] }) {
  const fields = Object.entries(properties).map(([key, property]) => {
    // The form reads the description from inside `optional`.
    const field = toZod(resolved(property)).describe(describe(property))
    return [key, required.includes(key) ? field : field.optional()]
  })
  return z.object(Object.fromEntries(fields))
}

/**
 * The form shows plain text, and gives a section or a list of choices a bare box for JSON.
 * @param {Node} property
 * @returns {string}
 */
function describe(property) {
  const text = (property.description ?? '').replaceAll('`', '').replaceAll('\n', ' ')
  const { properties, items } = resolved(property)
  if (properties) return `${text} Keys: ${Object.entries(properties).map(describeKey).join(', ')}.`
  const choices = items && choicesOf(items)
  return choices ? `${text} A list of: ${choices}.` : text
}

/**
 * @param {[string, Node]} entry
 * @returns {string}
 */
function describeKey([key, property]) {
  const choices = choicesOf(property)
  return choices ? `${key} (${choices})` : key
}

/**
 * @param {Node} node
 * @returns {string | undefined}
 */
function choicesOf(node) {
  return resolved(node).oneOf?.map((option) => option.const).join(', ')
}

exports.adapterConfigContribution = {
  adapterKey: 'junie',
  title: 'Junie',
  description: "JetBrains' Junie CLI, run headlessly by junie-adapter",
  schema: toObject(root).omit({ [HOSTS_KEY]: true }),
  capabilities: { accounts: false },
  configEntry: { extraCommonKeys: ['effort'], deepMergeKeys: DEEP_MERGE_KEYS }
}
