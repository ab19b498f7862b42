'use strict'

// The host's selector can offer Junie only "Default", and sends that even where the entry has the
// host's own key `defaultModel`.

/** @import { Entry, QueryOptions } from './host' */

const DEFAULT = 'default'

/**
 * What the selector shows. Events that name another model would change it.
 * @param {Pick<QueryOptions, 'model'>} task
 * @returns {string}
 */
function selectedModel({ model }) {
  return model?.trim() || DEFAULT
}

/**
 * @param {Pick<QueryOptions, 'model'>} task
 * @param {Entry} entry
 * @returns {string | undefined} The model to ask the program for.
 */
function modelFor(task, entry) {
  if (selectedModel(task) !== DEFAULT) return task.model
  // To the host, `model` is an older name of `defaultModel`.
  const names = [entry.defaultModel, entry.model].filter((name) => typeof name === 'string')
  return names.find((name) => name.trim() !== '') ?? task.model
}

module.exports = { modelFor, selectedModel }
