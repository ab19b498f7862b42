'use strict'

const { efforts } = require('../generated/capabilities.json')

exports.builtinModels = [
  {
    value: 'default',
    title: 'Default',
    description: 'The model that Junie picks for your account or provider.',
    supportedEfforts: efforts
  }
]
