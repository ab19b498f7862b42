'use strict'

const { isPlainObject, keysIn, passedSecrets } = require('./context.cjs')
const { findPlugins } = require('./plugins.cjs')
const { query } = require('./query.cjs')
const { scrubTaskCache } = require('./scrub.cjs')

/** @import { Context } from './host' */

/**
 * Tells the host whether Junie's own hooks will reach its plugins, so that it does not fire them too.
 * @param {Context} ctx
 * @returns {Promise<void>}
 */
async function init(ctx) {
  const plugins = findPlugins(ctx)
  ctx.env.__ONEWORKS_PROJECT_JUNIE_NATIVE_HOOKS_AVAILABLE__ = plugins ? '1' : '0'
  plugins?.warm()
}

/**
 * Scrubs the object that becomes `base.json`. The live context, its environment and the hook
 * inputs, which the host passes too, come back as they are.
 * @template T
 * @param {Context} ctx
 * @param {T} value
 * @returns {T}
 */
function sanitizeRuntimeArtifact(ctx, value) {
  const isTask = isPlainObject(value) && ['ctxId', 'configs', 'configState'].some((key) => key in value)
  if (!isTask || 'cache' in value || 'logger' in value) return value
  return scrubTaskCache(value, [...keysIn(ctx.env), ...passedSecrets(ctx)], ctx.env)
}

exports.default = { init, query, sanitizeRuntimeArtifact }
