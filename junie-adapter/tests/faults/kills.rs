//! SIGKILL at any moment leaves no process and no key, and tears no id.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use junie_fixtures::{Script, files_containing, is_alive, wait_until};
use junie_store::StoredSession;
use serde_json::{Value, json};

use crate::every_guard;
use crate::world::{KEY, World};

const LIMIT: Duration = Duration::from_secs(3);
const PROMPT: &str = "Run the command `env > ~/env; sleep 0.01`";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Moment {
    /// At random, with the default settings.
    Any,
    /// At random, with every guard on, a question and a `verify`.
    AnyWithEveryGuard,
    DuringAnApproval,
    DuringVerifyAtStop,
    DuringVerifyAfterTheExit,
}

impl Moment {
    fn config(self) -> Value {
        let mut config = every_guard();
        config["policy"]["rules"] = json!([{"run": "sleep", "decision": "ask"}]);
        match self {
            Self::Any => config = json!({}),
            Self::DuringVerifyAtStop | Self::DuringVerifyAfterTheExit => {
                config["verify"] = json!("echo $$ > draft; mv draft verifier; exec sleep 600");
            }
            Self::AnyWithEveryGuard | Self::DuringAnApproval => {}
        }
        config
    }
}

/// A `serve` in the middle of a turn, and the kinds of what it has said.
struct Turn {
    server: Child,
    heard: mpsc::Receiver<String>,
}

impl Turn {
    fn start(world: &World, moment: Moment) -> Self {
        let mut server = world.command(&["serve"]).spawn().unwrap();
        let (mut orders, lines) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
        let start = json!({
            "type": "start", "project": ".", "session": "s", "continuation": "create",
            "config": moment.config(), "calls": {"approve": true},
        });
        let message = json!({"type": "message", "content": PROMPT});
        writeln!(orders, "{start}\n{message}").unwrap();

        let (hear, heard) = mpsc::channel();
        thread::spawn(move || {
            // The kill may cut the last line short.
            let lines = BufReader::new(lines).lines().map_while(Result::ok);
            for line in lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok()) {
                if line["type"] == "call" && moment != Moment::DuringAnApproval {
                    let allow = json!({"decision": "allow"});
                    let reply = json!({"type": "reply", "id": line["id"], "result": allow});
                    let _ = writeln!(orders, "{reply}");
                }
                let _ = hear.send(match line["event"]["data"]["exitCode"].as_i64() {
                    Some(code) => format!("exit {code}"),
                    None => line["type"].as_str().unwrap().to_owned(),
                });
            }
        });
        Self { server, heard }
    }

    #[track_caller]
    fn hear(&self, wanted: &str) {
        let mut heard = self.heard.iter();
        let decisive = heard.find(|kind| kind == wanted || kind.starts_with("exit"));
        assert_eq!(decisive.as_deref(), Some(wanted));
    }

    fn kill(mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

fn time_a_whole_turn(world: &World, moment: Moment) -> Duration {
    let (began, turn) = (Instant::now(), Turn::start(world, moment));
    if moment != Moment::Any {
        turn.hear("call");
    }
    turn.hear("exit 0");
    let time = began.elapsed();
    turn.kill();
    time
}

/// Each killed turn would replace the id, so a kill near the commit has something to tear.
pub(crate) fn kill(moment: Moment, count: u64) {
    let world = World::new(match moment {
        Moment::DuringVerifyAfterTheExit => Script::new().skip_stop(),
        _ => Script::new(),
    });
    let session = StoredSession::new(world.path("my state"), "s".parse().unwrap());
    let timed = match moment {
        Moment::Any => moment,
        _ => Moment::AnyWithEveryGuard,
    };
    let whole_turn = time_a_whole_turn(&world, timed).min(time_a_whole_turn(&world, timed));

    let (mut seed, mut replaced, mut unclean) = (2651_u64, 0, 0);
    let mut slowest = Duration::ZERO;
    for _ in 0..count {
        let old = world.stored_id().unwrap();
        world.fake.record(true);
        seed = seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        let turn = Turn::start(&world, moment);
        let verifier = wait_for(
            moment,
            &world,
            &turn,
            whole_turn * (seed >> 54) as u32 / 850,
        );
        unclean += u64::from(session.root().join("unclean").exists());
        let killed = Instant::now();
        turn.kill();

        // This waits for the janitor, and cleans nothing itself.
        drop(session.lock().unwrap());
        slowest = slowest.max(killed.elapsed());
        assert!(slowest < LIMIT, "the clean-up took {slowest:?}");
        assert_nothing_is_left(&world, &session);
        wait_until("`verify` has gone", || !verifier.is_some_and(is_alive));

        let now = world.stored_id().unwrap();
        let new = world.fake.runs().pop().and_then(|run| run.session_id);
        assert!(
            now == old || Some(&now) == new.as_ref(),
            "{now} is neither {old} nor {new:?}"
        );
        replaced += u64::from(now != old);
        world.turn(&["go"]).ok();
        assert_eq!(world.stored_id().unwrap(), now);
    }
    println!(
        "{count} kills, {moment:?}: {unclean} came while the turn was staged and {replaced} after \
         the commit; none left a key, and the slowest clean-up took {slowest:?}"
    );
}

/// Returns when it is time to kill, with the id of the `verify` command if that is running.
fn wait_for(moment: Moment, world: &World, turn: &Turn, random: Duration) -> Option<u32> {
    match moment {
        Moment::Any | Moment::AnyWithEveryGuard => thread::sleep(random),
        Moment::DuringAnApproval => turn.hear("call"),
        Moment::DuringVerifyAtStop | Moment::DuringVerifyAfterTheExit => {
            let file = world.in_project("verifier");
            wait_until("`verify` runs", || file.exists());
            let pid = fs::read_to_string(&file).unwrap();
            fs::remove_file(file).unwrap();
            return Some(pid.trim().parse().unwrap());
        }
    }
    None
}

fn assert_nothing_is_left(world: &World, session: &StoredSession) {
    for run in world.fake.runs() {
        assert!(!is_alive(run.pid) && !run.descendants.into_iter().any(is_alive));
    }
    let leaks = files_containing(world.path("my state"), KEY);
    assert!(leaks.is_empty(), "{leaks:?}");
    assert!(!session.root().join("assets/mcp/mcp.json").exists());
}
