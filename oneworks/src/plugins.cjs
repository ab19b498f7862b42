'use strict'

// Reaches the host's hook plugins.

const { resolveFromHost, withoutKeys } = require('./context.cjs')
const { adapterError } = require('./errors.cjs')

/** @import { Context, HooksPackage } from './host' */
/** @import { HookInput } from '../generated/serve' */

/**
 * @typedef {object} Plugins
 * @property {(input: HookInput) => Promise<unknown>} call
 * @property {() => void} warm Starts the host's worker, which takes seconds, ahead of the first call.
 */

/**
 * @param {Context} ctx
 * @returns {boolean}
 */
function hasPlugins(ctx) {
  return (ctx.assets?.hookPlugins?.length ?? 0) > 0
}

/**
 * @param {Context} ctx
 * @returns {Plugins | undefined} Nothing if the host wants no hooks, or cannot take them.
 */
function findPlugins(ctx) {
  const isWanted = hasPlugins(ctx) || ctx.env.__ONEWORKS_PROJECT_ENABLE_BUILTIN_PERMISSION_HOOKS__ === '1'
  const file = isWanted && resolveFromHost('@oneworks/hooks', ctx.env, ctx.cwd)
  if (!file) return undefined

  /** @type {HooksPackage} */
  const hooks = require(file)
  const env = () => ({ ONEWORKS_HOOK_PERSISTENT_WORKER: '1', ...withoutKeys(ctx.env) })
  return {
    call: ({ hookEventName, ...input }) => hooks.callHook(hookEventName, input, env()),
    warm: () => void hooks.prewarmPersistentHookWorker?.(env(), ctx.cwd)
  }
}

/**
 * Like `findPlugins`, but a plugin that cannot be asked keeps Junie from starting.
 * @param {Context} ctx
 * @returns {Plugins | undefined}
 */
function requirePlugins(ctx) {
  const plugins = findPlugins(ctx)
  if (plugins || !hasPlugins(ctx)) return plugins
  const message = 'hook plugins are configured, but @oneworks/hooks cannot be found; reinstall One Works'
  throw adapterError('junie_gate_unavailable', message)
}

module.exports = { findPlugins, requirePlugins }
