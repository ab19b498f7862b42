'use strict'

// A stand-in for the host, around the real program and fake-junie. Every key is made up.

const assert = require('node:assert/strict')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { setTimeout: sleep } = require('node:timers/promises')

const adapter = require('adapter-junie').default

assert(process.env.JUNIE_ADAPTER_BIN && process.env.FAKE_JUNIE, 'run these tests with `cargo xtask test`')

const KEY = 'perm-FAKE-0123456789'
const HANG = [{ Session: null }, { Touch: 'ready' }, 'Hang']

function world(t, junie = {}, permissions = undefined) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'adapter-junie-')))
  t.after(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }))
  const at = (...names) => path.join(root, ...names)
  const write = (name, content) => {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true })
    fs.writeFileSync(at(name), content)
  }
  write('project/README.md', '')
  startRecord(t, at('bin/fake-junie.record.jsonl'))
  const fake = at('bin', `junie${path.extname(process.env.FAKE_JUNIE)}`)
  fs.copyFileSync(process.env.FAKE_JUNIE, fake)

  const cache = new Map()
  const ctx = {
    ctxId: 's',
    cwd: at('project'),
    env: { HOME: at('home'), JUNIE_API_KEY: KEY, UNSET: undefined },
    cache: {
      get: async (key) => cache.get(key),
      set: async (key, value) => cache.set(key, await sleep(20, value))
    },
    logger: { info() {}, warn() {} },
    configs: [],
    configState: { mergedConfig: { permissions, adapters: { junie: { packageId: '.', cli: { path: fake }, ...junie } } } }
  }

  // `options.answers` are given to the cards in order. Operations are kept apart from the events.
  async function query(options) {
    const events = []
    const seen = { events, cards: [], operations: [], types: () => events.map((event) => event.type) }
    let onExit
    seen.exited = new Promise((resolve) => (onExit = resolve))
    const onEvent = (event) => {
      if (event.type === 'operation') return seen.operations.push(event.data)
      events.push(event)
      if (event.type === 'interaction_request') {
        seen.cards.push(event.data)
        const answer = options.answers?.shift()
        if (answer) seen.handle.respondInteraction(event.data.id, answer)
      }
      if (event.type === 'stop') {
        seen.cachedAtStop = cache.get('adapter.junie.session')
        queueMicrotask(() => (seen.exitFollowedStop = events.at(-1).type === 'exit'))
      }
      if (event.type === 'exit') onExit(event.data.exitCode)
      options.onEvent?.(event)
    }
    await adapter.init(ctx)
    seen.handle = await adapter.query(ctx, { type: 'create', sessionId: 's', runtime: 'server', ...options, onEvent })
    t.after(() => seen.handle.kill())
    return seen
  }

  async function turn(options) {
    const seen = await query(options)
    seen.code = await seen.exited
    await until(() => !isAlive(seen.handle.pid))
    return seen
  }

  return {
    at,
    cache,
    ctx,
    fake,
    query,
    turn,
    write,
    has: (name) => fs.existsSync(at('project', name)),
    runInsideServer: (name = '@oneworks/server') => {
      write('server/package.json', JSON.stringify({ name }))
      ctx.env.__ONEWORKS_PROJECT_PACKAGE_DIR__ = at('server')
    },
    runAsWebWorker: () => void (ctx.env.__ONEWORKS_RUNTIME_PROTOCOL_CONSUMER__ = '1'),
    script: (actions) => write('bin/fake-junie.script.json', JSON.stringify({ actions })),
    record: () => fs.readFileSync(at('bin/fake-junie.record.jsonl'), 'utf8'),
    ready: () => until(() => fs.existsSync(at('project/ready')))
  }
}

// In the sandbox the fake cannot write beside itself, so its record is a link into Junie's scratch folder.
function startRecord(t, file) {
  fs.mkdirSync(path.dirname(file))
  if (process.platform !== 'win32') {
    // Every user's Junie needs that folder.
    if (fs.mkdirSync('/tmp/junie', { recursive: true })) fs.chmodSync('/tmp/junie', 0o1777)
    const folder = fs.mkdtempSync('/tmp/junie/record-')
    t.after(() => fs.rmSync(folder, { recursive: true, force: true }))
    fs.symlinkSync(path.join(folder, 'record'), file)
  }
  fs.writeFileSync(file, '')
}

async function until(condition) {
  for (let tries = 0; !condition(); tries += 1) {
    assert(tries < 6000, `gave up waiting for ${condition}`)
    await sleep(10)
  }
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

const say = (text) => ({ type: 'message', content: [{ type: 'text', text }] })
const bash = (command) => ({ name: 'Bash', input: { command } })
const calling = (...calls) => [{ Session: null }, ...calls.map((call) => ({ Tools: [call] })), { Finish: 'Done.' }]
const codes = ({ events }) => events.filter((event) => event.type === 'error').map((event) => event.data.code)
const contents = ({ events }) => events.filter((event) => event.type === 'message').map((event) => event.data.content)
const texts = (seen) => contents(seen).filter((content) => typeof content === 'string')
const isNotice = (event) => event.data?.role === 'system'
const notices = ({ events }) => events.filter(isNotice).map((event) => event.data.content[0].text)

module.exports = { HANG, KEY, adapter, bash, calling, codes, isAlive, isNotice, notices, say, texts, until, world }
