'use strict'

// Finds the junie-adapter program.

const fs = require('node:fs')
const path = require('node:path')

const { adapterError } = require('./errors.cjs')

const NAME = process.platform === 'win32' ? 'junie-adapter.exe' : 'junie-adapter'
const ROOT = path.dirname(__dirname)
const ADVICE =
  'install it with `cargo install --locked --path junie-adapter` in its repository, ' +
  'or use the npm tarball that holds it, or set JUNIE_ADAPTER_BIN to its path'

/**
 * @param {import('./host').Env} env
 * @returns {string}
 */
function findBinary(env) {
  const named = (env.JUNIE_ADAPTER_BIN ?? process.env.JUNIE_ADAPTER_BIN)?.trim()
  if (named) {
    if (isProgram(named)) return path.resolve(named)
    throw adapterError('junie_adapter_not_found', `JUNIE_ADAPTER_BIN names no program; ${ADVICE}`)
  }
  // A relative entry would let a project supply the program that holds the keys.
  const onPath = (env.PATH ?? process.env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute)
  const found = [path.join(ROOT, 'bin'), ROOT, ...onPath].map((folder) => path.join(folder, NAME)).find(isProgram)
  if (found) return found
  throw adapterError('junie_adapter_not_found', `the program junie-adapter is missing; ${ADVICE}`)
}

/**
 * @param {string} file
 * @returns {boolean}
 */
function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK)
    return fs.statSync(file).isFile()
  } catch {
    return false
  }
}

module.exports = { findBinary }
