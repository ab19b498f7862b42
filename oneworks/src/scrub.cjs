'use strict'

// Runs `junie-adapter scrub`. The host's scrub calls are synchronous, so this is too.

const { spawnSync } = require('node:child_process')

const { findBinary } = require('./binary.cjs')
const { taskEnv, withoutKeys } = require('./context.cjs')
const { adapterError } = require('./errors.cjs')
const { toJson } = require('./json.cjs')

/**
 * It throws, and so fails the task, where it cannot scrub.
 * @template T
 * @param {T} cache
 * @param {string[]} secrets Further values to remove.
 * @param {import('./host').Env} hostEnv
 * @returns {T}
 */
function scrubTaskCache(cache, secrets, hostEnv) {
  const env = withoutKeys(taskEnv(hostEnv))
  const args = ['scrub', '--format=task-cache']
  for (const [index, secret] of secrets.filter((value) => value.trim()).entries()) {
    env[`JUNIE_ADAPTER_SECRET_${index}`] = secret.replaceAll('\0', '')
    args.push(`--secret-env=JUNIE_ADAPTER_SECRET_${index}`)
  }
  const input = toJson(cache)
  const ran = spawnSync(findBinary(hostEnv), args, { env, input, encoding: 'utf8', maxBuffer: Infinity })
  if (ran.status === 0) return JSON.parse(ran.stdout)
  const cause = ran.error?.message ?? ran.signal ?? ran.stderr.trim()
  throw adapterError('junie_scrub_failed', `the task cache cannot be scrubbed (${cause}); run \`junie-adapter doctor\``)
}

module.exports = { scrubTaskCache }
