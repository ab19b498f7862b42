//! Every way in which a turn can end leaves no process, no key and no `mcp.json`.

mod kills;
mod left_overs;
mod signals;
mod stalls;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use junie_fixtures::{Place, Script, files_containing, is_alive, wait_until};

use crate::world::{KEY, World};

/// A Junie that has left its key in its own log and in its home, and has started a daemon.
fn at_work() -> Script {
    Script::new()
        .session()
        .echo_env("JUNIE_API_KEY", Place::HomeFile)
        .setsid_descendant()
        .touch("ready")
}

fn start(world: &World, command: &mut Command) -> Child {
    let child = command.spawn().unwrap();
    until_ready(world);
    child
}

fn until_ready(world: &World) {
    wait_until("Junie is at work", || world.in_project("ready").exists());
    fs::remove_file(world.in_project("ready")).unwrap();
    assert!(has_key(&root(world).join("home")));
}

fn run(world: &World, args: &[&str]) -> Command {
    world.command(&[&["run", "--session=s", "go"], args].concat())
}

fn root(world: &World) -> PathBuf {
    world.path("my state/caches/adapter-junie/sessions/s")
}

fn has_key(folder: &Path) -> bool {
    !files_containing(folder, KEY).is_empty()
}

fn family(world: &World) -> Vec<u32> {
    let runs = world.fake.runs().into_iter();
    runs.flat_map(|run| [vec![run.pid], run.descendants].concat())
        .collect()
}

/// A negative target is a process group.
fn send(signal: &str, target: impl ToString) {
    let mut kill = Command::new("sh");
    kill.args(["-c", "kill -s $0 -- $1", signal, &target.to_string()]);
    assert!(kill.status().unwrap().success());
}

/// The processes that are not zombies, with their arguments and environment.
fn processes() -> Vec<(u32, String)> {
    let describe = |entry: fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let parts = ["cmdline", "environ"].map(|name| fs::read(entry.path().join(name)));
        let text = parts.map(Result::unwrap_or_default).concat();
        is_alive(pid).then(|| (pid, String::from_utf8_lossy(&text).into_owned()))
    };
    let entries = fs::read_dir("/proc").unwrap().flatten();
    entries.filter_map(describe).collect()
}

#[track_caller]
fn assert_clean(world: &World) {
    assert!(!family(world).into_iter().any(is_alive));
    assert!(!has_key(&world.path("my state")));
    assert!(!root(world).join("assets/mcp/mcp.json").exists());
}

/// For an ending that cannot be awaited, since the adapter is dead or cannot exit.
#[track_caller]
fn until_clean(world: &World) {
    let mark = root(world).join("unclean");
    wait_until("the clean-up is over", || !mark.exists());
    assert_clean(world);
}
