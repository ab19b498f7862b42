// The sandbox hides these files because they may hold a credential. Yarn looks for them above
// the project and stops if it may not read one, so this makes them look absent to Node.js.
"use strict";
const fs = require("fs");

/** @type {Set<unknown>} */
const hidden = new Set([/* files */]);

/**
 * Has `owner[name]` look for a file that does not exist in place of a hidden one.
 * @param {Record<string | symbol, any>} owner
 * @param {string | symbol} name
 */
function redirect(owner, name) {
  const original = owner[name];
  if (typeof original !== "function") return;
  /** @this {unknown} @param {unknown} file @param {unknown[]} rest */
  owner[name] = function (file, ...rest) {
    return original.call(this, hidden.has(file) ? `${file}.absent` : file, ...rest);
  };
  // `util.promisify` looks for its own version of a function under a symbol.
  for (const symbol of Object.getOwnPropertySymbols(original)) {
    owner[name][symbol] = original[symbol];
    redirect(owner[name], symbol);
  }
}

for (const name of ["access", "exists", "readFile"]) {
  redirect(fs, name);
  redirect(fs, `${name}Sync`);
  redirect(fs.promises, name);
}
