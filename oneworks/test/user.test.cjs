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
