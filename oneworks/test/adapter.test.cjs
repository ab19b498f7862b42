'use strict'

const assert = require('node:assert/strict')
const { spawn } = require('node:child_process')
const fs = require('node:fs')
const { test } = require('node:test')
const { setTimeout: sleep } = require('node:timers/promises')

const { HANG, KEY, codes, isAlive, say, texts, until, world } = require('./world.cjs')

const closing = (seen) => seen.types().filter((type) => ['init', 'stop', 'exit'].includes(type))

test('a session is created, cached before stop, and resumed', async (t) => {
  const host = world(t)
  const first = await host.turn({ description: 'Remember the word heron', model: 'default', effort: 'high' })
  assert.deepEqual([first.code, first.exitFollowedStop, closing(first)], [0, true, ['init', 'stop', 'exit']])
  assert.deepEqual(first.types().slice(-3), ['usage', 'stop', 'exit'])
  assert.equal(first.events[0].data.effort, 'high')
  assert.equal(first.cachedAtStop.title, 'OneWorks:s')

  const second = await host.turn({ type: 'resume', description: 'What word?' })
  assert.match(texts(second).at(-1), /heron/)
  assert(host.record().includes(`--session-id=${first.cachedAtStop.junieSessionId}`))
})

test('two queued messages both run, under one stop and one exit', async (t) => {
  const seen = await world(t).query({})
  assert.deepEqual(seen.types(), ['init'])
  seen.handle.emit(say('Remember the word heron \u2028 \ud83d'))
  seen.handle.emit(say('What word?'))
  assert.equal(await seen.exited, 0)
  assert.deepEqual(closing(seen), ['init', 'stop', 'exit'])
  assert.equal(texts(seen).length, 2)
  assert.match(texts(seen)[1], /heron/)
})

test('keys are read again for each turn', async (t) => {
  const host = world(t)
  const onEvent = (event) => event.type === 'usage' && (host.ctx.env.JUNIE_API_KEY = 'perm-FAKE-rotated')
  const seen = await host.query({ description: 'one', onEvent })
  seen.handle.emit(say('two'))
  await seen.exited
  assert(host.record().includes(KEY) && host.record().includes('perm-FAKE-rotated'))
})

test('the asset plan reaches Junie', async (t) => {
  const host = world(t)
  host.write('skill/SKILL.md', '')
  host.write('agent.md', '')
  const assetPlan = {
    mcpServers: { docs: { type: 'http', url: 'https://example.invalid/mcp', tool_timeout_sec: 5 } },
    overlays: [
      { kind: 'skill', sourcePath: host.at('skill'), targetPath: 'skills/team/review' },
      { kind: 'agent', sourcePath: host.at('agent.md'), targetPath: 'agents/helper.md' },
      { kind: 'command', sourcePath: host.at('agent.md'), targetPath: 'commands/skipped.md' }
    ],
    diagnostics: [{ assetId: 'a', status: 'native' }]
  }
  const seen = await host.turn({ description: 'go', systemPrompt: 'Be brief.', assetPlan })
  assert.deepEqual(seen.events[0].data.assetDiagnostics, assetPlan.diagnostics)
  for (const text of ['["team__review"]', '["helper.md"]', '"url":"https://example.invalid/mcp"', 'Be brief.']) {
    assert(host.record().includes(text), text)
  }
})

test('what cannot start rejects the query before any event', async (t) => {
  const onEvent = t.mock.fn()
  const refusals = [
    [{}, { effort: 'max' }, 'junie_effort_invalid'],
    [{}, { extraOptions: ['--model=x'] }, 'junie_option_refused'],
    [{}, { type: 'resume' }, 'junie_session_not_found'],
    [{ provider: 'azure' }, {}, 'junie_config_invalid']
  ]
  for (const [config, options, code] of refusals) {
    await assert.rejects(world(t, config).query({ description: 'go', onEvent, ...options }), { code })
  }
  assert.equal(onEvent.mock.callCount(), 0)
})

test('a failure has one fatal error and keeps its code when the host then kills', async (t) => {
  const host = world(t)
  host.script([{ Session: null }, { Exit: 3 }])
  const seen = await host.query({ description: 'go', onEvent: ({ data }) => data?.fatal && seen.handle.kill() })
  assert.deepEqual([await seen.exited, codes(seen), host.cache.size], [3, ['junie_process_exit'], 0])
})

