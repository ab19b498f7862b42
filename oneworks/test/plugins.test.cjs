'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const { test } = require('node:test')
const { setTimeout: sleep } = require('node:timers/promises')

const { HANG, KEY, codes, say, texts, until, world } = require('./world.cjs')

const FLAG = '__ONEWORKS_PROJECT_JUNIE_NATIVE_HOOKS_AVAILABLE__'
const WRITE = { description: 'Create the file `out.txt` containing `x`' }

// As in the host's server, the package is found only through @oneworks/task.
function withPlugin(t, onWrite) {
  const host = world(t)
  const hooks = 'server/node_modules/@oneworks/task/node_modules/@oneworks/hooks/index.js'
  host.write('server/node_modules/@oneworks/task/index.js', '')
  host.write(hooks, '')
  const callHook = t.mock.fn(async (_, input) => (input.toolName === 'Write' ? onWrite() : { continue: true }))
  const warm = t.mock.fn()
  Object.assign(require(host.at(hooks)), { callHook, prewarmPersistentHookWorker: warm })
  host.ctx.env.__ONEWORKS_PROJECT_PACKAGE_DIR__ = host.at('server')
  host.ctx.assets = { hookPlugins: [{}] }
  return { ...host, warm, calls: () => callHook.mock.calls.map((call) => call.arguments) }
}

const verdict = (permissionDecision) => () => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason: 'house rule' }
})

test('plugins get every event, from a warm worker, without keys', async (t) => {
  const host = withPlugin(t, verdict('allow'))
  host.ctx.env.ECHO = `Bearer ${KEY}`
  await host.turn(WRITE)
  assert.deepEqual([host.ctx.env[FLAG], host.warm.mock.callCount()], ['1', 1])
  assert(fs.existsSync(host.at('project/out.txt')))

  const names = host.calls().map(([name]) => name)
  assert.deepEqual(names, ['SessionStart', 'PreToolUse', 'PreToolUse', 'Stop', 'SessionEnd'])
  const [, { sessionId, cwd, runtime, hookSource, hookEventName }, env] = host.calls()[1]
  assert.deepEqual([sessionId, cwd, runtime, hookSource, hookEventName], ['s', host.ctx.cwd, 'server', 'native', undefined])
  assert.equal(env.ONEWORKS_HOOK_PERSISTENT_WORKER, '1')
  assert(!JSON.stringify(host.calls()).includes(KEY))
})

for (const [name, onWrite, code] of [
  ['denies', verdict('deny'), 'junie_tool_denied'],
  ['says not to continue', () => ({ continue: false, stopReason: 'a bug' }), 'junie_tool_denied'],
  ['cannot be called', () => Promise.reject(new Error('no worker')), 'junie_tool_denied'],
  ['gives nothing', () => undefined, 'junie_tool_denied']
]) {
  test(`a plugin that ${name} stops the write`, async (t) => {
    const host = withPlugin(t, onWrite)
    assert.deepEqual(codes(await host.turn(WRITE)), [code])
    assert(!fs.existsSync(host.at('project/out.txt')))
  })
}

test("a plugin's question is a card, whatever the mode and the allow list say", async (t) => {
  for (const [answer, isWritten] of [['allow_once', true], ['deny_once', false]]) {
    const host = withPlugin(t, verdict('ask'))
    host.ctx.configState.mergedConfig.permissions = { allow: ['Write'] }
    const { cards } = await host.turn({ ...WRITE, permissionMode: 'bypassPermissions', answers: [answer] })
    assert.deepEqual([cards[0].payload.permissionContext.reasons, host.has('out.txt')], [['house rule'], isWritten])
  }
})

test("a plugin's allow does not lift the deny list", async (t) => {
  const host = withPlugin(t, verdict('allow'))
  host.ctx.configState.mergedConfig.permissions = { deny: ['Write'] }
  assert.deepEqual([codes(await host.turn(WRITE)), host.has('out.txt')], [['junie_tool_denied'], false])
})

test('a message that a slow plugin held up still runs after an interrupt', async (t) => {
  const host = withPlugin(t, verdict('allow'))
  host.script(HANG)
  const seen = await host.query({ description: 'go' })
  await host.ready()
  host.script([])
  t.mock.timers.enable({ apis: ['setTimeout'] })
  seen.handle.emit({ type: 'interrupt' })
  await until(() => seen.operations.at(-1)?.type === 'operation_completed')
  await sleep(200)
  t.mock.timers.tick(9000)
  seen.handle.emit(say('Reply with the word next'))
  assert.deepEqual([await seen.exited, texts(seen)], [0, ['next']])
})

test('the flag is off without plugins, and tool lists still apply', async (t) => {
  const host = world(t)
  const seen = await host.turn({ ...WRITE, tools: { exclude: ['write'] } })
  assert.deepEqual([host.ctx.env[FLAG], codes(seen)], ['0', ['junie_tool_denied']])
})

test('plugins that cannot be reached keep Junie from starting', async (t) => {
  const host = world(t)
  host.ctx.assets = { hookPlugins: [{}] }
  await assert.rejects(host.query(WRITE), { code: 'junie_gate_unavailable' })
  assert.deepEqual([host.ctx.env[FLAG], host.record()], ['0', ''])
})
