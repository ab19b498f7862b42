'use strict'

// Turns the host's task into the program's `start` line.

const { isInsideHostServer, isWebWorker, junieConfig, permissionLists } = require('./context.cjs')
const { modelFor } = require('./model-choice.cjs')

/** @import { Request } from '../generated/serve' */
/** @import { Style } from './handle.cjs' */
/** @import { Context, QueryOptions } from './host' */

/**
 * The host's server picks the handle for a queued message while it is being told `stop`.
 * @param {Context} ctx
 * @param {QueryOptions} options
 * @returns {Style}
 */
function styleOf(ctx, options) {
  if (options.mode === 'direct') return 'direct'
  return options.runtime === 'server' && isInsideHostServer(ctx.env) ? 'lingering' : 'stream'
}

/**
 * Whether the host's `create` or `resume` can be believed. Its server says `resume` even for a
 * session's first message, and `create` when a late answer to a card wakes an old session.
 * @param {Context} ctx
 * @param {QueryOptions} options
 * @param {Style} style
 * @returns {boolean}
 */
function knowsTheSession(ctx, { type, description }, style) {
  if (type === 'resume') return style !== 'lingering'
  return !isWebWorker(ctx.env) || Boolean(description?.trim())
}

/**
 * @param {Context} ctx
 * @param {QueryOptions} options
 * @param {Style} style
 * @param {boolean} hooks
 * @returns {Request}
 */
function startRequest(ctx, options, style, hooks) {
  // In direct mode Junie has the screen, so the host shows neither cards nor labels.
  const isShownByHost = style !== 'direct'
  const config = junieConfig(ctx)
  return {
    type: 'start',
    project: ctx.cwd,
    session: options.sessionId,
    continuation: knowsTheSession(ctx, options, style) ? options.type : 'auto',
    config,
    mode: options.mode,
    model: modelFor(options, config.adapters.junie),
    effort: options.effort,
    permissionMode: options.permissionMode,
    permissions: permissionLists(ctx),
    systemPrompt: options.systemPrompt,
    extraOptions: options.extraOptions,
    tools: options.tools,
    runtime: options.runtime,
    mcpServers: options.assetPlan?.mcpServers,
    overlays: options.assetPlan?.overlays,
    assetDiagnostics: options.assetPlan?.diagnostics,
    activity: isShownByHost,
    diffs: isShownByHost,
    calls: { env: true, session: true, hooks, approve: isShownByHost }
  }
}

module.exports = { startRequest, styleOf }