test('a failed first turn does not advise a setting that the host lacks', async (t) => {
  const host = world(t)
  host.script([{ Session: null }, { Exit: 3 }])
  const messages = []
  const seen = await host.query({ description: 'go', onEvent: ({ data }) => data?.fatal && messages.push(data.message) })
  await seen.exited
  assert.equal(messages.length, 1)
  assert.doesNotMatch(messages[0], /recover/)
})

test('a cache that cannot be written fails the turn', async (t) => {
  const host = world(t)
  host.ctx.cache.set = () => Promise.reject(new Error('disk full'))
  const seen = await host.turn({ description: 'go' })
  assert.deepEqual([seen.code, codes(seen)], [1, ['junie_store_failed']])
})

for (const [name, act, code] of [
  ['kill', (handle) => handle.kill(), 130],
  ['stop', (handle) => handle.stop(), 0],
  ['a stop input', (handle) => handle.emit({ type: 'stop' }), 0],
  ['an interrupt', (handle) => handle.emit({ type: 'interrupt' }), 0]
]) {
  test(`${name} ends a running turn with ${code} and no error`, async (t) => {
    // The file by which the fake says that it is ready would be a card.
    const host = world(t, { snapshots: false })
    host.script(HANG)
    const seen = await host.query({ description: 'go' })
    await host.ready()
    act(seen.handle)
    act(seen.handle)
    assert.equal(await seen.exited, code)
    await until(() => !isAlive(seen.handle.pid))
    assert.deepEqual([seen.types(), seen.exitFollowedStop, host.cache.size], [['init', 'stop', 'exit'], true, 0])
  })
}

test('a queued message survives an interrupt, even a repeated one', async (t) => {
  const host = world(t)
  host.script(HANG)
  const seen = await host.query({ description: 'go' })
  await host.ready()
  host.script([])
  seen.handle.emit(say('Reply with the word next'))
  seen.handle.emit({ type: 'interrupt' })
  seen.handle.emit({ type: 'interrupt' })
  assert.deepEqual([await seen.exited, texts(seen)], [0, ['next']])
})

test('a message right behind an interrupt runs, however early the two come', async (t) => {
  for (const delay of [0, 1, 3, 10, 30]) {
    const seen = await world(t).query({ description: 'Run the command `sleep 60`' })
    await sleep(delay)
    seen.handle.emit({ type: 'interrupt' })
    seen.handle.emit(say('Reply with the word next'))
    assert.deepEqual([await seen.exited, texts(seen).at(-1)], [0, 'next'], `after ${delay} ms`)
  }
})

test("a message that the host's hooks held up still runs after an interrupt", async (t) => {
  const host = world(t)
  host.script(HANG)
  const seen = await host.query({ description: 'go' })
  await host.ready()
  host.script([])
  t.mock.timers.enable({ apis: ['setTimeout'] })
  seen.handle.emit({ type: 'interrupt' })
  await until(() => seen.operations.at(-1)?.type === 'operation_completed')
  await sleep(200)
  seen.handle.emit(say('Reply with the word next'))
  assert.deepEqual([await seen.exited, closing(seen), texts(seen)], [0, ['init', 'stop', 'exit'], ['next']])
})

test('a stop while idle gives only exit', async (t) => {
  const seen = await world(t).query({})
  seen.handle.emit({ type: 'interrupt' })
  seen.handle.stop()
  assert.deepEqual([await seen.exited, seen.types()], [0, ['init', 'exit']])
})

test('a crash of the program still ends with one error, stop and exit', async (t) => {
  const host = world(t)
  host.script(HANG)
  const seen = await host.query({ description: 'go' })
  await host.ready()
  process.kill(seen.handle.pid, 'SIGKILL')
  assert.equal(await seen.exited, 1)
  assert.deepEqual([seen.types(), codes(seen)], [['init', 'error', 'stop', 'exit'], ['junie_adapter_crashed']])
  assert(seen.exitFollowedStop)
  const files = fs.readdirSync(host.at('home'), { recursive: true, withFileTypes: true }).filter((file) => file.isFile())
  const contents = files.map((file) => fs.readFileSync(`${file.parentPath}/${file.name}`, 'utf8')).join()
  assert(contents.includes('JUNIE_API_KEY') && !contents.includes(KEY))
})

