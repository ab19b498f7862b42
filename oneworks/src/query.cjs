'use strict'

// One `query` of the host's is one `junie-adapter serve`. Its events pass through the transcript,
// the handle and the outbox.

const { serveProtocol } = require('../generated/capabilities.json')
const { isWebWorker, taskEnv } = require('./context.cjs')
const { adapterError, messageOf } = require('./errors.cjs')
const { Handle } = require('./handle.cjs')
const { selectedModel } = require('./model-choice.cjs')
const { Outbox } = require('./outbox.cjs')
const { requirePlugins } = require('./plugins.cjs')
const { Questions, lateAnswerNotice } = require('./questions.cjs')
const { ORDERLY_END, cleanUpAfter, crash, startServer } = require('./server.cjs')
const { startRequest, styleOf } = require('./start.cjs')
const { Transcript } = require('./transcript.cjs')
const { withoutLabels } = require('./web-labels.cjs')

/** @import { Call, Init, Response } from '../generated/serve' */
/** @import { Context, HostEvent, QueryOptions, SessionHandle } from './host' */
/** @import { Plugins } from './plugins.cjs' */
/** @import { Server } from './server.cjs' */

/**
 * @typedef {object} Run
 * @property {Context} ctx
 * @property {QueryOptions} options
 * @property {Server} server
 * @property {Handle} handle
 * @property {Questions} questions
 * @property {Plugins | undefined} plugins
 */

const CACHE_KEY = 'adapter.junie.session'
const PREPARING_BEAT_MS = 30_000

/** @type {Map<string, { handle: Handle, gone: Promise<void> }>} The latest server of each session. */
const running = new Map()

/**
 * @param {Context} ctx
 * @param {QueryOptions} options
 * @returns {Promise<SessionHandle>}
 */
async function query(ctx, options) {
  const { sessionId } = options
  const plugins = requirePlugins(ctx)
  const style = styleOf(ctx, options)
  // The host kills a handle and starts the next at once, while the old one still has the lock.
  const key = JSON.stringify([ctx.cwd, sessionId])
  const previous = running.get(key)
  if (previous?.handle.isEnding) await previous.gone

  const toHost = (/** @type {HostEvent} */ event) => deliver(ctx, options, event)
  const outbox = new Outbox(isWebWorker(ctx.env) ? withoutLabels(toHost) : toHost, style === 'lingering')
  const questions = new Questions(outbox, options, isWebWorker(ctx.env))
  const server = await startServer(ctx.env, style === 'direct')
  const handle = new Handle(server.send, outbox, style, plugins !== undefined)
  const { started, gone } = route({ ctx, options, server, handle, questions, plugins })
  running.set(key, { handle, gone })
  gone.then(() => running.get(key)?.handle === handle && running.delete(key))
  try {
    server.send(startRequest(ctx, options, style, plugins !== undefined))
    const init = await (style === 'direct' ? started : withSignOfLife(started, outbox))
    outbox.send({ type: 'init', data: { ...init, model: selectedModel(options) } })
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
    respondInteraction: (id, data) => {
      if (questions.isLate(id)) handle.onLateAnswer(lateAnswerNotice(data))
      questions.answer(id, data)
    },
    stop: () => handle.end('stopped'),
    kill: () => handle.end('killed')
  }
}

/**
 * @param {Context} ctx
 * @param {QueryOptions} options
 * @param {HostEvent} event
 */
function deliver(ctx, options, event) {
  try {
    options.onEvent(event)
  } catch (error) {
    // The host must still get its `exit`.
    ctx.logger?.warn?.('[junie] an event listener threw', error)
  }
}

/**
 * The host's idle timer also runs during the start, which may have to download Junie.
 * @param {Promise<Init>} started
 * @param {Outbox} outbox
 * @returns {Promise<Init>}
 */
async function withSignOfLife(started, outbox) {
  const operationId = 'junie-prepare'
  let isShown = false
  const beat = setInterval(() => {
    isShown = true
    outbox.send({ type: 'operation', data: { type: 'operation_started', operationId, message: 'Preparing Junie' } })
  }, PREPARING_BEAT_MS)
  try {
    return await started
  } finally {
    clearInterval(beat)
    if (isShown) outbox.send({ type: 'operation', data: { type: 'operation_completed', operationId } })
  }
}

/**
 * Passes each of the server's lines to whoever it is for.
 * @param {Run} run
 * @returns {{ started: Promise<Init>, gone: Promise<void> }}
 */
function route(run) {
  const { ctx, options, server, handle, questions } = run
  const transcript = new Transcript((event) => handle.onEvent(event), options)
  /** @type {(init: Init) => void} */
  let succeed
  /** @type {(error: Error & { code: string }) => void} */
  let fail
  /** @type {Promise<Init>} */
  const started = new Promise((resolve, reject) => ([succeed, fail] = [resolve, reject]))

  const ended = server.listen((response) => {
    if (response.type === 'hello' && !isCompatible(response)) {
      const message = 'junie-adapter and its npm package do not match; install the same version of both'
      fail(adapterError('junie_adapter_incompatible', message))
    } else if (response.type === 'started') {
      fail = (error) => handle.abandon(error)
      succeed(response.init)
    } else if (response.type === 'refused' || response.type === 'error') {
      fail(adapterError(response.code, response.message))
    } else if (response.type === 'event') {
      transcript.onEvent(response.event)
    } else if (response.type === 'diff') {
      transcript.onDiff(response.files)
    } else if (response.type === 'withdrawn') {
      questions.withdraw(response.id)
    } else if (response.type === 'call') {
      answer(response.id, response.call, run)
        .then((result) => server.send({ type: 'reply', id: response.id, result }))
        .catch((error) => server.send({ type: 'reply', id: response.id, error: messageOf(error) }))
    }
  })
  const gone = ended.then(async (how) => {
    // Unasked, the server ends in good order only after a signal, as from `oneworks stop`.
    if (how === ORDERLY_END) handle.end('killed')
    else await cleanUpAfter(ctx.env, ctx.cwd, options.sessionId).catch(() => {})
    transcript.flush()
    fail(crash(how))
  })
  return { started, gone }
}

/**
 * An older program would ignore the host's lists and the newer guards of the config.
 * @param {Extract<Response, { type: 'hello' }>} hello
 * @returns {boolean}
 */
function isCompatible({ protocol, guards = [] }) {
  return protocol === serveProtocol && guards.includes('permissions')
}

/**
 * @param {number} id
 * @param {Call} call
 * @param {Run} run
 * @returns {Promise<unknown>}
 */
async function answer(id, call, { ctx, plugins, questions }) {
  switch (call.method) {
    case 'env':
      return taskEnv(ctx.env)
    case 'loadSession':
      return ctx.cache.get(CACHE_KEY)
    case 'saveSession':
      return void (await ctx.cache.set(CACHE_KEY, call.entry))
    case 'hook':
      return plugins?.call(call.input)
    case 'approve':
      return questions.ask(id, call)
    default:
      throw new Error('the npm package does not know this call')
  }
}

module.exports = { query }
