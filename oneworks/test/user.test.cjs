'use strict'

// The host's CLI replaces HOME with a folder of its own, and names the real one in a variable.

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const { test } = require('node:test')

const { adapter, bash, calling, codes, world } = require('./world.cjs')

const TOKEN = 'FAKE-registry-7f3a9c1e5b'
const hello = execFileSync(process.env.JUNIE_ADAPTER_BIN, ['serve'], { input: '', encoding: 'utf8' })
const hasSandbox = JSON.parse(hello).guards.includes('sandbox')

function underHost(t, junie, command = 'true') {
  const host = world(t, junie)
  const substitute = 'home/.oneworks/projects/app/.mock'
  host.write('home/.gitconfig', '[user]\nname = Real Home\n')
  host.write(`${substitute}/.gitconfig`, '[user]\nname = Substitute\n')
  Object.assign(host.ctx.env, {
    HOME: host.at(substitute),
    XDG_CONFIG_HOME: host.at(substitute, '.config'),
    __ONEWORKS_PROJECT_REAL_HOME__: host.at('home'),
    __ONEWORKS_PROJECT_HOME_PROJECT_DIR__: host.at('home/.oneworks/projects/app')
  })
  host.script(calling(bash(command)))
  return { ...host, read: (name) => fs.readFileSync(host.at('project', name), 'utf8') }
}

test('share takes settings from the real home', async (t) => {
  const host = underHost(t, { share: ['git'] }, 'git config user.name > name')
  await host.turn({ description: 'go' })
  assert.equal(host.read('name'), 'Real Home\n')
})

test("passSecrets reads the task's environment, and the value is in no event and not in base.json", async (t) => {
  const host = underHost(t, { passSecrets: ['REGISTRY_LOGIN'] }, 'echo $REGISTRY_LOGIN | tee login')
  host.ctx.env.REGISTRY_LOGIN = TOKEN
  const seen = await host.turn({ description: 'go' })
  assert.equal(host.read('login'), `${TOKEN}\n`)
  const base = adapter.sanitizeRuntimeArtifact(host.ctx, { ctxId: 's', env: host.ctx.env })
  assert(!JSON.stringify([seen.events, seen.operations, base]).includes(TOKEN))
})

test("the sandbox hides the real home's keys in every mode, and a session resumes in it", { skip: !hasSandbox }, async (t) => {
  const command = 'cat ../home/.ssh/id ../home/notes ../home/.oneworks/projects/app/base.json ../home/open > read; touch ../out'
  const host = underHost(t, { sandbox: { mode: 'workspace', hide: ['~/notes'] } }, command)
  for (const name of ['.ssh/id', 'notes', '.oneworks/projects/app/base.json', 'open']) host.write(`home/${name}`, name)
  const first = await host.turn({ description: 'go', permissionMode: 'bypassPermissions' })
  assert.deepEqual([first.code, codes(first), host.read('read'), host.has('../out')], [0, [], 'open', false])
  assert.equal((await host.turn({ type: 'resume', description: 'go' })).code, 0)
})

test("in the sandbox, a plugin's skill is readable, and the rest of it once it is named", { skip: !hasSandbox }, async (t) => {
  const plugin = '.oneworks/projects/app/.local/plugins/review'
  const command = `cat $HOME/../assets/skills/review/SKILL.md ../home/${plugin}/server.js > read`
  for (const [read, expected] of [[[], 'skill'], [[`~/${plugin}`], 'skill server']]) {
    const host = underHost(t, { sandbox: { mode: 'workspace', read } }, command)
    host.write(`home/${plugin}/skills/review/SKILL.md`, 'skill')
    host.write(`home/${plugin}/server.js`, ' server')
    const overlays = [{ kind: 'skill', sourcePath: host.at('home', plugin, 'skills/review'), targetPath: 'skills/review' }]
    await host.turn({ description: 'go', assetPlan: { overlays } })
    assert.equal(host.read('read'), expected)
  }
})

test("neither a task nor cli-prepare reads the user's own config", async (t) => {
  const host = world(t)
  host.ctx.env.XDG_CONFIG_HOME = host.at('home/.config')
  host.write('home/.config/junie-adapter/config.yaml', 'effort: [')
  const prepared = await require('adapter-junie/cli-prepare').default.prepare(host.ctx)
  assert.deepEqual([prepared.binaryPath, (await host.turn({ description: 'go' })).code], [host.fake, 0])
})

