# A workspace with one dependency from a registry and one from Git. Both sources are then removed.
manifest() { printf '[package]\nname = "%s"\nversion = "1.0.0"\nedition = "2021"\n' "$1"; }
create() {
  local sources=$HOME/sources
  for name in dep gitdep; do
    put "$sources/$name-1.0.0/Cargo.toml" "$(manifest $name)"
    put "$sources/$name-1.0.0/src/lib.rs" 'pub const N: u8 = 21;'
  done
  (cd "$sources/gitdep-1.0.0"; git init -q; git add -A; git commit -qm Start)
  tar -czf "$sources/dep.crate" -C "$sources" dep-1.0.0
  local sum=$(sha256sum < "$sources/dep.crate" | cut -d ' ' -f 1)
  put "$sources/3/d/dep" '{"name":"dep","vers":"1.0.0","deps":[],"features":{},"cksum":"'$sum'"}'

  exec 4< <(exec timeout 120 python3 -u -m http.server --bind 127.0.0.1 --directory "$sources" 0 3>&-)
  server=$!
  local address=http://127.0.0.1:$(head -n 1 <&4 | cut -d ' ' -f 6)
  put "$sources/config.json" '{"dl": "'$address'/{crate}.crate"}'
  put "$HOME/.cargo/config.toml" "registries.own.index = 'sparse+$address/'"

  put Cargo.toml $'[workspace]\nmembers = ["app"]\nresolver = "2"'
  put app/Cargo.toml "$(manifest app)
[dependencies]
dep = { version = '1', registry = 'own' }
gitdep = { git = 'file://$sources/gitdep-1.0.0' }"
  put app/src/lib.rs '#[test] fn sums() { assert_eq!(dep::N + gitdep::N, 42) }'
  put .gitignore target
}
install() { cargo fetch; }
forget() { kill "$server"; rm -rf "$HOME/sources"; }
check() { cargo build; cargo test; }
version() { cargo --version | cut -d ' ' -f 1,2; }
