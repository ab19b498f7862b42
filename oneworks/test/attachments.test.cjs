'use strict'

// Images and files that come as data.

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')

const { KEY, bash, calling, codes, world } = require('./world.cjs')

const BYTES = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff])

const image = (name, base64 = BYTES.toString('base64')) => ({ type: 'image', name, url: `data:image/png;base64,${base64}` })
const pathsIn = (host) => [...host.record().matchAll(/\[(?:Image|File): ([^\]]+)\]/g)].map(([, file]) => file.replace(/\\+/g, '\\'))

async function send(host, content) {
  const seen = await host.query({})
  seen.handle.emit({ type: 'message', content })
  return { ...seen, code: await seen.exited }
}

test('data becomes a file of the session, and Junie gets its path', async (t) => {
  const host = world(t)
  await send(host, [
    image('../my shot.png'),
    image(undefined),
    { type: 'image', name: 'a', url: 'data:image/svg+xml,%3Csvg%2F%3E' },
    { type: 'file', path: 'notes/a.txt', data: `key ${KEY}`, encoding: 'utf8' },
    { type: 'file', path: 'a.txt', data: 'aG\nk' }
  ])
  const files = [...new Set(pathsIn(host))].map((file) => [path.basename(file), fs.readFileSync(file)])
  assert.deepEqual(files, [
    ['my_shot.png', BYTES],
    ['attachment.png', BYTES],
    ['a.svg', Buffer.from('<svg/>')],
    ['a.txt', Buffer.from('key [REDACTED]')],
    ['a.txt', Buffer.from('hi')]
  ])
})

test("Junie's tools can read an attachment unasked, in a later turn too", async (t) => {
  const host = world(t)
  await send(host, [image('shot.png')])
  const [file] = pathsIn(host)
  host.script(calling({ name: 'Read', input: { file_path: file } }, bash(`cp '${file}' copy.png`)))
  const seen = await host.turn({ type: 'resume', description: 'again' })
  assert.deepEqual([seen.cards, codes(seen), fs.readFileSync(host.at('project/copy.png'))], [[], [], BYTES])
})

for (const [code, base64] of [
  ['junie_attachment_invalid', '%%%'],
  ['junie_attachment_too_large', Buffer.alloc(20 * 2 ** 20 + 1).toString('base64')]
]) {
  test(`${code} refuses the turn and names the file`, async (t) => {
    const seen = await send(world(t), [{ type: 'text', text: 'Look' }, image('shot.png', base64)])
    assert.deepEqual(codes(seen), [code])
    assert.match(seen.events.find(({ type }) => type === 'error').data.message, /`shot\.png`/)
    assert.notEqual(seen.code, 0)
  })
}
