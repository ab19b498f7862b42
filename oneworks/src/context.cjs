'use strict'

// Reads the host's context.

const { createRequire } = require('node:module')
const path = require('node:path')

const { authVariables } = require('../generated/capabilities.json')

/** @import { Lists } from '../generated/serve' */
/** @import { BaseContext, Entry, Env, HostConfig } from './host' */

const DEEP_MERGE_KEYS = ['cli', 'configContent']
const MIN_KEY_LENGTH = 8
// `oneworks web` runs the server under its own package's name.
const SERVER_PACKAGES = ['@oneworks/server', '@oneworks/web']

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
  return Boolean(manifest && SERVER_PACKAGES.includes(require(manifest).name))
}

/**
 * Whether this is the worker that the host's server starts for a turn of its web UI.
 * @param {Env} env
 * @returns {boolean}
 */
function isWebWorker(env) {
  return env.__ONEWORKS_RUNTIME_PROTOCOL_CONSUMER__ === '1'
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
 * @returns {{ adapters: { junie: Entry } }}
 */
function junieConfig(ctx) {
  const entries = configLayers(ctx).map((layer) => layer?.adapters?.junie ?? {})
  return { adapters: { junie: entries.reduce(deepMerge, {}) } }
}

/**
 * @param {BaseContext} ctx
 * @returns {Lists}
 */
function permissionLists(ctx) {
  /** @param {keyof Lists} name */
  const list = (name) => configLayers(ctx).flatMap((layer) => layer?.permissions?.[name] ?? [])
  return { allow: list('allow'), ask: list('ask'), deny: list('deny') }
}

/**
 * The values of the variables that the config's `passSecrets` names.
 * @param {BaseContext} ctx
 * @returns {string[]}
 */
function passedSecrets(ctx) {
  const env = taskEnv(ctx.env)
  const names = [junieConfig(ctx).adapters.junie.passSecrets ?? []].flat()
  return names.flatMap((name) => env[String(name)] || [])
}

/**
 * @param {BaseContext} ctx
 * @returns {(HostConfig | undefined)[]}
 */
function configLayers(ctx) {
  const merged = ctx.configState?.mergedConfig
  return merged ? [merged] : (ctx.configs ?? [])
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
  isWebWorker,
  junieConfig,
  keysIn,
  passedSecrets,
  permissionLists,
  resolveFrom,
  resolveFromHost,
  taskEnv,
  withoutKeys
}
