'use strict'

// One `query` of the host's is one `junie-adapter serve`.

const { serveProtocol } = require('../generated/capabilities.json')
const { isInsideHostServer, junieConfig, taskEnv } = require('./context.cjs')
const { adapterError, messageOf } = require('./errors.cjs')
const { Handle } = require('./handle.cjs')
const { requirePlugins } = require('./plugins.cjs')
const { ORDERLY_END, cleanUpAfter, crash, startServer } = require('./server.cjs')

/** @import { Call, Event, Init, Request } from '../generated/serve' */
/** @import { Style } from './handle.cjs' */
/** @import { Context, QueryOptions, SessionHandle } from './host' */
/** @import { Plugins } from './plugins.cjs' */
/** @import { Server } from './server.cjs' */

const CACHE_KEY = 'adapter.junie.session'

/** @type {Map<string, { handle: Handle, gone: Promise<void> }>} The latest server of each session. */
const running = new Map()

/**
 * @param {Context} ctx
 * @param {QueryOptions} options
 * @returns {Promise<SessionHandle>}
 */
async function query(ctx, options) {
  const plugins = requirePlugins(ctx)
  const style = styleOf(ctx, options)
  // The host kills a handle and starts the next at once, while the old one still has the lock.
  const key = JSON.stringify([ctx.cwd, options.sessionId])
  const previous = running.get(key)
  if (previous?.handle.isEnding) await previous.gone

  /** @param {Event} event */
  const deliver = (event) => {
    try {
      options.onEvent(event)
    } catch (error) {
      // The host must still get its `exit`.
      ctx.logger?.warn?.('[junie] an event listener threw', error)
    }
  }
  const server = await startServer(ctx.env, style === 'direct')
  const handle = new Handle(server.send, deliver, style)
  const cleanUp = () => cleanUpAfter(ctx.env, ctx.cwd, options.sessionId)
  const { started, gone } = route(server, handle, (call) => answer(call, ctx, plugins), cleanUp)
  running.set(key, { handle, gone })
  gone.then(() => running.get(key)?.handle === handle && running.delete(key))
  try {
    server.send(startRequest(ctx, options, style, plugins !== undefined))
    deliver({ type: 'init', data: await started })
  } catch (error) {
    server.close()
    throw error
  }

  // Without a task, direct mode lets Junie ask for one at the terminal.
  const content = options.description?.trim() ? options.description : ''
  if (content || style === 'direct') handle.emit({ type: 'message', content })
  return {
    pid: server.pid,
    emit: (input) => {
      if (handle.isEnding && input.type === 'message') ctx.logger?.warn?.('[junie] a message came after the end')
      handle.emit(input)
    },
    stop: () => handle.end('stopped'),
    kill: () => handle.end('killed')
  }
}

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
 * @param {() => Promise<unknown>} cleanUp
 * @returns {{ started: Promise<Init>, gone: Promise<void> }}
 */
function route(server, handle, onCall, cleanUp) {
  /** @type {(init: Init) => void} */
  let succeed
  /** @type {(error: Error & { code: string }) => void} */
  let fail
  /** @type {Promise<Init>} */
  const started = new Promise((resolve, reject) => ([succeed, fail] = [resolve, reject]))

  const ended = server.listen((response) => {
    if (response.type === 'hello' && response.protocol !== serveProtocol) {
      const message = 'junie-adapter and its npm package do not match; install the same version of both'
      fail(adapterError('junie_adapter_incompatible', message))
    } else if (response.type === 'started') {
      fail = (error) => handle.abandon(error)
      succeed(response.init)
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
  const gone = ended.then(async (how) => {
    // Unasked, the server ends in good order only after a signal, as from `oneworks stop`.
    if (how === ORDERLY_END) handle.end('killed')
    else await cleanUp().catch(() => {})
    fail(crash(how))
  })
  return { started, gone }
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
