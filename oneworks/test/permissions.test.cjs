'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')

const { permissionCard, readAnswer } = require('../src/permission-card.cjs')
const { KEY, bash, calling, codes, texts, until, world } = require('./world.cjs')

const GO = { description: 'go', runtime: 'cli' }
const GUARDED = { policy: { preset: 'guarded' } }
const FOR_A_SESSION = ['allow_once', 'allow_session', 'deny_once', 'deny_session']

const write = (name) => ({ name: 'Write', input: { file_path: name, content: 'x' } })
const offered = ({ payload }) => payload.options.map((option) => option.value)
const denials = (seen) => codes(seen).filter((code) => code === 'junie_tool_denied').length

function scripted(t, junie, permissions, ...calls) {
  const host = world(t, junie, permissions)
  host.script(calling(...calls))
  return host
}

test('a denial holds for an alias, a scope, a writing tool and an MCP server, in every mode', async (t) => {
  const permissions = { allow: ['Bash', 'Write'], deny: ['view', 'Bash(touch:*)', 'Edit', 'github'], defaultMode: 'plan' }
  const calls = [
    { name: 'Read', input: { file_path: 'README.md' } },
    bash('cd . && touch a'),
    write('b'),
    { name: 'mcp_github_create_issue', input: {} },
    bash('mkdir c')
  ]
  for (const permissionMode of ['default', 'acceptEdits', 'dontAsk', 'bypassPermissions']) {
    const host = scripted(t, {}, permissions, ...calls)
    const seen = await host.turn({ ...GO, permissionMode })
    assert.deepEqual([denials(seen), seen.cards, ['a', 'b', 'c'].filter(host.has)], [4, [], ['c']], permissionMode)
  }
})

test('without a merged config, the lists of both layers count', async (t) => {
  const host = scripted(t, {}, undefined, bash('touch a'), write('b'))
  const project = { ...host.ctx.configState.mergedConfig, permissions: { deny: ['Bash'], ask: null } }
  Object.assign(host.ctx, { configState: undefined, configs: [project, { permissions: { deny: ['Write'] } }] })
  assert.equal(denials(await host.turn(GO)), 2)
})

