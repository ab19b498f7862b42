'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const { text } = require('node:stream/consumers')

const { findBinary } = require('./binary.cjs')
const { junieConfig, taskEnv, withoutKeys } = require('./context.cjs')
const { adapterError } = require('./errors.cjs')
const { readLines, toJson } = require('./json.cjs')
const { crash } = require('./server.cjs')

const TARGET = { key: 'cli', title: 'JetBrains Junie CLI', aliases: ['junie'], configPath: ['cli'] }

/**
 * @param {import('./host').BaseContext} ctx
 * @returns {Promise<{ adapter: string, target: string, title: string, binaryPath: string }>}
 */
async function prepare(ctx) {
  const env = withoutKeys(taskEnv(ctx.env))
  // A task never reads the user's own config, so that could prepare another Junie than tasks run.
  const args = ['prepare', '--json', '--no-user-config', '--config=-']
  const child = spawn(findBinary(ctx.env), args, { cwd: ctx.cwd, env })
  child.stdin.on('error', () => {}).end(toJson(junieConfig(ctx)))
  readLines(child.stderr, (line) => {
    if (!line.startsWith('error')) ctx.logger?.info?.(line)
  })
  const [output, [status, signal]] = await Promise.all([text(child.stdout), once(child, 'close')])
  if (!output) throw crash(signal ?? `status ${status}`)

  const { executable, error } = JSON.parse(output)
  if (error) throw adapterError(error.code, error.message)
  return { adapter: 'junie', target: TARGET.key, title: TARGET.title, binaryPath: executable }
}

exports.default = { adapter: 'junie', title: 'Junie', targets: [TARGET], prepare }
