# A pool needs /dev/shm, and a manager puts a socket in TMPDIR.
create() {
  put pyproject.toml '[tool.pytest.ini_options]'
  put app/test_app.py 'import multiprocessing

def test_pool(tmp_path):
    with multiprocessing.Pool(2) as pool, multiprocessing.Manager() as manager:
        assert list(manager.list(pool.map(abs, [-1, -2]))) == [1, 2]'
  put .gitignore __pycache__
}
check() { python3 -m pytest; }
version() { echo "$(python3 -m pytest --version 2>&1) with \`multiprocessing\`"; }
