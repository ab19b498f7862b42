# A file whose time has changed makes Git run LFS's clean filter, which writes.
create() {
  git lfs install
  git lfs track '*.bin'
  put app/data.bin 42
}
forget() { touch -d tomorrow app/data.bin ../tree/app/data.bin; }
check() { git status; git diff --exit-code; }
version() { echo "Git LFS $(git lfs version | grep -o '[0-9][0-9.]*' | head -n 1), \`status\` and \`diff\`"; }
