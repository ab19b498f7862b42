'use strict'

// The host checks the config with a zod 3 schema, and its form saves what that schema gives back.
// One refused value blocks every save, so the schema takes all that the program takes.

const { DEEP_MERGE_KEYS, isPlainObject, resolveFrom, resolveFromHost } = require('./context.cjs')
const { choicesOf, describe, formsOf, settings } = require('./schema-nodes.cjs')
const { settingsForm } = require('./settings-form.cjs')

/** @import { ZodTypeAny } from 'zod' */
/** @import { Node } from './schema-nodes.cjs' */

// A checkout has no node_modules until someone installs them, but the host has zod.
/** @type {import('zod')} */
const { z } = require(resolveFrom(__filename, 'zod') ?? resolveFromHost('zod', process.env, process.cwd()) ?? 'zod')

/**
 * A setting, or a section of them. A blank one is not saved, because the host would let it replace
 * the same key of a more general config file.
 * @param {Node} node
 * @returns {ZodTypeAny}
 */
function setting(node) {
  const { properties } = formsOf(node)[0]
  // A misspelt key must reach the program, which names it, and not vanish when the form is saved.
  const type = properties ? z.object(shapeOf(properties, setting)).passthrough() : value(node)
  /** @param {unknown} given */
  const isUnset = (given) => isBlank(given) || (properties && isEmptySection(given))
  return z.preprocess((given) => (isUnset(given) ? undefined : given), type.describe(describe(node)).optional()).optional()
}

/**
 * @param {unknown} given
 * @returns {boolean}
 */
function isBlank(given) {
  if (typeof given === 'string') return given.trim() === ''
  return given === undefined || given === null || (isPlainObject(given) && Object.keys(given).length === 0)
}

/**
 * @param {unknown} given
 * @returns {boolean}
 */
function isEmptySection(given) {
  return isPlainObject(given) && Object.values(given).every((item) => isBlank(item) || (Array.isArray(item) && item.length === 0))
}

/**
 * @param {Node} node
 * @returns {ZodTypeAny}
 */
function value(node) {
  const [first, second, ...rest] = formsOf(node).map(ofForm)
  return second ? z.union([first, second, ...rest]) : first
}

/**
 * @param {Node} form
 * @returns {ZodTypeAny}
 */
function ofForm(form) {
  const { type, items, properties, required = [] } = form
  const choices = choicesOf(form)
  if (choices) return word(choices)
  if (type === undefined) return z.unknown()
  if (type === 'string') return z.string()
  if (type === 'boolean') return z.boolean()
  if (type === 'number') return z.number()
  if (type === 'integer') return z.number().int().min(form.minimum ?? 0)
  // The form saves a new row before anything is typed into it.
  if (type === 'array' && items) return z.array(value(items).or(z.literal('')))
  if (type === 'object' && properties) {
    return z.object(shapeOf(properties, (field, key) => (required.includes(key) ? value(field) : value(field).nullish()))).passthrough()
  }
  if (type === 'object') return z.record(z.string(), z.unknown())
  throw new Error(`the config schema has a type that is not translated: ${type}`)
}

/**
 * @param {string[]} choices
 * @returns {ZodTypeAny} One of them, in any letter case.
 */
function word(choices) {
  /** @param {unknown} given */
  const spelt = (given) => choices.find((choice) => typeof given === 'string' && choice.toLowerCase() === given.trim().toLowerCase())
  return z.preprocess((given) => spelt(given) ?? given, z.enum(/** @type {[string]} */ (choices)))
}

/**
 * @param {Record<string, Node>} properties
 * @param {(node: Node, key: string) => ZodTypeAny} translate
 * @returns {Record<string, ZodTypeAny>}
 */
function shapeOf(properties, translate) {
  return Object.fromEntries(Object.entries(properties).map(([key, node]) => [key, translate(node, key)]))
}

exports.adapterConfigContribution = {
  adapterKey: 'junie',
  title: 'Junie',
  description: "JetBrains' Junie CLI, run headlessly by junie-adapter",
  schema: z.object(shapeOf(settings, setting)),
  uiSchema: settingsForm(),
  capabilities: { accounts: false },
  configEntry: { extraCommonKeys: ['effort'], deepMergeKeys: DEEP_MERGE_KEYS }
}