test('a signal to the program is a cancel, not a crash', { skip: process.platform === 'win32' }, async (t) => {
  const seen = await world(t).query({})
  process.kill(seen.handle.pid, 'SIGTERM')
  assert.deepEqual([await seen.exited, seen.types()], [130, ['init', 'exit']])
})

test('a query right after a kill waits for the session', async (t) => {
  const host = world(t, { limits: { cancelGrace: '100ms' } })
  host.script(['IgnoreSignals', ...HANG])
  const killed = await host.query({ description: 'go' })
  await host.ready()
  host.script([])
  killed.handle.kill()
  assert.equal((await host.turn({ type: 'resume', description: 'go' })).code, 0)
})

test('a queued success does not hide a failure', async (t) => {
  const seen = await world(t).query({})
  seen.handle.emit(say(' '))
  seen.handle.emit(say('Reply with the word next'))
  assert.deepEqual([await seen.exited, codes(seen), texts(seen)], [2, ['junie_prompt_empty'], ['next']])
})

test("a session's first message is not refused as a resume, under either name of the host's server", async (t) => {
  for (const name of ['@oneworks/server', '@oneworks/web']) {
    const host = world(t)
    host.runInsideServer(name)
    assert.deepEqual((await host.query({ type: 'resume' })).types(), ['init'])
  }
})

test("inside the host's server, the handle takes the message that follows stop", async (t) => {
  const host = world(t)
  host.runInsideServer()
  host.script(HANG)
  const seen = await host.query({ type: 'resume', description: 'go' })
  await host.ready()
  host.script([])
  seen.handle.emit({ type: 'interrupt' })
  await until(() => seen.types().includes('stop'))
  seen.handle.emit(say('Reply with the word next'))
  await until(() => closing(seen).length === 3)
  seen.handle.stop()
  assert.deepEqual([await seen.exited, closing(seen), texts(seen)], [0, ['init', 'stop', 'stop', 'exit'], ['next']])
})

test('a listener that throws still gets exit', async (t) => {
  const onEvent = () => assert.fail('a bug in the host')
  assert.equal((await world(t).turn({ description: 'go', onEvent })).code, 0)
})

test('direct mode leaves stdout to Junie and emits no stop', async (t) => {
  const host = world(t)
  const program = `
    const ctx = { ...${JSON.stringify(host.ctx)}, cache: { get: async () => undefined } }
    const options = { type: 'create', sessionId: 's', mode: 'direct', description: 'Reply with the word hello' }
    const onEvent = (event) => process.send(event.type)
    require('adapter-junie').default.query(ctx, { ...options, onEvent })`
  const child = spawn(process.execPath, ['-e', program], { cwd: __dirname, stdio: ['ignore', 'pipe', 'ignore', 'ipc'] })
  const types = []
  child.on('message', (type) => types.push(type))
  const stdout = await require('node:stream/consumers').text(child.stdout)
  await until(() => types.includes('exit'))
  assert.match(stdout, /hello/)
  assert.deepEqual(types, ['init', 'error', 'exit'])
})

test('a program that would ignore the lists is refused', { skip: process.platform === 'win32' }, async (t) => {
  const host = world(t)
  host.write('old', `#!/bin/sh\necho '{"type":"hello","protocol":1,"version":"0.1.0"}'\ncat >/dev/null\n`)
  fs.chmodSync(host.at('old'), 0o755)
  host.ctx.env.JUNIE_ADAPTER_BIN = host.at('old')
  await assert.rejects(host.query({}), { code: 'junie_adapter_incompatible' })
})

test('a missing or wrong program says what to do', async (t) => {
  const host = world(t)
  host.ctx.env.JUNIE_ADAPTER_BIN = host.at('missing')
  await assert.rejects(host.query({}), /cargo install/)
  host.ctx.env.JUNIE_ADAPTER_BIN = process.execPath
  await assert.rejects(host.query({}), { code: 'junie_adapter_crashed' })

  Object.assign(host.ctx.env, { JUNIE_ADAPTER_BIN: '', PATH: host.at('bin') })
  await assert.rejects(host.query({}), { code: 'junie_adapter_not_found' })
  const name = require('node:path').basename(process.env.JUNIE_ADAPTER_BIN)
  fs.copyFileSync(process.env.JUNIE_ADAPTER_BIN, host.at('bin', name))
  assert.equal((await host.turn({ description: 'go' })).code, 0)
})
