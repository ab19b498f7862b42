use std::time::Duration;

use junie_fixtures::{Script, files_containing, is_alive};
use junie_session::protocol::Exit;
use junie_session::{Event, Outcome};
use serde_json::json;

use crate::world::{KEY, World, codes, events_of, run, stored};

async fn until(mut condition: impl FnMut() -> bool) {
    let poll = async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), poll)
        .await
        .unwrap();
}

/// Windows has no signals, and ends Junie at once.
fn on_unix(signals: &[i32]) -> &[i32] {
    if cfg!(unix) { signals } else { &[] }
}

impl World {
    async fn until_ready(&self) {
        until(|| self.dir.path().join("project/ready").exists()).await;
    }

    fn has_survivors(&self) -> bool {
        self.fake
            .runs()
            .iter()
            .any(|run| is_alive(run.pid) || run.descendants.iter().copied().any(is_alive))
    }
}

#[tokio::test]
async fn a_cancel_is_no_error_commits_nothing_and_ends_descendants() {
    let world = World::new(
        Script::new()
            .session()
            .setsid_descendant()
            .finish("early")
            .touch("ready")
            .hang(),
    );
    let session = world.session(json!({}));
    let turn = session.turn("go").await.unwrap();
    world.until_ready().await;
    turn.cancel();
    turn.cancel();

    let events = events_of(turn).await;
    assert_eq!(
        (codes(&events, true), events.last()),
        (vec![], Some(&Event::Exit(Exit::new(130))))
    );
    assert_eq!(stored(&session), None);
    assert_eq!(world.fake.runs()[0].signals, on_unix(&[2]));
    assert!(!world.has_survivors());
}

#[tokio::test]
async fn a_deaf_child_gets_sigint_then_sigterm_then_is_killed() {
    let world = World::new(Script::new().ignore_signals().touch("ready").hang());
    let session = world.session(json!({"limits": {"cancelGrace": "300ms"}}));
    let turn = session.turn("go").await.unwrap();
    world.until_ready().await;
    turn.cancel();
    assert_eq!(turn.outcome().await, Outcome::Cancelled);
    assert_eq!(world.fake.runs()[0].signals, on_unix(&[2, 15]));
    assert!(!world.has_survivors());
}

#[tokio::test]
async fn a_grandchild_holding_stdout_does_not_hold_the_turn() {
    let world = World::new(
        Script::new()
            .session()
            .grandchild_holding_stdout()
            .finish("ok"),
    );
    let session = world.session(json!({}));
    assert!(codes(&run(&session, "go").await, true).is_empty());
    assert!(stored(&session).is_some() && !world.has_survivors());
}

#[tokio::test]
async fn each_timeout_has_its_own_code() {
    for (limit, code) in [
        ("turnTimeout", "junie_turn_timeout"),
        ("idleTimeout", "junie_idle_timeout"),
    ] {
        let world = World::new(Script::new().session().hang());
        assert_eq!(
            codes(
                &run(&world.session(json!({"limits": {limit: "100ms"}})), "go").await,
                true
            ),
            [code]
        );
    }
}

#[tokio::test]
async fn an_unread_turn_holds_junie_back_and_a_dropped_session_still_cleans_up() {
    let world = World::new(
        Script::new()
            .session()
            .touch("ready")
            .steps(200_000)
            .touch("written")
            .hang(),
    );
    let session = world.session(json!({}));
    let dir = session.dir().clone();
    let _unread = session.turn("go").await.unwrap();
    world.until_ready().await;
    tokio::time::sleep(Duration::from_millis(1500)).await;
    assert!(!world.dir.path().join("project/written").exists());
    assert_eq!(
        world
            .session(json!({}))
            .turn("go")
            .await
            .unwrap_err()
            .code(),
        "junie_session_busy"
    );

    drop(session);
    until(|| dir.lock().is_ok()).await;
    assert!(!world.has_survivors() && files_containing(dir.root(), KEY).is_empty());
}

#[test]
fn a_runtime_that_shuts_down_takes_junie_and_its_keys_along() {
    let world = World::new(
        Script::new()
            .session()
            .setsid_descendant()
            .touch("ready")
            .hang(),
    );
    let session = world.session(json!({}));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let _turn = runtime.block_on(session.turn("go")).unwrap();
    runtime.block_on(world.until_ready());
    drop(runtime);
    assert!(!world.has_survivors() && files_containing(session.dir().root(), KEY).is_empty());
}
