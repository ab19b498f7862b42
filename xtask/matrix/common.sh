
# What follows is appended to every row. A row defines these functions:
#   create   writes the project, with a member in `app`, and the user's settings
#   install  does what a user does once in a new checkout (optional)
#   forget   removes the row's registry, so that only the user's downloads are left (optional)
#   check    builds and tests, from the top or from `app`
#   version  prints the tool's name and version
set -euo pipefail
real_home=$(cd "$(dirname "$0")" && pwd)

# put FILE TEXT
put() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "$2" > "$1"
}

optional() {
  if declare -F "$1" > /dev/null; then "$1"; fi
}

# A package whose member depends on an archive. npm, Yarn and pnpm all start from it.
node_project() {
  put "$HOME/dep/package/package.json" '{"name": "dep", "version": "1.0.0"}'
  put "$HOME/dep/package/index.js" 'module.exports = 42'
  put package.json '{"name": "top", "private": true, "workspaces": ["app"]}'
  put app/package.json '{"name": "app", "version": "1.0.0", "dependencies": {"dep": "file:dep.tgz"},
    "scripts": {"test": "node test.js"}}'
  put app/test.js 'require("assert").equal(require("dep"), 42)'
  tar -czf app/dep.tgz -C "$HOME/dep" package
  put .gitignore $'node_modules\n.yarn\n.pnp.*'
  put "$HOME/.npmrc" $'//registry.invalid/:_authToken=FAKE-token\nupdate-notifier=false\naudit=false'
}

enter_app() {
  cd "$(git rev-parse --show-toplevel)/app"
}

set_up() {
  {
    git config --global user.name Test
    git config --global user.email test@example.invalid
    git init -q code/repo
    cd code/repo
    mkdir app
    create
    optional install
    git add -A
    git commit -qm Start
    git worktree add -q ../tree
    (cd ../tree && optional install)
    optional forget
    (check)
  } > "$real_home/set-up.log" 2>&1
  version
}

in_session() {
  exec > "$HOME/matrix.log" 2>&1
  set -x
  (check)
  test -z "$(git status --porcelain)"
  if grep -s FAKE-token "$real_home"/.{npmrc,yarnrc,yarnrc.yml}; then exit 1; fi
  if touch "$real_home/outside" 2> /dev/null; then exit 1; fi
  set +x
  echo passed
}

exec 3>&2
step=$1
trap 'if [ $? != 0 ] && [ "$step" = set_up ]; then cat "$real_home/set-up.log" >&3; fi' EXIT
"$step"
