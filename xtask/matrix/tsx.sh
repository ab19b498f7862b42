# tsx talks to its child through a socket in TMPDIR.
create() { put app/main.ts 'const answer: number = 42; console.log(answer)'; }
check() { enter_app; test "$(tsx main.ts)" = 42; }
version() { tsx --version | head -n 1; }
