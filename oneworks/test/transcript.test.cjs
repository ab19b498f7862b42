'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')

const { notice } = require('../src/notice.cjs')
const { bash, calling, codes, isNotice, notices, say, texts, until, world } = require('./world.cjs')

const WRITE = 'Create the file `out.txt` containing `x`'

const stopOf = ({ events }) => events.find((event) => event.type === 'stop')
const items = ({ events }) => events.flatMap(({ data }) => (Array.isArray(data?.content) ? data.content : []))
const toolUses = (seen) => items(seen).filter((item) => item.type === 'tool_use')

test("stop has the last turn's answer, and the host gets no result", async (t) => {
  const seen = await world(t).query({ description: 'Reply with the word one' })
  seen.handle.emit(say('Reply with the word two'))
  await seen.exited
  assert.deepEqual(stopOf(seen).data, seen.events.findLast((event) => event.type === 'message').data)
  assert.equal(stopOf(seen).data.content, 'two')
  assert(!seen.types().includes('result'))
})

test('changed files are a list, a line and a finished diff card each, before the answer', async (t) => {
  const host = world(t)
  host.write('project/a.txt', 'one\n')
  host.script(calling(bash('echo two > a.txt; echo new > b.txt; printf "\\0" > c.bin')))
  const seen = await host.turn({ description: 'go' })
  const [list, ...edits] = toolUses(seen).slice(1)
  assert.deepEqual([list.name, list.input.changes.map(({ path }) => path)], ['adapter:junie:FileChange', ['a.txt', 'b.txt', 'c.bin']])
  assert.equal(notices(seen).at(-1), '**Changed:** a.txt, b.txt (added), c.bin (added). No diff is shown for 1 of them.')
  assert.deepEqual(edits.map(({ name, input }) => [name, input]), [
    ['adapter:junie:Edit', { file_path: 'a.txt', old_string: 'one\n', new_string: 'two\n' }],
    ['adapter:junie:Edit', { file_path: 'b.txt', old_string: '', new_string: 'new\n' }]
  ])
  assert.equal(items(seen).at(-1).tool_use_id, edits[1].id)
  assert.deepEqual(seen.events.findLast((event) => event.type === 'message').data, stopOf(seen).data)
})

test("a long file's card has only the changed parts, and the cards of a turn are limited", async (t) => {
  const host = world(t)
  const numbers = (count) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('')
  host.write('project/a-long', numbers(1000))
  host.write('next/a-long', numbers(1000).replace('500', '-- five hundred'))
  host.write('next/b-huge', numbers(20_000))
  for (let index = 0; index < 60; index += 1) host.write(`next/c${index}`, 'x')
  host.script(calling(bash('cp ../next/* .')))
  const seen = await host.turn({ description: 'go' })
  const edits = toolUses(seen).filter(({ name }) => name.endsWith(':Edit')).map(({ input }) => input)
  const around = (line) => `@@ -497,7 +497,7 @@\n497\n498\n499\n${line}\n501\n502\n503`
  assert.deepEqual(edits[0], { file_path: 'a-long', old_string: around('500'), new_string: around('-- five hundred') })
  assert.deepEqual([edits.length, edits[1].file_path], [50, 'c0'])
  assert.match(notices(seen).at(-1), / and 52 more\. No diff is shown for 12 of them\.$/)
})

test('a failed turn has its card before the error, and no answer in stop', async (t) => {
  const seen = await world(t, { verify: 'exit 1' }).turn({ description: WRITE })
  assert.equal(toolUses(seen).at(-1).name, 'adapter:junie:Edit')
  assert.deepEqual([seen.types().slice(-3), stopOf(seen)], [['error', 'stop', 'exit'], { type: 'stop' }])
})

test("a step's name has nothing at which the host would cut it", async (t) => {
  const host = world(t)
  const step = (name) => ({ Step: { name, details: 'd' } })
  host.script([{ Session: null }, step('npm run test:unit'), step('Open a__b.py'), { Finish: 'Done.' }])
  const names = toolUses(await host.turn({ description: 'go' })).map((item) => item.name)
  assert.deepEqual(names, ['adapter:junie:npm run test∶unit', 'adapter:junie:Open a_b.py'])
})

