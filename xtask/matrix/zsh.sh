# zsh writes each here-document to a file.
create() { put app/script.zsh $'cat <<END\n42\nEND'; }
check() { enter_app; test "$(zsh script.zsh)" = 42; }
version() { echo "$(zsh --version | cut -d ' ' -f 1,2), a here-document"; }
