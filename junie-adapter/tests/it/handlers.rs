//! A Rust host's own handlers, with this binary as their relay.

use junie_fixtures::{Script, basic_vars};
use junie_session::env::{Platform, Vars};
use junie_session::hooks::{HandlerError, HookEvent, HookHandler, HookInput, HookOutput, Relay};
use junie_session::{Config, Event, Session, SessionBuilder, async_trait};

use crate::world::{BIN, KEY, World, is_about_this_system};

enum OnWrite {
    Pass,
    Panic,
    Hang,
    Fail,
}

#[async_trait]
impl HookHandler for OnWrite {
    async fn handle(&self, input: &HookInput) -> Result<HookOutput, HandlerError> {
        let is_write =
            matches!(&input.event, HookEvent::PreToolUse { tool_name, .. } if tool_name == "Write");
        match self {
            Self::Panic if is_write => std::panic::resume_unwind(Box::new("a bug")),
            Self::Hang if is_write => std::future::pending().await,
            Self::Fail if is_write => Err(format!("no access with {KEY}").into()),
            _ => Ok(HookOutput::default()),
        }
    }
}

fn builder(world: &World) -> SessionBuilder {
    let mut vars = Vars::new(Platform::CURRENT, basic_vars());
    vars.set("HOME", world.path("home").to_str().unwrap());
    vars.set("JUNIE_API_KEY", KEY);
    Session::builder(world.path("project"))
        .env(vars)
        .cli(Config::default().installer().executable(world.fake.path()))
        .relay(Relay::at(BIN))
}

/// The denial, if the write was denied.
async fn write(configure: impl FnOnce(SessionBuilder) -> SessionBuilder) -> Option<String> {
    let world = World::new(Script::new());
    let session = configure(builder(&world)).build().unwrap();
    let mut turn = session
        .turn("Create the file `out.txt` containing `x`")
        .await
        .unwrap();
    let mut denial = None;
    while let Some(event) = turn.next_event().await {
        if let Event::Error(problem) = event
            && !is_about_this_system(&problem.code)
        {
            assert_eq!(problem.code, "junie_tool_denied");
            denial = Some(problem.message);
        }
    }
    assert_eq!(world.in_project("out.txt").exists(), denial.is_none());
    denial
}

#[tokio::test]
async fn a_handler_that_panics_hangs_or_fails_denies() {
    let with = |handler: OnWrite| {
        write(|builder| builder.hook_handler(OnWrite::Pass).hook_handler(handler))
    };
    let (passed, panicked, hung, failed) = tokio::join!(
        with(OnWrite::Pass),
        with(OnWrite::Panic),
        with(OnWrite::Hang),
        with(OnWrite::Fail)
    );
    assert_eq!(passed, None);
    for (denial, cause) in [
        (panicked, "the handler panicked"),
        (hung, "no answer came in 8 s"),
        (failed, "no access with [REDACTED]"),
    ] {
        let denial = denial.unwrap();
        assert!(denial.lines().next().unwrap().ends_with(cause), "{denial}");
    }
}

#[tokio::test]
async fn tool_lists_deny() {
    for (filter, denies) in [
        (r#"{"exclude":["wri*"]}"#, true),
        (r#"{"include":["Read"]}"#, true),
        (r#"{"include":["write"]}"#, false),
    ] {
        let denial = write(|builder| builder.tools(serde_json::from_str(filter).unwrap())).await;
        assert_eq!(denial.is_some(), denies, "{filter}");
    }
}

#[tokio::test]
async fn no_turn_starts_without_its_gate() {
    let world = World::new(Script::new());
    let session = builder(&world)
        .hook_handler(OnWrite::Pass)
        .relay(Relay::at(world.path("missing")))
        .build()
        .unwrap();
    assert_eq!(
        session.turn("go").await.unwrap_err().code(),
        "junie_gate_unavailable"
    );
    assert!(world.fake.runs().is_empty());
}
