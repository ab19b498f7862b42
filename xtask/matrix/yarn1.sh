# A session does not get the variable, so the home keeps a link to the program.
create() {
  node_project
  ln -s "$(command -v "${YARN1:-yarn}")" "$HOME/yarn"
  put "$HOME/.yarnrc" $'"//registry.invalid/:_authToken" "FAKE-token"\ndisable-self-update-check true'
  put .yarnrc 'save-prefix "="'
}
yarn() { "$real_home/yarn" "$@"; }
install() { yarn install --offline; }
check() {
  yarn install --offline --check-files
  test "$(yarn config get save-prefix)" = "="
  enter_app
  yarn test
}
version() { echo "Yarn $(yarn --version)"; }
