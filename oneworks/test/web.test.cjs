'use strict'

// The web UI runs each turn in a worker of its own.

const assert = require('node:assert/strict')
const { test } = require('node:test')

const { bash, calling, notices, say, texts, until, world } = require('./world.cjs')

const GO = { description: 'go', runtime: 'cli' }
const OLD_CARD = 'junie-question-of-an-earlier-run'

function inWebUi(t, junie, permissions) {
  const host = world(t, junie, permissions)
  host.runAsWebWorker()
  return host
}

test('the page gets no label that Stop could leave behind, and a slow call is a line', async (t) => {
  const host = inWebUi(t, {}, { deny: ['Write'] })
  host.script(calling(bash('true'), bash('sleep 60')))
  const seen = await host.query(GO)
  const started = () => notices(seen).filter((text) => text.startsWith('**Started'))
  await until(() => started().length > 0)
  seen.handle.emit({ type: 'stop' })
  assert.deepEqual([await seen.exited, seen.operations, started()], [0, [], ['**Started:** Bash: sleep 60']])
  assert(seen.types().includes('session_update'), "nothing restarts the host's idle timer")
})

test('a card that timed out is a denial in the transcript, and the turn completes', async (t) => {
  const host = inWebUi(t, { limits: { approvalTimeout: '100ms' } }, { ask: ['Bash'] })
  host.script(calling(bash('touch a')))
  const seen = await host.turn(GO)
  assert.match(notices(seen).at(-1), /^\*\*Warning:\*\* denied .*`limits\.approvalTimeout`/)
  assert.deepEqual([seen.code, texts(seen), host.has('a')], [0, ['Done.'], false])
})

for (const [answer, said] of [
  ['allow_once', [/denied and did not run\. Ask Junie/]],
  ['deny_once', []]
]) {
  test(`a run that was started for the late answer "${answer}" ends by itself, as completed`, async (t) => {
    const host = inWebUi(t)
    const seen = await host.query({ runtime: 'cli' })
    seen.handle.respondInteraction(OLD_CARD, answer)
    assert.deepEqual([await seen.exited, seen.types().slice(-2), notices(seen).length], [0, ['stop', 'exit'], said.length])
    said.forEach((pattern, index) => assert.match(notices(seen)[index], pattern))
  })
}

test('a message right behind a late answer continues the conversation, though the host said create', async (t) => {
  const host = inWebUi(t)
  await host.turn({ description: 'Remember the word walnut' })
  const seen = await host.query({ type: 'create' })
  seen.handle.respondInteraction(OLD_CARD, 'allow_once')
  seen.handle.emit(say('What word?'))
  assert.equal(await seen.exited, 0)
  assert.match(texts(seen).at(-1), /walnut/)
})

test('a kind of command can be allowed for the session, and that covers no worse form', async (t) => {
  const host = inWebUi(t, { policy: { preset: 'guarded' } })
  host.script(calling(bash('git push origin a'), bash('git push origin b'), bash('git push --force')))
  const { cards } = await host.turn({ ...GO, answers: ['allow_kind', 'deny_once'] })
  assert.deepEqual(cards[0].payload.options[2], { value: 'allow_kind', label: 'Allow every “git push” for this session' })
  assert.deepEqual(cards.map(({ payload }) => payload.question.match(/git push[^\n]*/)[0]), ['git push origin a', 'git push --force'])
})

test("defaultModel chooses Junie's model, and no event changes the selector", async (t) => {
  const host = inWebUi(t, { defaultModel: 'sonnet' })
  const { events } = await host.turn({ ...GO, model: 'default' })
  assert.match(host.record(), /--model\W+sonnet/)
  const named = events.filter(({ data }) => data?.model).map(({ type, data }) => [type, data.model])
  assert.deepEqual(named, [
    ['init', 'default'],
    ['message', 'default'],
    ['usage', 'simulated-helper'],
    ['usage', 'sonnet'],
    ['stop', 'default']
  ])

  await host.turn({ ...GO, model: 'opus' })
  assert.match(host.record(), /--model\W+opus/)
})
