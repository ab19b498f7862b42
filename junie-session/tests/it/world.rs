//! A project and a fake Junie of one test's own.

use junie_fixtures::{FakeJunie, Script, basic_vars};
use junie_session::env::{Platform, Vars};
use junie_session::{Config, Event, Session, SessionBuilder, Turn};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const KEY: &str = "perm-FAKE-0123456789";

pub(crate) struct World {
    pub(crate) dir: TempDir,
    pub(crate) fake: FakeJunie,
}

impl World {
    pub(crate) fn new(script: Script) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let fake = FakeJunie::install(dir.path().join("bin"));
        fake.script(&script);
        std::fs::create_dir(dir.path().join("project")).unwrap();
        Self { dir, fake }
    }

    pub(crate) fn vars(&self, key: &str) -> Vars {
        let mut vars = Vars::new(Platform::CURRENT, basic_vars());
        vars.set("HOME", self.dir.path().to_str().unwrap());
        vars.set("JUNIE_API_KEY", key);
        vars
    }

    pub(crate) fn builder(&self) -> SessionBuilder {
        Session::builder(self.dir.path().join("project"))
            .name("s".parse().unwrap())
            .state_dir(self.dir.path().join("my state"))
            .env(self.vars(KEY))
            .config(config(json!({})))
            .cli(Config::default().installer().executable(self.fake.path()))
    }

    pub(crate) fn session(&self, keys: Value) -> Session {
        self.builder().config(config(keys)).build().unwrap()
    }
}

/// A test harness cannot relay hooks, so these sessions have no preset.
pub(crate) fn config(mut keys: Value) -> Config {
    keys["policy"]["preset"] = "none".into();
    Config::from_value(&keys).unwrap()
}

pub(crate) async fn events_of(mut turn: Turn) -> Vec<Event> {
    let mut events = Vec::new();
    while let Some(event) = turn.next_event().await {
        events.push(event);
    }
    let closing = events
        .iter()
        .position(|event| matches!(event, Event::Stop | Event::Exit(_)))
        .unwrap();
    assert!(
        matches!(events[closing..], [Event::Stop, Event::Exit(_)]),
        "{events:?}"
    );
    events
}

pub(crate) async fn run(session: &Session, prompt: &str) -> Vec<Event> {
    events_of(session.turn(prompt).await.unwrap()).await
}

pub(crate) fn codes(events: &[Event], fatal: bool) -> Vec<String> {
    let code = |event: &Event| match event {
        Event::Error(problem) if problem.fatal == fatal => Some(problem.code.to_string()),
        _ => None,
    };
    events.iter().filter_map(code).collect()
}

pub(crate) fn stored(session: &Session) -> Option<String> {
    session.dir().read_id().unwrap().map(|id| id.to_string())
}
