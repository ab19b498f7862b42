'use strict'

// The host bundles this file for browsers, so it requires nothing.

// A prompt in a rounded square. It is this project's own mark, not JetBrains'.
const SVG =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">' +
  '<rect width="32" height="32" rx="7" fill="#1f6f5c"/>' +
  '<path d="M8 10l6 6-6 6M17 22h7" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round"/>' +
  '</svg>'

exports.adapterIcon = `data:image/svg+xml,${encodeURIComponent(SVG)}`
exports.adapterDisplayName = 'Junie'