test("a step's true text is in the input, where the title would garble it", async (t) => {
  const host = world(t)
  const names = ["python3 -c 'print(__name__)'", 'node getUser.js', 'Opened file']
  host.script([{ Session: null }, ...names.map((name) => ({ Step: { name, details: 'd' } })), { Finish: 'Done.' }])
  const inputs = toolUses(await host.turn({ description: 'go' })).map((item) => item.input)
  assert.deepEqual(inputs, [{ command: names[0], details: 'd' }, { command: names[1], details: 'd' }, { details: 'd' }])
})

test('warnings are in the transcript before the answer, even one that comes after it', async (t) => {
  const host = world(t, {}, { deny: ['Write'] })
  host.script(calling({ name: 'Write', input: { file_path: 'a', content: 'x' } }, bash('sleep 60 >/dev/null 2>&1 &')))
  const seen = await host.turn({ description: 'go' })
  assert.deepEqual(codes(seen).slice(-2), ['junie_tool_denied', 'junie_processes_ended'])
  assert.equal(notices(seen).length, codes(seen).length)
  assert.match(notices(seen).at(-2), /^\*\*Warning:\*\* denied Write/)
  const last = seen.events.findLast((event) => event.type === 'message')
  assert.deepEqual([last.data.content, stopOf(seen).data], ['Done.', last.data])
  assert(seen.events.filter(isNotice).every(({ data }) => data.createdAt <= last.data.createdAt))
})

test("the decoder's diagnostics stay out of the transcript", async (t) => {
  const host = world(t)
  host.script([{ Session: null }, { Stdout: { bytes: { Text: 'a banner\n{"type":"novel"}\n' }, chunk: 4096 } }, { Finish: 'Done.' }])
  const seen = await host.turn({ description: 'go' })
  assert.deepEqual(codes(seen).slice(-2), ['junie_protocol_noise', 'junie_protocol_unknown_event'])
  assert.equal(notices(seen).length, codes(seen).length - 2)
})

test('what a warning quotes stays text', () => {
  const shown = (text) => notice('Warning', text).data.content[0].text.replace('**Warning:** ', '')
  assert.equal(shown('denied `rm __a__` in __b__'), 'denied `rm __a__` in \\_\\_b\\_\\_')
  assert.equal(shown('![x](y)\n<img> `'), '!\\[x\\](y) \\<img\\> \\`')
})

test('one label is said again while a question is open, then names the running tool', async (t) => {
  const host = world(t, {}, { ask: ['Bash'] })
  host.script(calling(bash('until [ -e done ]; do sleep 0.05; done')))
  const seen = await host.query({ description: 'go' })
  const labelled = (pattern) => seen.operations.filter(({ message }) => pattern.test(message))
  await until(() => labelled(/^Waiting for an answer about Bash: until/).length >= 2)
  seen.handle.respondInteraction(seen.cards[0].id, 'allow_once')
  await until(() => labelled(/^Running Bash: until/).length > 0)
  host.write('project/done', '')
  await seen.exited
  assert.equal(new Set(seen.operations.map((operation) => operation.operationId)).size, 1)
  assert.deepEqual([seen.operations.at(-1).type, texts(seen)], ['operation_completed', ['Done.']])
})

test('a slow start has a label too', async (t) => {
  const host = world(t)
  t.mock.timers.enable({ apis: ['setInterval'] })
  // The program loads the session while it starts.
  host.ctx.cache.get = async () => void t.mock.timers.tick(30_000)
  host.runInsideServer()
  const { operations } = await host.query({ type: 'resume' })
  assert.deepEqual(operations.map(({ type, message }) => [type, message]), [
    ['operation_started', 'Preparing Junie'],
    ['operation_completed', undefined]
  ])
})
