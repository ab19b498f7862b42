'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')

const { generate } = require('../scripts/codegen.cjs')
const { KEY, adapter, world } = require('./world.cjs')

test('generated files match the Rust types', async () => {
  for (const [name, content] of Object.entries(await generate())) {
    const committed = fs.readFileSync(path.join(__dirname, '../generated', name), 'utf8')
    assert(committed === content, `${name} is out of date; run \`cargo xtask codegen\``)
  }
  assert.equal(require('adapter-junie/package.json').version, require('../generated/capabilities.json').version)
})

test('cli-prepare merges the layers and gives the executable', async (t) => {
  const { ctx, fake } = world(t)
  const layer = (cli) => ({ adapters: { junie: { cli } } })
  const configs = [layer({ path: fake }), layer({ autoInstall: false })]
  const prepared = await require('adapter-junie/cli-prepare').default.prepare({ cwd: ctx.cwd, env: ctx.env, configs })
  assert.deepEqual(prepared, { adapter: 'junie', target: 'cli', title: 'JetBrains Junie CLI', binaryPath: fake })
})

test('base.json is scrubbed, and the live context is not', (t) => {
  const { ctx } = world(t, { configContent: { theme: 'dark', byok: { openai: 'FAKE-value' } } })
  ctx.env.ECHO = `Bearer ${KEY}`
  const base = { ctxId: ctx.ctxId, cwd: ctx.cwd, env: ctx.env, configs: ctx.configs, configState: ctx.configState }
  const before = JSON.stringify(base)

  const scrubbed = adapter.sanitizeRuntimeArtifact(ctx, base)
  assert.doesNotMatch(JSON.stringify(scrubbed), /FAKE|JUNIE_API_KEY/)
  assert.equal(scrubbed.configState.mergedConfig.adapters.junie.configContent.theme, 'dark')
  assert.equal(JSON.stringify(base), before)
  for (const live of [ctx, ctx.env]) assert.equal(adapter.sanitizeRuntimeArtifact(ctx, live), live)

  ctx.env.JUNIE_ADAPTER_BIN = process.execPath
  assert.throws(() => adapter.sanitizeRuntimeArtifact(ctx, base), { code: 'junie_scrub_failed' })
})

test('auth-env removes keys and their echoes from a copy', () => {
  const auth = require('adapter-junie/auth-env')
  const env = { PATH: '/bin', openai_api_key: KEY, GROK_API_KEY: '', ECHO: btoa(KEY), JUNIE_LITELLM_URL: 'u', NONE: null }
  assert.deepEqual(auth.collectJunieAuthEnvironmentValues(env), [KEY])
  const { ECHO, ...rest } = auth.scrubJunieAuthEnvironmentForPersistence(env)
  assert.match(ECHO, /^\[REDACTED\]/)
  assert.deepEqual(rest, { PATH: '/bin', JUNIE_LITELLM_URL: 'u', NONE: null })

  const value = { list: [KEY, `a ${KEY}`, 1, undefined], [KEY]: 1, JUNIE_API_KEY: 'x', token: 'kept' }
  const scrubbed = auth.scrubJunieAuthValuesForPersistence(value, [KEY])
  assert.deepEqual(scrubbed, { list: ['[REDACTED]', 'a [REDACTED]', 1, undefined], token: 'kept' })
})

test('the icon loads where there is no require', () => {
  const exports = {}
  require('node:vm').runInNewContext(fs.readFileSync(require.resolve('adapter-junie/icon'), 'utf8'), { exports })
  assert.match(exports.adapterIcon, /^data:image\/svg\+xml,%3Csvg/)
  assert.equal(exports.adapterDisplayName, 'Junie')
})
