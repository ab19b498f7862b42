'use strict'

// Turns the host's task into the program's `start` line.

const { isInsideHostServer, junieConfig, permissionLists } = require('./context.cjs')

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
 * @param {Context} ctx
 * @param {QueryOptions} options
 * @param {Style} style
 * @param {boolean} hooks
 * @returns {Request}
 */
function startRequest(ctx, options, style, hooks) {
  // In direct mode Junie has the screen, so the host shows neither cards nor labels.
  const isShownByHost = style !== 'direct'
  return {
    type: 'start',
    project: ctx.cwd,
    session: options.sessionId,
    // The host's server says `resume` even for a session's first message.
    continuation: style === 'lingering' && options.type === 'resume' ? 'auto' : options.type,
    config: junieConfig(ctx),
    mode: options.mode,
    model: options.model,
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
    calls: { env: true, session: true, hooks, approve: isShownByHost }
  }
}

module.exports = { startRequest, styleOf }
