create() {
  node_project
  put pnpm-workspace.yaml 'packages: [app]'
}
install() { pnpm install --offline; }
check() {
  local record=$(git rev-parse --show-toplevel)/node_modules/.modules.yaml
  pnpm install --offline --frozen-lockfile
  grep -q "$real_home/.local/share/pnpm/store" "$record"
  enter_app
  pnpm test
}
version() { echo "pnpm $(pnpm --version)"; }
