'use strict'

// One `query` of the host's is one `junie-adapter serve`.

const { serveProtocol } = require('../generated/capabilities.json')
const { junieConfig, taskEnv } = require('./context.cjs')
const { adapterError, messageOf } = require('./errors.cjs')
const { Handle } = require('./handle.cjs')
const { requirePlugins } = require('./plugins.cjs')
const { crash, startServer } = require('./server.cjs')

/** @import { Call, Event, Init, Request } from '../generated/serve' */
/** @import { Context, QueryOptions, SessionHandle } from './host' */
/** @import { Plugins } from './plugins.cjs' */
/** @import { Server } from './server.cjs' */

const CACHE_KEY = 'adapter.junie.session'

/**
 * @param {Context} ctx
 * @param {QueryOptions} options
 * @returns {Promise<SessionHandle>}
 */
async function query(ctx, options) {
  const plugins = requirePlugins(ctx)
  const isDirect = options.mode === 'direct'
  const server = await startServer(ctx.env, isDirect)

  /** @param {Event} event */
  const deliver = (event) => {
    try {
      options.onEvent(event)
    } catch (error) {
      // The host must still get its `exit`.
      ctx.logger?.warn?.('[junie] an event listener threw', error)
    }
  }
  const handle = new Handle(server.send, deliver, isDirect)
  try {
    server.send(startRequest(ctx, options, plugins !== undefined))
    deliver({ type: 'init', data: await route(server, handle, (call) => answer(call, ctx, plugins)) })
  } catch (error) {
    server.close()
    throw error
  }

  // Without a task, direct mode lets Junie ask for one at the terminal.
  if (isDirect || options.description?.trim()) handle.emit({ type: 'message', content: options.description ?? '' })
  return {
    pid: server.pid,
    emit: (input) => handle.emit(input),
    stop: () => handle.end('stopped'),
    kill: () => handle.end('killed')
  }
}

/**
 * @param {Context} ctx
 * @param {QueryOptions} options
 * @param {boolean} hooks
 * @returns {Request}
 */
function startRequest(ctx, options, hooks) {
  return {
    type: 'start',
    project: ctx.cwd,
    session: options.sessionId,
    continuation: options.type,
    config: junieConfig(ctx),
    mode: options.mode,
    model: options.model,
    effort: options.effort,
    permissionMode: options.permissionMode,
    systemPrompt: options.systemPrompt,
    extraOptions: options.extraOptions,
    tools: options.tools,
    runtime: options.runtime,
    mcpServers: options.assetPlan?.mcpServers,
    overlays: options.assetPlan?.overlays,
    assetDiagnostics: options.assetPlan?.diagnostics,
    calls: { env: true, session: true, hooks }
  }
}

/**
 * Passes each of the server's lines to whoever it is for.
 * @param {Server} server
 * @param {Handle} handle
 * @param {(call: Call) => Promise<unknown>} onCall
 * @returns {Promise<Init>} It settles with the answer to `start`.
 */
function route(server, handle, onCall) {
  return new Promise((resolve, reject) => {
    /** @type {(error: Error & { code: string }) => void} */
    let fail = reject
    const ended = server.listen((response) => {
      if (response.type === 'hello' && response.protocol !== serveProtocol) {
        const message = 'junie-adapter and its npm package do not match; install the same version of both'
        fail(adapterError('junie_adapter_incompatible', message))
      } else if (response.type === 'started') {
        fail = (error) => handle.abandon(error)
        resolve(response.init)
      } else if (response.type === 'refused' || response.type === 'error') {
        fail(adapterError(response.code, response.message))
      } else if (response.type === 'event') {
        handle.onEvent(response.event)
      } else if (response.type === 'call') {
        onCall(response.call)
          .then((result) => server.send({ type: 'reply', id: response.id, result }))
          .catch((error) => server.send({ type: 'reply', id: response.id, error: messageOf(error) }))
      }
    })
    ended.then((how) => fail(crash(how)))
  })
}

/**
 * @param {Call} call
 * @param {Context} ctx
 * @param {Plugins | undefined} plugins
 * @returns {Promise<unknown>}
 */
async function answer(call, ctx, plugins) {
  switch (call.method) {
    case 'env':
      return taskEnv(ctx.env)
    case 'loadSession':
      return ctx.cache.get(CACHE_KEY)
    case 'saveSession':
      return void (await ctx.cache.set(CACHE_KEY, call.entry))
    case 'hook':
      return plugins?.call(call.input)
    default:
      throw new Error('the npm package does not know this call')
  }
}

module.exports = { query }
