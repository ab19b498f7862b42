//! A host with its own policy and its own store of session ids.
//!
//! It runs against `fake-junie`: `cargo run -p junie-session --example embed`.

use std::collections::HashMap;

use junie_session::env::{EnvSource, ProcessEnv, SessionDir, SessionName};
use junie_session::hooks::{HandlerError, HookEvent, HookHandler, HookInput, HookOutput};
use junie_session::protocol::{ConfirmedId, NativeId};
use junie_session::{Config, Event, Outcome, Session, SessionStore, StoreError, async_trait};
use tokio::sync::Mutex;

struct NoShell;

#[async_trait]
impl HookHandler for NoShell {
    async fn handle(&self, input: &HookInput) -> Result<HookOutput, HandlerError> {
        Ok(match &input.event {
            HookEvent::PreToolUse { tool_name, .. } if tool_name == "Bash" => {
                HookOutput::deny("this host has no shell")
            }
            _ => HookOutput::default(),
        })
    }
}

#[derive(Default)]
struct MemoryStore(Mutex<HashMap<SessionName, NativeId>>);

#[async_trait]
impl SessionStore for MemoryStore {
    async fn load(&self, session: &SessionDir) -> Result<Option<NativeId>, StoreError> {
        Ok(self.0.lock().await.get(session.name()).cloned())
    }

    async fn commit(&self, session: &SessionDir, id: &ConfirmedId) -> Result<(), StoreError> {
        self.0
            .lock()
            .await
            .insert(session.name().clone(), id.native().clone());
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Junie starts this same program for each hook, and so does the masking after a kill.
    junie_session::helpers_if_invoked();
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(converse())
}

async fn converse() -> Result<(), Box<dyn std::error::Error>> {
    // A real host leaves out `env` and `cli`, and gets its own keys and the managed Junie.
    let home = tempfile::tempdir()?;
    let project = home.path().join("project");
    std::fs::create_dir(&project)?;
    let fake = junie_fixtures::FakeJunie::install(home.path().join("bin"));
    let mut vars = ProcessEnv.vars();
    vars.set("HOME", home.path().to_string_lossy());
    vars.set("JUNIE_API_KEY", "perm-FAKE-example");

    let session = Session::builder(project)
        .env(vars)
        .cli(Config::default().installer().executable(fake.path()))
        .hook_handler(NoShell)
        .store(MemoryStore::default())
        .build()?;

    for prompt in [
        "Remember the word teal, and run the command `date`",
        "What word?",
    ] {
        let mut turn = session.turn(prompt).await?;
        while let Some(event) = turn.next_event().await {
            if let Event::Error(problem) = event {
                println!("{}: {}", problem.code, problem.message);
            }
        }
        match turn.outcome().await {
            Outcome::Completed(done) => println!("Junie: {}", done.answer),
            other => return Err(format!("{other:?}").into()),
        }
    }
    Ok(())
}
