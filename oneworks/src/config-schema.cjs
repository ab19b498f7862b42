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

/**
 * @param {Node} node
 * @returns {ZodTypeAny}
 */
function toZod(node) {
  // Null means the same as no key, and the host's forms need plain optional types.
  const wrapped = (node.allOf ?? node.anyOf)?.find((option) => option.type !== 'null')
  if (wrapped) return toZod(wrapped)
  if (node.$ref) return toZod(definitions[node.$ref.replace('#/definitions/', '')])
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
  if (type === 'array' && node.items) return z.array(toZod(node.items))
  if (type === 'object') return node.properties ? toObject(node) : z.record(z.string(), z.unknown())
  throw new Error(`the config schema has a type that is not translated: ${type}`)
}

/**
 * @param {Node} node
 * @returns {import('zod').AnyZodObject}
 */
function toObject({ properties = {}, required = [] }) {
  const fields = Object.entries(properties).map(([key, property]) => {
    const field = required.includes(key) ? toZod(property) : toZod(property).optional()
    return [key, field.describe(property.description ?? key)]
  })
  return z.object(Object.fromEntries(fields))
}

exports.adapterConfigContribution = {
  adapterKey: 'junie',
  title: 'Junie',
  description: "JetBrains' Junie CLI, run headlessly by junie-adapter",
  schema: toObject(root),
  capabilities: { accounts: false },
  configEntry: { extraCommonKeys: ['effort'], deepMergeKeys: DEEP_MERGE_KEYS }
}
