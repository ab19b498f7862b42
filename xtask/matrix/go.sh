# A module with one dependency, whose proxy is then removed.
create() {
  local versions=$HOME/proxy/example.invalid/\!dep/@v module=example.invalid/Dep@v1.0.0
  put "$HOME/proxy/$module/go.mod" 'module example.invalid/Dep'
  put "$HOME/proxy/$module/dep.go" $'package dep\nconst N = 42'
  put "$versions/v1.0.0.mod" 'module example.invalid/Dep'
  put "$versions/v1.0.0.info" '{"Version": "v1.0.0"}'
  (cd "$HOME/proxy"; python3 -c 'import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as archive:
    for name in sys.argv[2:]: archive.write(name)' "$versions/v1.0.0.zip" "$module"/*)
  go env -w "GOPROXY=file://$HOME/proxy" GOSUMDB=off GOTOOLCHAIN=local

  put go.mod $'module top\ngo 1.21\nrequire example.invalid/Dep v1.0.0'
  put app/app_test.go 'package app
import ("testing"; "example.invalid/Dep")
func TestDep(t *testing.T) { t.TempDir(); if dep.N != 42 { t.Fail() } }'
}
install() { go mod tidy; }
forget() { rm -rf "$HOME/proxy"; }
check() { go build ./...; go test -count=1 ./...; }
version() { echo "Go $(go env GOVERSION | cut -c 3-)"; }
