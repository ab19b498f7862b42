//! Sets a gate up.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use junie_process::Control;
use junie_scrub::{KnownSecrets, Scrub};
use tokio::sync::{Mutex, watch};

use crate::approval::question::Approver;
use crate::approval::queue::Questions;
use crate::approval::remembered::Remembered;
use crate::error::Error;
use crate::gate::events::EventQueue;
use crate::gate::handle::Gate;
use crate::gate::redactor::Redactor;
use crate::gate::responder::Responder;
use crate::gate::stop_check::StopCheck;
use crate::gate::tool_calls::{Ready, ToolCalls};
use crate::handler::input::HookContext;
use crate::policy::sources::Policy;
use crate::relay::program::Relay;
use crate::relay::wire::LONGEST_WAIT;

const DEFAULT_APPROVAL_TIMEOUT: Duration = Duration::from_secs(10 * 60);

/// The settings of a [`Gate`].
#[must_use]
pub struct GateBuilder {
    policy: Policy,
    context: HookContext,
    redactor: Redactor,
    control: Control,
    approver: Option<Arc<dyn Approver>>,
    approval_timeout: Duration,
    remembered: Vec<Remembered>,
    max_tool_calls: Option<u64>,
    stop_check: Option<Arc<dyn StopCheck>>,
    folder: Option<PathBuf>,
    ready: Option<Ready>,
}

impl Gate {
    /// A gate for this policy, with nobody to ask, no limit and no checks.
    pub fn builder(policy: Policy, context: HookContext) -> GateBuilder {
        GateBuilder {
            policy,
            context,
            redactor: Redactor::default(),
            control: Control::default(),
            approver: None,
            approval_timeout: DEFAULT_APPROVAL_TIMEOUT,
            remembered: Vec::new(),
            max_tool_calls: None,
            stop_check: None,
            folder: None,
            ready: None,
        }
    }
}

impl GateBuilder {
    /// Keeps these keys from everything but the policy's rules.
    pub fn secrets(mut self, secrets: KnownSecrets) -> Self {
        self.redactor.secrets = secrets;
        self
    }

    /// Sets a scrubber of your own, which runs after the known keys are gone.
    pub fn scrub(mut self, scrub: Arc<dyn Scrub>) -> Self {
        self.redactor.hosts_own = Some(scrub);
        self
    }

    /// Pauses Junie's idle clock during each hook, and all its clocks while a person is asked.
    pub fn control(mut self, control: Control) -> Self {
        self.control = control;
        self
    }

    /// Puts each `ask` to a person.
    pub fn approver(mut self, approver: Arc<dyn Approver>) -> Self {
        self.approver = Some(approver);
        self
    }

    /// Denies a question that has been open this long: 10 minutes unless set, and a week at most.
    ///
    /// A question that has waited twice as long in the queue is denied unasked.
    pub fn approval_timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.approval_timeout = timeout
            .into()
            .unwrap_or(DEFAULT_APPROVAL_TIMEOUT)
            .min(LONGEST_WAIT);
        self
    }

    /// Sets the answers that were given for the session in earlier turns. None lifts a denial.
    pub fn remembered(mut self, answers: Vec<Remembered>) -> Self {
        self.remembered = answers;
        self
    }

    /// Denies the call after this many, with the fatal `junie_tool_limit`.
    ///
    /// Denied calls count, and Junie's closing call does not.
    pub fn max_tool_calls(mut self, limit: impl Into<Option<u64>>) -> Self {
        self.max_tool_calls = limit.into();
        self
    }

    /// Asks `check` at `Stop`, and sends Junie back if it objects.
    pub fn stop_check(mut self, check: Option<Arc<dyn StopCheck>>) -> Self {
        self.stop_check = check;
        self
    }

    /// Keeps the socket in this folder, which the gate replaces and later removes. Choose one in
    /// which Junie cannot write. Without it, or if no socket can be made there, it is a temporary one.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Holds every tool call until `is_ready` is true or its sender has gone, such as while a snapshot
    /// is taken. A call that has waited for `longest` is denied.
    pub fn ready(mut self, is_ready: watch::Receiver<bool>, longest: Duration) -> Self {
        self.ready = Some(Ready {
            is_ready,
            longest: longest.min(LONGEST_WAIT),
        });
        self
    }

    /// Whether the gate would have anything to do. If not, Junie needs no hooks.
    pub fn is_needed(&self) -> bool {
        self.guards_tool_calls() || self.stop_check.is_some() || self.ready.is_some()
    }

    fn guards_tool_calls(&self) -> bool {
        !self.policy.is_empty() || self.max_tool_calls.is_some()
    }

    /// Starts to listen. It must be called inside a tokio runtime.
    ///
    /// # Errors
    ///
    /// Those of [`Policy::check`]; [`Error::Relay`] if the relay's program is missing or cannot be
    /// quoted; [`Error::Endpoint`] if no socket or pipe can be made.
    pub fn open(self, relay: &Relay) -> Result<Gate, Error> {
        self.policy.check(self.context.cwd.as_ref())?;
        let guards_tool_calls = self.guards_tool_calls();
        let policy = Arc::new(self.policy);
        let events = Arc::new(EventQueue::default());
        let questions = Questions {
            approver: self.approver,
            timeout: self.approval_timeout,
            answers: watch::Sender::new(self.remembered),
            open_question: Mutex::new(()),
            control: self.control.clone(),
            events: Arc::clone(&events),
        };
        let tool_calls = ToolCalls {
            policy: Arc::clone(&policy),
            context: self.context.clone(),
            redactor: self.redactor.clone(),
            questions,
            events: Arc::clone(&events),
            limit: self.max_tool_calls,
            count: AtomicU64::new(0),
            ready: self.ready,
            shell_folders: Mutex::default(),
        };
        let responder = Responder {
            policy,
            context: self.context,
            redactor: self.redactor,
            tool_calls,
            guards_tool_calls,
            stop_check: self.stop_check,
            control: self.control,
            events,
            has_been_reached: AtomicBool::new(false),
            is_closing: AtomicBool::new(false),
            denies_all: watch::Sender::new(false),
            undecided: watch::Sender::new(()),
            session_end: OnceLock::new(),
        };
        Gate::listen(responder, relay, self.folder.as_deref())
    }
}

impl fmt::Debug for GateBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("GateBuilder")
            .field("policy", &self.policy)
            .finish_non_exhaustive()
    }
}
