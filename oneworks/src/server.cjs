'use strict'

// Starts `junie-adapter serve` and carries its lines.

const { spawn } = require('node:child_process')
const { randomUUID } = require('node:crypto')
const { once } = require('node:events')
const fs = require('node:fs')
const net = require('node:net')
const os = require('node:os')
const path = require('node:path')

const { findBinary } = require('./binary.cjs')
const { taskEnv, withoutKeys } = require('./context.cjs')
const { adapterError, messageOf } = require('./errors.cjs')
const { readLines, toJson } = require('./json.cjs')

/** @import { ChildProcess } from 'node:child_process' */
/** @import { Readable, Writable } from 'node:stream' */
/** @import { Request, Response } from '../generated/serve' */

/**
 * @typedef {object} Server
 * @property {number | undefined} pid
 * @property {(request: Request) => void} send
 * @property {(onResponse: (response: Response) => void) => Promise<string>} listen
 *   Resolves, with how the program ended, once its last line has been delivered.
 * @property {() => void} close Hangs up, after which the program stops Junie and exits.
 */

/** @typedef {{ child: ChildProcess, input: Writable, output: Readable, ended: Promise<string> }} Channel */

const ORDERLY_END = 'status 0'

// A socket's whole path may have about 100 bytes.
const MAX_SOCKET_FOLDER_BYTES = 70

/**
 * @param {import('./host').Env} hostEnv
 * @param {boolean} needsTerminal
 * @returns {Promise<Server>}
 */
async function startServer(hostEnv, needsTerminal) {
  const binary = findBinary(hostEnv)
  // Keys travel only as replies to the program's calls.
  const env = withoutKeys(taskEnv(hostEnv))
  const { child, input, output, ended } = await (needsTerminal ? overSocket : overPipes)(binary, env)
  // A broken channel shows in how the program ends.
  for (const stream of [input, output]) stream.on('error', () => {})
  const drained = new Promise((resolve) => output.once('close', resolve))
  const close = () => void input.end()

  /** @type {Server['listen']} */
  const listen = async (onResponse) => {
    readLines(output, (line) => onResponse(parse(line)))
    await drained
    return ended
  }
  return { pid: child.pid, send: (request) => void input.write(`${toJson(request)}\n`), listen, close }
}

/**
 * @param {string} line
 * @returns {Response}
 */
function parse(line) {
  try {
    return { ...JSON.parse(line) }
  } catch {
    const message = 'junie-adapter printed a line that is not JSON; check JUNIE_ADAPTER_BIN and PATH'
    return { type: 'error', code: 'junie_adapter_incompatible', message }
  }
}

/**
 * @param {string} binary
 * @param {Record<string, string>} env
 * @returns {Promise<Channel>}
 */
async function overPipes(binary, env) {
  // Detached, it survives a kill of the host's group for long enough to clean up.
  const child = spawn(binary, ['serve'], { env, stdio: ['pipe', 'pipe', 'ignore'], detached: true, windowsHide: true })
  return { child, input: child.stdin, output: child.stdout, ended: ending(child) }
}

/**
 * @param {string} binary
 * @param {Record<string, string>} env
 * @returns {Promise<Channel>}
 */
async function overSocket(binary, env) {
  const folder = process.platform === 'win32' ? undefined : privateFolder()
  const address = folder ? path.join(folder, 'serve') : `\\\\.\\pipe\\junie-adapter-${randomUUID()}`
  const listener = net.createServer()
  try {
    await once(listener.listen(address), 'listening')
    const child = spawn(binary, ['serve', '--connect', address], { env, stdio: 'inherit' })
    const ended = ending(child)
    const first = await Promise.race([once(listener, 'connection'), ended])
    if (typeof first === 'string') throw crash(first)
    return { child, input: first[0], output: first[0], ended }
  } finally {
    listener.close()
    if (folder) fs.rmSync(folder, { recursive: true, force: true })
  }
}

/** @returns {string} A new folder that only this user can open. */
function privateFolder() {
  const parent = Buffer.byteLength(os.tmpdir()) <= MAX_SOCKET_FOLDER_BYTES ? os.tmpdir() : '/tmp'
  return fs.mkdtempSync(path.join(parent, 'junie-serve-'))
}

/**
 * @param {ChildProcess} child
 * @returns {Promise<string>}
 */
function ending(child) {
  return new Promise((resolve) => {
    child.on('error', (error) => resolve(messageOf(error)))
    child.on('exit', (code, signal) => resolve(signal ?? `status ${code}`))
  })
}

/**
 * Masks the keys that a killed server left. If that fails, the session's next turn does it.
 * @param {import('./host').Env} hostEnv
 * @param {string} project
 * @param {string} session
 * @returns {Promise<unknown>}
 */
async function cleanUpAfter(hostEnv, project, session) {
  const env = Object.fromEntries(Object.entries(taskEnv(hostEnv)).map(([name, value]) => [name, value ?? undefined]))
  const args = ['sessions', 'clean', `--project=${project}`, '--', session]
  return ending(spawn(findBinary(hostEnv), args, { env, stdio: 'ignore', windowsHide: true }))
}

/**
 * @param {string} how
 * @returns {Error & { code: string }}
 */
function crash(how) {
  const advice = 'try again, and run `junie-adapter doctor` if it recurs'
  return adapterError('junie_adapter_crashed', `junie-adapter ended unexpectedly (${how}); ${advice}`)
}

module.exports = { ORDERLY_END, cleanUpAfter, crash, startServer }
