'use strict'

// The host's settings form: its controls, and the schema through which it saves.

const assert = require('node:assert/strict')
const { test } = require('node:test')

const { schema, uiSchema } = require('adapter-junie/config-schema').adapterConfigContribution
const capabilities = require('../generated/capabilities.json')
const rust = require('../generated/config.schema.json')
const { codes, world } = require('./world.cjs')

const controls = Object.fromEntries(uiSchema.fields.map((field) => [field.path.join('.'), field]))
const saved = (entry) => JSON.parse(JSON.stringify(schema.parse(entry)))

test('the zod schema and the program agree', async (t) => {
  assert.deepEqual(Object.keys(schema.shape), Object.keys(rust.properties).filter((key) => key !== 'model'))

  const configs = [
    [true, { provider: 'xai', review: true, agentMode: 'chat', configContent: { any: [1] }, passEnv: ['JAVA_HOME'] }],
    [true, { policy: { rules: [{ tool: 'Bash', decision: 'deny' }], onAsk: 'deny' }, limits: { turnTimeout: '5m' } }],
    [true, { policy: { preset: 'guarded' }, sandbox: { mode: 'read-only', hide: ['~/notes'] }, share: ['git'] }],
    [true, { verify: 'true', outputSchema: { type: 'object' }, failOn: ['junie_tool_denied'], passSecrets: ['TOKEN'] }],
    [true, { provider: 'OpenAI', policy: { onAsk: 'Deny' }, verify: ['true', 'true'], history: null }],
    [true, { outputSchema: {}, verify: '', passEnv: [''], failOn: {}, share: ['git', ''], sandbox: { mode: '' } }],
    [false, { sandbox: [] }],
    [false, { sandbox: { mode: 'loose' } }],
    [false, { share: ['svn'] }],
    [false, { failOn: ['anything'] }],
    [false, { effort: 'max' }],
    [false, { review: 'yes' }],
    [false, { policy: { rules: [{ tool: 'Bash' }] } }],
    [false, { limits: { maxRecordBytes: 0 } }],
    [false, { network: { noProxy: 1 } }]
  ]
  for (const [isValid, config] of configs) {
    const prepared = require('adapter-junie/cli-prepare').default.prepare(world(t, config).ctx, { target: 'cli' })
    const byProgram = await prepared.then(Boolean, (error) => error.code !== 'junie_config_invalid')
    assert.deepEqual([schema.safeParse(config).success, byProgram], [isValid, isValid], JSON.stringify(config))
  }
})

test('every setting has a control and a plain description, and only free-form ones are JSON', () => {
  const covered = new Set(uiSchema.fields.map(({ path }) => path[0]))
  assert.deepEqual(Object.keys(schema.shape).filter((key) => !covered.has(key)), [])
  for (const { label, description } of uiSchema.fields.filter(({ path }) => path[0] in schema.shape)) {
    assert.match(description, /^[^`\n]+\.$/, label)
  }
  const boxes = uiSchema.fields.filter(({ type }) => type === 'json').map(({ label }) => label)
  assert.deepEqual(boxes, ['configContent', 'policy.rules', 'outputSchema'])
})

test('the preset and the mode are chosen from a list that can go back to the default', () => {
  const values = (name) => controls[name].options.map(({ value }) => value).sort()
  assert.deepEqual(values('policy.preset'), ['', ...capabilities.presets].sort())
  assert.deepEqual(values('sandbox.mode'), ['', ...capabilities.sandboxModes].sort())
  assert.equal(controls.share.type, 'string[]')
  for (const share of capabilities.shares) assert.match(controls.share.description, new RegExp(`\\b${share}\\b`))
})

test('a switch that is on by default shows as on, and saving does not write the default down', () => {
  const on = ['history', 'disableAutoUpdate', 'cli.autoInstall'].map((name) => controls[name].defaultValue)
  assert.deepEqual([on, controls.review.defaultValue, saved({})], [[true, true, true], false, {}])
})

test('a form whose every control was visited and left empty saves nothing that fails a turn', async (t) => {
  const blanks = { string: '', select: '', json: {}, 'string[]': [''] }
  const entry = {}
  for (const { path, type } of uiSchema.fields.filter((field) => field.type in blanks)) {
    const section = path.slice(0, -1).reduce((outer, key) => (outer[key] ??= {}), entry)
    section[path.at(-1)] = blanks[type]
  }
  assert.doesNotMatch(JSON.stringify(saved(entry)), /:""|:\{\}/)

  const host = world(t)
  const { adapters } = host.ctx.configState.mergedConfig
  adapters.junie = { ...entry, cli: { ...entry.cli, path: host.fake } }
  const seen = await host.turn({ description: 'Reply with the word one' })
  assert.deepEqual([seen.code, codes(seen).filter((code) => code.startsWith('junie_config'))], [0, []])
})

test('a section with nothing set is not saved, since it would replace a more general one', () => {
  assert.deepEqual(saved({ sandbox: { mode: '', hide: [] }, policy: { preset: '', onAsk: 'Deny' } }), { policy: { onAsk: 'deny' } })
})

test('saving the form keeps a misspelt guard, for the program to name', () => {
  assert.deepEqual(saved({ sandbox: { mdoe: 'workspace' } }), { sandbox: { mdoe: 'workspace' } })
})
