# A session does not get the variable, so the home keeps a link to the program.
create() {
  node_project
  ln -s "$(command -v "${YARN4:-yarn}")" "$HOME/yarn"
  put "$HOME/.yarnrc.yml" $'npmAuthToken: FAKE-token\nenableTelemetry: false\nenableNetwork: false'
  put .yarnrc.yml 'defaultSemverRangePrefix: "~"'
}
yarn() { "$real_home/yarn" "$@"; }
install() { yarn install; }
check() {
  test "$(yarn config get defaultSemverRangePrefix) $(yarn config get enableNetwork)" = "~ false"
  (enter_app; yarn test)
  yarn install --immutable
  enter_app
  yarn test
}
version() { echo "Yarn $(yarn --version)"; }
