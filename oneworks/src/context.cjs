'use strict'

// Reads the host's context.

const { createRequire } = require('node:module')
const path = require('node:path')

const { authVariables } = require('../generated/capabilities.json')

/** @import { BaseContext, Entry, Env } from './host' */

const DEEP_MERGE_KEYS = ['cli', 'configContent']
const MIN_KEY_LENGTH = 8

/**
 * @param {string} name
 * @returns {boolean}
 */
function isAuthVariable(name) {
  return authVariables.includes(name.normalize('NFKC').toUpperCase())
}

/**
 * @param {Env} env
 * @returns {string[]}
 */
function keysIn(env) {
  const values = Object.entries(env).flatMap(([name, value]) => (value && isAuthVariable(name) ? [value] : []))
  return [...new Set(values)]
}

/**
 * Without the authentication variables, and without any that repeats a key.
 * @param {Env} env
 * @returns {Record<string, string>}
 */
function withoutKeys(env) {
  const keys = keysIn(env).filter((key) => key.length >= MIN_KEY_LENGTH)
  /** @type {Record<string, string>} */
  const kept = {}
  for (const [name, value] of Object.entries(env)) {
    if (typeof value !== 'string' || isAuthVariable(name)) continue
    if (!keys.some((key) => value.includes(key))) kept[name] = value
  }
  return kept
}

/**
 * Whether this is the process of the host's server, and not a CLI or a worker that it started.
 * @param {Env} env
 * @returns {boolean}
 */
function isInsideHostServer(env) {
  const folder = env.__ONEWORKS_PROJECT_PACKAGE_DIR__
  const manifest = folder && resolveFrom(__filename, path.resolve(folder, 'package.json'))
  return Boolean(manifest && require(manifest).name === '@oneworks/server')
}

/**
 * The task's environment. The process fills gaps such as PATH, but gives no key and no routing.
 * @param {Env} env
 * @returns {Env}
 */
function taskEnv(env) {
  const basics = Object.entries(withoutKeys(process.env)).filter(([name]) => !name.startsWith('__ONEWORKS_'))
  return { ...Object.fromEntries(basics), ...env }
}

/**
 * The effective `junie` entry, in its place, so that an error gives its whole path.
 * @param {BaseContext} ctx
 * @returns {import('./host').HostConfig}
 */
function junieConfig(ctx) {
  const merged = ctx.configState?.mergedConfig
  const layers = merged ? [merged] : (ctx.configs ?? [])
  return { adapters: { junie: layers.map((layer) => layer?.adapters?.junie ?? {}).reduce(deepMerge, {}) } }
}

/**
 * @param {Entry} below
 * @param {Entry} above
 * @returns {Entry}
 */
function deepMerge(below, above) {
  const entries = Object.entries(above).filter(([, value]) => value !== undefined)
  const merged = entries.map(([key, value]) => {
    const earlier = below[key]
    return [key, isPlainObject(earlier) && isPlainObject(value) ? deepMerge(earlier, value) : value]
  })
  return { ...below, ...Object.fromEntries(merged) }
}

/**
 * @param {unknown} value
 * @returns {value is Entry}
 */
function isPlainObject(value) {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value))
}

/**
 * Finds a package that the host carries.
 * @param {string} name
 * @param {Env} env
 * @param {string} workspace
 * @returns {string | undefined}
 */
function resolveFromHost(name, env, workspace) {
  const folders = [env.__ONEWORKS_PROJECT_CLI_PACKAGE_DIR__, env.__ONEWORKS_PROJECT_PACKAGE_DIR__, workspace, __dirname]
  for (const folder of folders) {
    if (!folder) continue
    const start = path.resolve(folder, 'package.json')
    // The host's server has some packages only through this one.
    const task = resolveFrom(start, '@oneworks/task')
    const found = resolveFrom(start, name) ?? (task && resolveFrom(task, name))
    if (found) return found
  }
  return undefined
}

/**
 * @param {string} file
 * @param {string} name
 * @returns {string | undefined}
 */
function resolveFrom(file, name) {
  try {
    return createRequire(file).resolve(name)
  } catch {
    return undefined
  }
}

module.exports = {
  DEEP_MERGE_KEYS,
  isAuthVariable,
  isInsideHostServer,
  isPlainObject,
  junieConfig,
  keysIn,
  resolveFrom,
  resolveFromHost,
  taskEnv,
  withoutKeys
}
