//! The host, as the session sees it: a source of variables, a store and a hook handler.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use junie_env::{EnvSource, Platform, ProcessEnv, SessionDir, Vars};
use junie_hooks::{HandlerError, HookHandler, HookInput, HookOutput};
use junie_protocol::{ConfirmedId, NativeId};
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::{Error, SessionStore, StoreError, async_trait};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::wire::{Call, Complaint, Reply, Response, SessionEntry};

/// For variables and the store. Each hook has its own deadline.
const PATIENCE: Duration = Duration::from_secs(30);
const GONE: &str = "the host has gone";

#[derive(Clone)]
pub(super) struct Host {
    /// Weak, so that a turn that lingers cannot keep the output open.
    output: mpsc::WeakSender<Response>,
    state: Arc<Mutex<State>>,
}

struct State {
    next_id: u64,
    /// `None` once the host can no longer reply.
    waiting: Option<HashMap<u64, oneshot::Sender<Reply>>>,
    vars: Vars,
    /// Every key that the host has given.
    secrets: KnownSecrets,
}

impl Host {
    pub(super) fn new(output: &mpsc::Sender<Response>) -> Self {
        let vars = ProcessEnv.vars();
        let state = State {
            next_id: 1,
            waiting: Some(HashMap::new()),
            secrets: vars.secrets(),
            vars,
        };
        Self {
            output: output.downgrade(),
            state: Arc::new(Mutex::new(state)),
        }
    }

    /// False if the host cannot be written to.
    pub(super) async fn send(&self, response: Response) -> bool {
        match self.output.upgrade() {
            Some(output) => output.send(response).await.is_ok(),
            None => false,
        }
    }

    pub(super) fn secrets(&self) -> KnownSecrets {
        self.state().secrets.clone()
    }

    pub(super) fn complaint(&self, code: &'static str, message: &str) -> Complaint {
        Complaint {
            code,
            message: self.secrets().scrub(message).into_owned(),
        }
    }

    /// False if no call had this id. A reply that is merely late is dropped.
    pub(super) fn take_reply(&self, reply: Reply) -> bool {
        let mut state = self.state();
        let was_asked = (1..state.next_id).contains(&reply.id);
        if let Some(caller) = state
            .waiting
            .as_mut()
            .and_then(|waiting| waiting.remove(&reply.id))
        {
            let _ = caller.send(reply);
        }
        was_asked
    }

    /// Fails every call, now and later.
    pub(super) fn hang_up(&self) {
        self.state().waiting = None;
    }

    pub(super) async fn refresh_vars(&self) -> Result<(), Error> {
        let failure = |cause: &str| {
            Error::new(
                "junie_serve_env_failed",
                format!("the host gave no environment: {cause}; check its `env` call"),
            )
        };
        let result = self
            .call_patiently(Call::Env)
            .await
            .map_err(|cause| failure(&cause))?;
        let Value::Object(entries) = result else {
            return Err(failure("the result is not an object"));
        };
        let texts = entries.into_iter().filter_map(|(name, value)| match value {
            Value::String(text) => Some((name, text)),
            _ => None,
        });
        let mut state = self.state();
        state.vars = Vars::new(Platform::CURRENT, texts);
        state.secrets = state.secrets.union(&state.vars.secrets());
        Ok(())
    }

    async fn call(&self, call: Call) -> Result<Value, String> {
        let (caller, reply) = oneshot::channel();
        let id = {
            let mut state = self.state();
            let id = state.next_id;
            let waiting = state.waiting.as_mut().ok_or(GONE)?;
            waiting.retain(|_, earlier| !earlier.is_closed());
            waiting.insert(id, caller);
            state.next_id += 1;
            id
        };
        if !self.send(Response::Call { id, call }).await {
            return Err(GONE.to_owned());
        }
        let reply = reply.await.map_err(|_| GONE)?;
        reply.error.map_or(Ok(reply.result), Err)
    }

    async fn call_patiently(&self, call: Call) -> Result<Value, String> {
        let late = |_| format!("no reply came in {} s", PATIENCE.as_secs());
        tokio::time::timeout(PATIENCE, self.call(call))
            .await
            .map_err(late)?
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl EnvSource for Host {
    fn vars(&self) -> Vars {
        self.state().vars.clone()
    }
}

#[async_trait]
impl SessionStore for Host {
    async fn load(&self, _: &SessionDir) -> Result<Option<NativeId>, StoreError> {
        let entry = self.call_patiently(Call::LoadSession).await?;
        Ok(entry["junieSessionId"]
            .as_str()
            .and_then(|id| id.parse().ok()))
    }

    async fn commit(&self, session: &SessionDir, id: &ConfirmedId) -> Result<(), StoreError> {
        let entry = SessionEntry {
            junie_session_id: id.native().to_string(),
            title: format!("OneWorks:{}", session.name()),
        };
        self.call_patiently(Call::SaveSession { entry }).await?;
        Ok(())
    }
}

#[async_trait]
impl HookHandler for Host {
    async fn handle(&self, input: &HookInput) -> Result<HookOutput, HandlerError> {
        let output = self
            .call(Call::Hook {
                input: input.clone(),
            })
            .await?;
        Ok(HookOutput::from_json(&output)?)
    }
}