test('an entry that cannot be enforced rejects the query and is named', async (t) => {
  for (const list of ['ask', 'deny']) {
    const host = world(t, {}, { [list]: ['Bash(git push'] })
    await assert.rejects(host.query(GO), { code: 'junie_policy_invalid', message: /Bash\(git push/ })
  }
})

test('with nothing else to guard, lists that only allow give Junie no hooks', async (t) => {
  const host = scripted(t, { policy: { preset: 'none' }, snapshots: false }, { allow: ['OneWorks', 'Bash(git status:*)'] }, bash('touch a'))
  assert.deepEqual([codes(await host.turn(GO)), host.has('a')], [[], true])
  assert.doesNotMatch(host.record(), /PreToolUse/)
})

for (const [permissionMode, asked] of [
  ['default', ['Write', 'Bash']],
  ['acceptEdits', ['Bash']],
  ['dontAsk', []],
  ['bypassPermissions', []]
]) {
  test(`in the mode ${permissionMode}, the ask list has ${asked.length} questions`, async (t) => {
    const host = scripted(t, {}, { ask: ['Bash', 'Write'] }, write('a'), bash('touch b'))
    const { cards } = await host.turn({ ...GO, permissionMode, answers: ['deny_once', 'deny_once'] })
    assert.deepEqual(cards.map((card) => card.payload.permissionContext.subjectKey), asked)
    assert.deepEqual([host.has('a'), host.has('b')], [!asked.includes('Write'), !asked.includes('Bash')])
  })
}

test('a card has the command and the reason, and no key', async (t) => {
  const host = scripted(t, {}, { ask: ['Bash'] }, bash(`echo ${KEY}`))
  const { cards } = await host.turn({ ...GO, permissionMode: 'default', answers: ['deny_once'] })
  const reason = "the host's `ask` list has `Bash`"
  const { options, ...payload } = cards[0].payload
  assert.equal(options.length, 6)
  assert.deepEqual(payload, {
    sessionId: 's',
    kind: 'permission',
    question: `Junie wants to use Bash: echo [REDACTED]\nReason: ${reason}`,
    permissionContext: {
      adapter: 'junie',
      currentMode: 'default',
      reasons: [reason],
      scope: 'tool',
      subjectLabel: `Bash: echo [REDACTED] — ${reason}`,
      subjectKey: 'Bash',
      subjectLookupKeys: ['Bash'],
      projectConfigPath: '.oo.config.json'
    }
  })
})

for (const [answer, runs, lasts] of [
  ['allow_once', true, false],
  ['allow_session', true, true],
  ['allow_project', true, true],
  ['deny_once', false, false],
  ['deny_session', false, true],
  ['deny_project', false, true],
  ['cancel', false, false]
]) {
  test(`${answer} ${runs ? 'runs' : 'stops'} the call, and ${lasts ? 'holds' : 'is forgotten'} in the next run`, async (t) => {
    const host = scripted(t, {}, { ask: ['Bash'] }, bash('touch a'))
    const first = await host.turn({ ...GO, answers: [answer] })
    assert.deepEqual([first.code, host.has('a')], [0, runs])

    host.script(calling(bash('touch b')))
    const second = await host.turn({ ...GO, type: 'resume', answers: ['deny_once'] })
    assert.deepEqual([second.cards.length, host.has('b')], [lasts ? 0 : 1, runs && lasts])
    assert.notEqual(second.cards[0]?.id, first.cards[0].id)
  })
}

test('a sentence as the answer denies the call and reaches Junie', async (t) => {
  const host = world(t, {}, { ask: ['Bash'] })
  host.script(calling(bash('touch a')))
  await host.turn({ ...GO, answers: ['use a branch'] })
  assert.match(host.record(), /use a branch/)
  assert(!host.has('a'))
})

test('an answer may be a list, and anything unknown denies', () => {
  assert.deepEqual(readAnswer([' allow_session ']), { decision: 'allow', scope: 'session' })
  for (const data of [[], '', 'yes', 'allow_', 'allow_forever', undefined]) {
    assert.deepEqual(readAnswer(data), { decision: 'deny', scope: 'once' })
  }
})

test("a scoped allow answers the preset's question, and neither a bare one nor a mode does", async (t) => {
  const permissions = { allow: ['Bash', 'Bash(git push:*)'] }
  const host = scripted(t, GUARDED, permissions, bash('git push; touch a'), bash('git stash drop; touch b'))
  const { cards } = await host.turn({ ...GO, permissionMode: 'bypassPermissions', answers: ['deny_once'] })
  assert.deepEqual([cards.map(offered), host.has('a'), host.has('b')], [[FOR_A_SESSION], true, false])
  assert.match(cards[0].payload.question, /git stash drop/)
})

test("the host's server gets no key with which to answer for more than was asked", async (t) => {
  const permissions = { allow: ['Bash'], ask: ['Bash(touch:*)', 'Edit'] }
  const host = scripted(t, GUARDED, permissions, bash('git stash drop'), bash('touch a'), write('b'))
  const { cards } = await host.turn({ ...GO, runtime: 'server', answers: ['deny_once', 'deny_once', 'deny_once'] })
  assert.deepEqual(cards.map((card) => card.payload.permissionContext.subjectKey), [undefined, undefined, 'Edit'])
  assert.deepEqual(cards.map((card) => offered(card).length), [4, 4, 6])
})

test("the project's answers are offered only for a whole tool, since that is what the host stores", async (t) => {
  const host = scripted(t, {}, { ask: ['Bash(docker:*)', 'Edit'] }, bash('docker ps'), write('b'))
  const { cards } = await host.turn({ ...GO, answers: ['deny_once', 'deny_once'] })
  assert.deepEqual([offered(cards[0]), offered(cards[1]).length], [FOR_A_SESSION, 6])
})

for (const [name, act, code] of [
  ['an interrupt', (handle) => handle.emit({ type: 'interrupt' }), 0],
  ['a kill', (handle) => handle.kill(), 130]
]) {
  test(`${name} closes the question, and a late answer allows nothing`, async (t) => {
    const host = scripted(t, {}, { ask: ['Bash'] }, bash('touch a'))
    const seen = await host.query(GO)
    await until(() => seen.cards.length > 0)
    act(seen.handle)
    assert.equal(await seen.exited, code)
    seen.handle.respondInteraction(seen.cards[0].id, 'allow_once')
    assert.deepEqual([host.has('a'), seen.types().slice(-2)], [false, ['stop', 'exit']])
  })
}

test('a timeout denies, and its late answer does not settle the next question', async (t) => {
  const host = scripted(t, { limits: { approvalTimeout: '300ms' } }, { ask: ['Bash'] }, bash('touch a'), bash('touch b'))
  const seen = await host.query(GO)
  await until(() => seen.cards.length === 2)
  seen.handle.respondInteraction(seen.cards[0].id, 'allow_session')
  assert.deepEqual([await seen.exited, denials(seen), host.has('a'), host.has('b')], [0, 2, false, false])
})

test("inside the host's server, events wait behind a card that timed out", async (t) => {
  const host = scripted(t, { limits: { approvalTimeout: '100ms' } }, { ask: ['Bash'] }, bash('touch a'), bash('touch b'))
  host.runInsideServer()
  const seen = await host.query({ description: 'go' })
  await until(() => seen.operations.at(-1)?.type === 'operation_completed')
  assert.deepEqual(seen.types(), ['init', 'interaction_request'])

  seen.handle.respondInteraction(seen.cards[0].id, 'allow_once')
  await until(() => seen.types().includes('stop'))
  assert.deepEqual([seen.cards.length, denials(seen), texts(seen), host.has('a')], [1, 2, ['Done.'], false])
})

test("inside the host's server, a kill does not wait for the card", async (t) => {
  const host = scripted(t, {}, { ask: ['Bash'] }, bash('touch a'))
  host.runInsideServer()
  const seen = await host.query({ description: 'go' })
  await until(() => seen.cards.length > 0)
  seen.handle.kill()
  assert.deepEqual([await seen.exited, host.has('a')], [130, false])
})

test('a card shows where lines break, what is cut, and what would be invisible', () => {
  const label = (toolName, toolInput) => {
    const question = { toolName, toolInput, subjectKey: toolName, reason: 'why', source: 'rule', listEntries: [] }
    return permissionCard(question, { sessionId: 's' }).permissionContext.subjectLabel
  }
  assert.equal(label('Bash', { command: 'echo a\nrm b\x1b[2K\u202e' }), 'Bash: echo a ⏎ rm b\\u001b[2K\\u202e — why')
  assert.match(label('Bash', { command: `echo ${'a'.repeat(5000)}; rm b` }), /a \[… 3011 characters not shown …\] a+; rm b — why$/)
  assert.match(label('Write', { content: 'a'.repeat(5000), file_path: 'b.txt' }), /^Write: .{0,300}"file_path":"b\.txt"/)
  const host = { toolName: 'Network', toolInput: { host: 'example.org' }, reason: 'why', source: 'network', listEntries: [] }
  assert.equal(permissionCard(host, { sessionId: 's' }).permissionContext.subjectLabel, 'Network: example.org — why')
  assert.equal(label('mcp_db_run', { command: 'a', target: 'live' }), 'mcp_db_run: {"command":"a","target":"live"} — why')
})
