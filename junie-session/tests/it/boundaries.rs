//! What a Rust host can supply, and what it gets back.

use std::borrow::Cow;
use std::error::Error as _;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use junie_fixtures::{Script, files_containing};
use junie_session::args::ArgPolicy;
use junie_session::env::Vars;
use junie_session::protocol::{Operation, Problem};
use junie_session::scrub::Scrub;
use junie_session::{AsyncEnvSource, Error, Event, TurnStatus, async_trait};
use serde_json::json;

use crate::world::{KEY, World, codes, events_of, run, stored};

#[tokio::test]
async fn one_call_gives_a_typed_result_for_any_ending() {
    let world = World::new(Script::new());
    let session = world.session(json!({}));
    let done = session.run("Create the file `a.txt` containing `x`").await;
    assert_eq!(
        (done.status, done.changes[0].path.as_str()),
        (TurnStatus::Completed, "a.txt")
    );
    assert!(done.cost_usd.is_some() && done.output_tokens > 0);

    let refused = session.run(" ").await;
    assert_eq!(
        (refused.status, refused.code.as_deref(), refused.cost_usd),
        (TurnStatus::Refused, Some("junie_prompt_empty"), None)
    );
}

struct NoNames;

impl Scrub for NoNames {
    fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        text.replace("heron", "[BIRD]").into()
    }
}

#[tokio::test]
async fn a_hosts_scrubber_adds_to_the_built_in_one() {
    let world = World::new(
        Script::new()
            .session()
            .step("cat heron", KEY)
            .finish("a heron"),
    );
    let session = world.builder().scrub(NoNames).build().unwrap();
    let shown = format!("{:?}", run(&session, "find the heron").await);
    assert!(shown.contains("a [BIRD]") && !shown.contains("heron") && !shown.contains(KEY));
    assert_eq!(
        world.fake.runs()[0].task.as_deref(),
        Some("find the [BIRD]")
    );
    assert!(files_containing(session.dir().root(), "heron").is_empty());
}

struct Quiet;

impl ArgPolicy for Quiet {
    fn objection(&self, option: &str) -> Option<String> {
        (option == "--verbose").then(|| "this host is quiet".to_owned())
    }
}

#[test]
fn a_hosts_option_policy_adds_to_the_built_in_one() {
    let world = World::new(Script::new());
    let is_refused = |option: &str| {
        world
            .builder()
            .arg_policy(Quiet)
            .extra_options([option])
            .build()
            .is_err()
    };
    assert_eq!(
        ["--verbose", "--model=x", "--max-steps=3"].map(is_refused),
        [true, true, false]
    );
}

struct Vault(Vars, Arc<AtomicUsize>);

#[async_trait]
impl AsyncEnvSource for Vault {
    async fn vars(&self) -> Result<Vars, Error> {
        tokio::task::yield_now().await;
        match self.1.fetch_add(1, Ordering::Relaxed) {
            0 | 1 => Ok(self.0.clone()),
            _ => Err(Error::new("vault_sealed", KEY).caused_by(KEY)),
        }
    }
}

#[tokio::test]
async fn an_async_source_is_asked_once_to_open_and_once_for_each_turn() {
    let world = World::new(Script::new());
    let source = Vault(world.vars(KEY), Arc::default());
    let (session, init) = world.builder().open(source).await.unwrap();
    assert_eq!(
        (init.uuid.as_str(), session.run("go").await.status),
        ("s", TurnStatus::Completed)
    );

    let refusal = session.turn("go").await.unwrap_err();
    assert_eq!(refusal.code(), "vault_sealed");
    assert!(!format!("{refusal:?}").contains(KEY));
}

#[tokio::test]
async fn an_error_keeps_its_source() {
    let world = World::new(Script::new());
    std::fs::write(world.dir.path().join("my state"), "").unwrap();
    let refusal = world.session(json!({})).turn("go").await.unwrap_err();
    let mut causes = std::iter::successors(refusal.source(), |&cause| cause.source());
    assert!(
        causes.any(|cause| cause.is::<std::io::Error>()),
        "{refusal:?}"
    );
}

#[tokio::test]
async fn a_start_that_is_dropped_never_spoils_the_next() {
    let world = World::new(Script::new());
    let session = world.session(json!({}));
    session.prepare().await.unwrap();
    for micros in (0..4000).step_by(400) {
        let mut abandoned = Box::pin(session.turn("first"));
        let give_up = std::time::Instant::now() + Duration::from_micros(micros);
        let is_started = loop {
            tokio::select! {
                biased;
                _ = &mut abandoned => break true,
                () = tokio::task::yield_now() => if std::time::Instant::now() > give_up { break false },
            }
        };
        drop(abandoned);
        let result = session.run("second").await;
        assert_eq!(
            result.status,
            TurnStatus::Completed,
            "{is_started} {result:?}"
        );
    }
}

#[tokio::test]
async fn a_named_warning_fails_a_turn_whose_id_is_still_stored() {
    let world = World::new(Script::new());
    let session = world.session(json!({"failOn": ["junie_stdin_ignored"]}));
    let turn = session.turn("go").await.unwrap();
    turn.warn(Problem::warning("junie_stdin_ignored", "unread"));
    assert_eq!(codes(&events_of(turn).await, true), ["junie_stdin_ignored"]);
    assert!(stored(&session).is_some());
}

#[tokio::test]
async fn activity_is_told_only_to_a_host_that_asks() {
    let world = World::new(Script::new());
    let operations = |events: Vec<Event>| -> Vec<Operation> {
        let operation = |event| match event {
            Event::Operation(operation) => Some(operation),
            _ => None,
        };
        events.into_iter().filter_map(operation).collect()
    };
    assert_eq!(operations(run(&world.session(json!({})), "go").await), []);

    world
        .fake
        .script(&Script::new().session().wait_for("go on").finish("ok"));
    let session = world.builder().activity(true).build().unwrap();
    let mut turn = session.turn("go").await.unwrap();
    while !matches!(
        turn.next_event().await.unwrap(),
        Event::Operation(Operation::Started { .. })
    ) {}
    std::fs::write(world.dir.path().join("project/go on"), "").unwrap();
    assert_eq!(
        operations(events_of(turn).await).last(),
        Some(&Operation::completed("junie-turn-s"))
    );
}
