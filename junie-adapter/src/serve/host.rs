//! The host, as the session sees it: a source of variables, a store, a hook handler and
//! somebody to ask.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use junie_env::{Platform, SessionDir, Vars};
use junie_hooks::{Answer, Approver, HandlerError, HookHandler, HookInput, HookOutput, Question};
use junie_protocol::{ConfirmedId, NativeId};
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::{AsyncEnvSource, Error, SessionStore, StoreError, async_trait};
use junie_store::SessionEntry;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::wire::{Approval, Call, Complaint, Reply, Response};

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
    /// Every key that the host has given.
    secrets: KnownSecrets,
}

impl Host {
    pub(super) fn new(output: &mpsc::Sender<Response>, secrets: KnownSecrets) -> Self {
        let state = State {
            next_id: 1,
            waiting: Some(HashMap::new()),
            secrets,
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

    /// Gives the line back if the output has no room for it now.
    pub(super) fn try_send(&self, response: Response) -> Option<Response> {
        match self.output.upgrade()?.try_send(response) {
            Err(mpsc::error::TrySendError::Full(response)) => Some(response),
            _ => None,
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
        let is_question = matches!(call, Call::Approve(_));
        if !self.send(Response::Call { id, call }).await {
            return Err(GONE.to_owned());
        }
        let _open = is_question.then(|| OpenQuestion { host: self, id });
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

/// Withdraws a question that is dropped unanswered, so that the host can take it off the screen.
struct OpenQuestion<'a> {
    host: &'a Host,
    id: u64,
}

impl Drop for OpenQuestion<'_> {
    fn drop(&mut self) {
        let unanswered = self
            .host
            .state()
            .waiting
            .as_mut()
            .and_then(|waiting| waiting.remove(&self.id));
        if unanswered.is_some()
            && let Some(unsent) = self.host.try_send(Response::Withdrawn { id: self.id })
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            let host = self.host.clone();
            runtime.spawn(async move { host.send(unsent).await });
        }
    }
}

#[async_trait]
impl AsyncEnvSource for Host {
    async fn vars(&self) -> Result<Vars, Error> {
        let failure = |cause: &str| {
            let message = format!("the host gave no environment: {cause}; check its `env` call");
            Error::new(junie_codes::SERVE_ENV_FAILED, message)
        };
        let result = self.call_patiently(Call::Env).await;
        let Value::Object(entries) = result.map_err(|cause| failure(&cause))? else {
            return Err(failure("the result is not an object"));
        };
        let texts = entries.into_iter().filter_map(|(name, value)| match value {
            Value::String(text) => Some((name, text)),
            _ => None,
        });
        let vars = Vars::new(Platform::CURRENT, texts);
        let mut state = self.state();
        state.secrets = state.secrets.union(&vars.turn_secrets());
        Ok(vars)
    }
}

#[async_trait]
impl SessionStore for Host {
    async fn load(&self, _: &SessionDir) -> Result<Option<NativeId>, StoreError> {
        let entry = self.call_patiently(Call::LoadSession).await?;
        Ok(SessionEntry::id_in(&entry))
    }

    async fn commit(&self, session: &SessionDir, id: &ConfirmedId) -> Result<(), StoreError> {
        let entry = SessionEntry::new(session.name(), id);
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

#[async_trait]
impl Approver for Host {
    async fn approve(&self, question: &Question) -> Result<Answer, HandlerError> {
        let result = self.call(Call::Approve(question.clone())).await?;
        let approval = Approval::read(result)
            .ok_or(r#"the host's answer is not {"decision": "allow"} or {"decision": "deny"}"#)?;
        Ok(approval.into())
    }
}
