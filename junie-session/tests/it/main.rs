//! The lifecycle against `fake-junie`. Every key here is made up.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod config;
#[cfg(unix)]
mod lifecycle;
#[cfg(unix)]
mod stopping;

use junie_fixtures::{FakeJunie, Script};
use junie_session::env::{Platform, Vars};
use junie_session::{Config, Event, Session, SessionBuilder, Turn};
use serde_json::Value;
use tempfile::TempDir;

const KEY: &str = "perm-FAKE-0123456789";

struct World {
    dir: TempDir,
    fake: FakeJunie,
}

impl World {
    fn new(script: Script) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let fake = FakeJunie::install(dir.path().join("bin"));
        fake.script(&script);
        Self { dir, fake }
    }

    fn vars(&self, key: &str) -> Vars {
        Vars::new(
            Platform::CURRENT,
            [
                ("HOME", self.dir.path().to_str().unwrap()),
                ("PATH", "/usr/bin:/bin"),
                ("JUNIE_API_KEY", key),
            ],
        )
    }

    fn builder(&self) -> SessionBuilder {
        Session::builder(self.dir.path())
            .name("s".parse().unwrap())
            .state_dir(self.dir.path().join("my state"))
            .env(self.vars(KEY))
            .cli(Config::default().installer().executable(self.fake.path()))
    }

    fn session(&self, config: Value) -> Session {
        self.builder()
            .config(Config::from_value(&config).unwrap())
            .build()
            .unwrap()
    }
}

async fn events_of(mut turn: Turn) -> Vec<Event> {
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

async fn run(session: &Session, prompt: &str) -> Vec<Event> {
    events_of(session.turn(prompt).await.unwrap()).await
}

fn codes(events: &[Event], fatal: bool) -> Vec<&'static str> {
    let code = |event: &Event| match event {
        Event::Error(problem) if problem.fatal == fatal => Some(problem.code),
        _ => None,
    };
    events.iter().filter_map(code).collect()
}

fn stored(session: &Session) -> Option<String> {
    session.dir().read_id().unwrap().map(|id| id.to_string())
}
