//! Kills, crowds and wear. `cargo xtask faults` runs the full sizes; every key is made up.
//!
//! It is one test in its own process, since it counts that process's descriptors and memory.
// The faults are signals and resource limits, and `/proc` shows what is left.
#![cfg(target_os = "linux")]
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod kills;
mod undo;
#[allow(dead_code, reason = "the other test binary uses the rest")]
#[path = "../it/world.rs"]
mod world;

use std::alloc::System;
use std::fs;
use std::time::Duration;

use junie_fixtures::{Script, files_containing};
use junie_session::env::{Platform, Vars};
use junie_session::hooks::Relay;
use junie_session::{Config, Event, Outcome, Session};
use junie_store::JanitorProgram;
use kills::{Moment, kill};
use serde_json::{Value, json};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use world::{BIN, KEY, World};

/// Resident memory moves by megabytes with the allocator's arenas, so a leak is judged by the heap.
#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[tokio::test]
async fn the_adapter_survives() {
    let is_full = std::env::var("JUNIE_FAULTS").is_ok_and(|size| size == "full");
    let (kills, undos, sessions, turns) = if is_full {
        (500, 300, 200, 1000)
    } else {
        (15, 3, 12, 30)
    };
    kill(Moment::Any, kills);
    kill(Moment::AnyWithEveryGuard, kills / 3);
    for moment in [
        Moment::DuringAnApproval,
        Moment::DuringVerifyAtStop,
        Moment::DuringVerifyAfterTheExit,
    ] {
        kill(moment, kills.div_ceil(25));
    }
    undo::kill_turns_and_undos(undos);
    crowd(sessions).await;
    wear(turns).await;
}

fn every_guard() -> Value {
    let sandbox = if junie_sandbox::is_available() {
        "workspace"
    } else {
        println!("this kernel has no sandbox, so that guard is off");
        "off"
    };
    json!({
        "policy": {"preset": "guarded"},
        "sandbox": {"mode": sandbox},
        "verify": "true",
        "limits": {"maxToolCalls": 10, "maxSessionCostUsd": 1000, "turnTimeout": "10m", "idleTimeout": "10m"},
    })
}

fn session(world: &World, name: &str) -> Session {
    let home = world.path("home");
    let vars = [
        ("HOME", home.to_str().unwrap()),
        ("PATH", "/usr/bin:/bin"),
        ("JUNIE_API_KEY", KEY),
    ];
    let mut config = every_guard();
    config["policy"]["rules"] = json!([{"tool": "Write", "decision": "deny", "reason": name}]);
    let config: Config = config.to_string().parse().unwrap();
    let builder = Session::builder(world.path("project"))
        .name(name.parse().unwrap())
        .state_dir(world.path("my state"));
    let builder = builder
        .env(Vars::new(Platform::CURRENT, vars))
        .cli(config.installer().executable(world.fake.path()));
    builder
        .config(config)
        .relay(Relay::at(BIN))
        .janitor(JanitorProgram::at(BIN))
        .build()
        .unwrap()
}

/// The turn's answer and its denial must both be this session's own.
async fn own_turn(session: &Session, command: &str) {
    let name = session.dir().name();
    let prompt = format!(
        "Run the command `{command}`. Create the file `x` containing `x`. Reply with the word {name}"
    );
    let mut turn = session.turn(prompt).await.unwrap();
    let mut notices = Vec::new();
    while let Some(event) = turn.next_event().await {
        if let Event::Error(problem) = event {
            notices.push(problem.message);
        }
    }
    assert_eq!(notices, [format!("denied Write: {name}\n`x`")]);
    assert!(
        matches!(turn.outcome().await, Outcome::Completed(done) if done.answer.ends_with(name.as_str()))
    );
}

async fn crowd(count: usize) {
    let world = World::new(Script::new());
    world.fake.record(false);
    own_turn(&session(&world, "first"), "true").await;
    let before = Resources::now().await;

    // No turn can end until all are running.
    let mut turns = tokio::task::JoinSet::new();
    for index in 0..count {
        let session = session(&world, &format!("s{index}z"));
        turns.spawn(async move {
            own_turn(
                &session,
                &format!("touch {index}; until [ -e ../all ]; do sleep 1; done"),
            )
            .await
        });
    }
    while fs::read_dir(world.path("project")).unwrap().count() < count {
        assert!(turns.try_join_next().is_none(), "a turn ended early");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    fs::write(world.path("all"), "").unwrap();
    turns.join_all().await;

    let after = Resources::now().await;
    println!("{count} sessions at once: {before:?} before, {after:?} after");
    assert_eq!((after.descriptors, after.children), (before.descriptors, 0));
    assert!(files_containing(world.path("my state"), KEY).is_empty());
}

async fn wear(count: usize) {
    let world = World::new(Script::new());
    world.fake.record(false);
    let session = session(&world, "worn");
    let mut readings = Vec::new();
    for turns in [count / 10, count - count / 10] {
        for _ in 0..turns {
            own_turn(&session, "true").await;
        }
        readings.push(Resources::now().await);
    }
    let (early, late) = (&readings[0], &readings[1]);
    println!("{count} turns in a row: {early:?} after a tenth, {late:?} at the end");
    assert_eq!((late.descriptors, late.children), (early.descriptors, 0));
    assert!(late.heap_kib < early.heap_kib + 256);
}

#[derive(Debug)]
struct Resources {
    descriptors: usize,
    /// Zombies included.
    children: usize,
    heap_kib: usize,
}

impl Resources {
    async fn now() -> Self {
        // The runtime reaps and closes in the background.
        tokio::time::sleep(Duration::from_millis(500)).await;
        let heap = HEAP.stats();
        let number = |status: &str, field: &str| -> Option<u64> {
            status.lines().find_map(|line| {
                line.strip_prefix(field)?
                    .split_whitespace()
                    .next()?
                    .parse()
                    .ok()
            })
        };
        let statuses = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| fs::read_to_string(entry.ok()?.path().join("status")).ok());
        Self {
            children: statuses
                .filter(|status| number(status, "PPid:") == Some(std::process::id().into()))
                .count(),
            descriptors: fs::read_dir("/proc/self/fd").unwrap().count(),
            heap_kib: (heap.bytes_allocated - heap.bytes_deallocated) / 1024,
        }
    }
}
