'use strict'

// Writes one of the program's questions as the host's permission card, and reads the answer.

/** @import { Approval, Question } from '../generated/serve' */
/** @import { PermissionCard, QueryOptions } from './host' */

const MAX_COMMAND_CHARS = 2000
const MAX_FIELD_CHARS = 200
const BARE_KEY = /^[a-z][a-z0-9-]*$/i
const PROJECT_CONFIG = '.oo.config.json'

const ALLOW_KIND = 'allow_kind'
const ONE_WORD = /^\w*$/

const OPTIONS = [
  { value: 'allow_once', label: 'Allow once' },
  { value: 'allow_session', label: 'Allow for this session' },
  { value: 'allow_project', label: 'Allow the whole tool for this project' },
  { value: 'deny_once', label: 'Deny once' },
  { value: 'deny_session', label: 'Deny for this session' },
  { value: 'deny_project', label: 'Deny the whole tool for this project' }
]

/**
 * @param {Question} question
 * @param {Pick<QueryOptions, 'sessionId' | 'runtime' | 'permissionMode'>} task
 * @param {boolean} [takesOwnOptions] Whether the host hands back an answer that is not one of its six.
 * @returns {PermissionCard}
 */
function permissionCard(question, { sessionId, runtime, permissionMode }, takesOwnOptions = false) {
  const call = visible(`${question.toolName}: ${describeInput(question)}`)
  const reason = visible(question.reason)
  const wholeTool = toolAskedAbout(question)
  // Inside the host's server, a key lets it answer unasked, from what it has for that whole tool.
  const subjectKey = wholeTool ?? (runtime === 'cli' ? question.subjectKey : undefined)
  const options = OPTIONS.filter(({ value }) => wholeTool || !value.endsWith('_project'))
  if (question.kind && takesOwnOptions) {
    options.splice(2, 0, { value: ALLOW_KIND, label: `Allow every “${visible(question.kind)}” for this session` })
  }
  return {
    sessionId,
    kind: 'permission',
    question: `Junie wants to use ${call}\nReason: ${reason}`,
    options,
    permissionContext: {
      adapter: 'junie',
      currentMode: permissionMode,
      reasons: [reason],
      scope: 'tool',
      // The web UI shows this label, and neither the question nor the reasons.
      subjectLabel: `${call} — ${reason}`,
      ...(subjectKey && { subjectKey, subjectLookupKeys: [subjectKey] }),
      ...(wholeTool && { projectConfigPath: PROJECT_CONFIG })
    }
  }
}

/**
 * The host stores an answer for the project as a whole tool, whatever the card said. So a question
 * about anything narrower, such as `Bash(docker:*)`, must not offer one.
 * @param {Question} question
 * @returns {string | undefined} The tool's key, if only a bare entry of the host's `ask` list asks.
 */
function toolAskedAbout({ listEntries, source }) {
  const [entry] = listEntries
  return source === 'hostList' && listEntries.length === 1 && BARE_KEY.test(entry) ? entry : undefined
}

/**
 * @param {Question} question
 * @returns {string}
 */
function describeInput({ source, subjectKey, toolInput }) {
  const { command, host } = Object(toolInput)
  if (source === 'network') return String(host)
  if (subjectKey === 'Bash' && typeof command === 'string') return shorten(command, MAX_COMMAND_CHARS)
  const fields = JSON.stringify(toolInput, (_, value) => (typeof value === 'string' ? shorten(value, MAX_FIELD_CHARS) : value))
  return shorten(fields, MAX_COMMAND_CHARS)
}

/**
 * Keeps both ends, and says how much is missing.
 * @param {string} text
 * @param {number} limit
 * @returns {string}
 */
function shorten(text, limit) {
  if (text.length <= limit) return text
  const gap = `[… ${text.length - limit} characters not shown …]`
  return `${text.slice(0, limit / 2)} ${gap} ${text.slice(-limit / 2)}`.toWellFormed()
}

/**
 * A browser would join two lines into one command, and a terminal would obey control characters.
 * @param {string} text
 * @returns {string}
 */
function visible(text) {
  const escape = (/** @type {string} */ letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`
  return text.replace(/\r?\n/g, ' ⏎ ').replaceAll('\t', ' ').replace(/[\p{Cc}\p{Bidi_Control}]/gu, escape)
}

/**
 * Whatever is not an option, such as `cancel`, denies this once, and a sentence in its place
 * goes to Junie as the reason. The host stores an answer for the project itself, but the running
 * session has already read its lists.
 * @param {unknown} data
 * @returns {Approval}
 */
function readAnswer(data) {
  const answer = String(Array.isArray(data) ? data[0] : data).trim()
  if (answer === ALLOW_KIND) return { decision: 'allow', scope: 'kind' }
  if (!OPTIONS.some(({ value }) => value === answer)) {
    return { decision: 'deny', scope: 'once', ...(!ONE_WORD.test(answer) && { reason: answer }) }
  }
  return {
    decision: answer.startsWith('allow_') ? 'allow' : 'deny',
    scope: answer.endsWith('_once') ? 'once' : 'session'
  }
}

module.exports = { permissionCard, readAnswer }