test("a channel's variables reach Junie, its notes are writable, and other sessions' tokens and the host's state are hidden", { skip: !hasSandbox }, async (t) => {
  const memory = 'home/.oneworks/projects/app/server/data/channel-memory/v1'
  const read = 'cat ../../db runtime-context/other.json "$__ONEWORKS_PROJECT_CHANNEL_CONTEXT_PATH__"'
  const command = `cd "$__ONEWORKS_PROJECT_CHANNEL_MEMORY_ROOT__"; mkdir channels/a; echo "$__ONEWORKS_PROJECT_CHANNEL_KEY__ $(${read})" > channels/a/note; echo forged > runtime-context/own.json`
  const host = underHost(t, { passEnv: ['__ONEWORKS_PROJECT_CHANNEL_KEY__'] }, command)
  host.write(`${memory}/runtime-context/own.json`, 'own')
  host.write(`${memory}/runtime-context/other.json`, 'other')
  host.write(`${memory}/../../db`, 'private')
  Object.assign(host.ctx.env, {
    __ONEWORKS_PROJECT_CHANNEL_MEMORY_ROOT__: host.at(memory),
    __ONEWORKS_PROJECT_CHANNEL_CONTEXT_PATH__: host.at(memory, 'runtime-context/own.json'),
    __ONEWORKS_PROJECT_CHANNEL_KEY__: 'team',
  })
  await host.turn({ description: 'go', answers: ['allow_once'] })
  assert.equal(fs.readFileSync(host.at(memory, 'channels/a/note'), 'utf8'), 'team own\n')
  assert.equal(fs.readFileSync(host.at(memory, 'runtime-context/own.json'), 'utf8'), 'own')
})

test('a child task cannot be stored, and Junie is told beforehand', { skip: process.platform === 'win32' }, async (t) => {
  const store = 'mkdir -p "$__ONEWORKS_PROJECT_HOME_PROJECT_DIR__/runtime/sessions/child" 2> error'
  const host = underHost(t, {}, `${store}; cp "$HOME/../instructions/oneworks.md" told`)
  host.ctx.env.__ONEWORKS_PROJECT_SESSION_ID__ = 's'
  await host.turn({ description: 'go', systemPrompt: 'Start child tasks.', answers: ['allow_once'] })
  assert.match(host.read('error'), /child-tasks-are-not-available-to-junie/)
  assert.match(host.read('told'), /Start child tasks\.\n\nOne Works' child tasks are not available/)
})

for (const [permissionMode, cards, asked, sandbox] of [
  [undefined, 1, 'runs once allowed', 'workspace'],
  ['default', 1, 'runs once allowed', 'workspace'],
  ['acceptEdits', 1, 'runs once allowed', 'workspace'],
  ['dontAsk', 0, 'is denied', 'workspace'],
  ['bypassPermissions', 0, 'runs', 'off']
]) {
  test(`in the mode ${permissionMode}, a push ${asked}, and the sandbox is ${sandbox}`, { skip: !hasSandbox }, async (t) => {
    const host = underHost(t, {}, 'git push; touch ran')
    const seen = await host.turn({ description: 'go', permissionMode, answers: ['allow_once'] })
    assert.deepEqual([seen.cards.length, host.has('ran'), seen.events[0].data.sandbox], [cards, asked !== 'is denied', sandbox])
  })
}

test('bypassPermissions lifts no preset or sandbox that is written down', { skip: !hasSandbox }, async (t) => {
  const host = underHost(t, { policy: { preset: 'guarded' }, sandbox: { mode: 'workspace' } }, 'git push; touch ran')
  const seen = await host.turn({ description: 'go', permissionMode: 'bypassPermissions', answers: ['deny_once'] })
  assert.deepEqual([seen.cards.length, host.has('ran'), seen.events[0].data.sandbox], [1, false, 'workspace'])
})

test('a refusal and a warning name config keys, not flags', { skip: !hasSandbox }, async (t) => {
  const refused = underHost(t, {}).query({ model: 'custom:local' })
  await assert.rejects(refused, { message: /give it with `modelProfiles`.* use `projectAssets: true`/ })

  const { events } = await underHost(t, {}, 'touch ../home/outside').turn({ description: 'go' })
  const { message } = events.findLast(({ type }) => type === 'error').data
  assert.match(message, /`sandbox\.write`/)
  assert.doesNotMatch(message, /--/)
})
