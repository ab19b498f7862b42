//! Takes one tool call to its final verdict.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use junie_policy::{Decision, Discard, Ruling, ShellFolders, Source, Verdict, tools};
use junie_scrub::Scrub;
use serde_json::Value;
use tokio::sync::{Mutex, watch};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::approval::question::Question;
use crate::approval::queue::Questions;
use crate::approval::remembered::{Filed, Subject};
use crate::gate::events::{EventQueue, GateEvent, JudgedCall};
use crate::gate::redactor::Redactor;
use crate::gate::summary;
use crate::handler::contract::{within, without_panic};
use crate::handler::input::{HookContext, HookEvent};
use crate::native::events::Kind;
use crate::policy::sources::Policy;

/// How long the files behind a discard may take to look at, and as long again to save.
const OWN_WORK_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct ToolCalls {
    pub(crate) policy: Arc<Policy>,
    pub(crate) context: HookContext,
    pub(crate) redactor: Redactor,
    pub(crate) questions: Questions,
    pub(crate) events: Arc<EventQueue>,
    pub(crate) limit: Option<u64>,
    pub(crate) count: AtomicU64,
    pub(crate) ready: Option<Ready>,
    pub(crate) shell_folders: Mutex<ShellFolders>,
}

/// What every tool call waits for first.
pub(crate) struct Ready {
    pub(crate) is_ready: watch::Receiver<bool>,
    pub(crate) longest: Duration,
}

/// What is told of a call afterwards.
pub(crate) struct Label {
    tool: String,
    summary: String,
    pub(crate) is_closing: bool,
}

impl Label {
    pub(crate) fn new(tool: &str, input: &Value, redactor: &Redactor) -> Self {
        Self {
            tool: summary::one_line(&redactor.scrub(tool)),
            summary: summary::one_line(&redactor.scrub(summary::telling_text(input))),
            is_closing: tools::is_closing(tool),
        }
    }

    /// For a payload that could not be read.
    pub(crate) fn unknown() -> Self {
        Self {
            tool: "a tool".to_owned(),
            summary: String::new(),
            is_closing: false,
        }
    }
}

pub(crate) fn failure(cause: &str) -> Ruling {
    Ruling::new(
        Decision::Deny,
        format!("the policy gate failed: {cause}"),
        Source::Gate,
    )
}

impl ToolCalls {
    /// How much longer than its handlers a verdict may take.
    pub(crate) fn extra_time(&self) -> Option<Duration> {
        let waits = [
            self.ready.as_ref().map(|ready| ready.longest),
            self.policy.own_work.as_ref().map(|_| OWN_WORK_TIMEOUT * 2),
            self.questions.longest_wait(),
        ];
        waits.into_iter().flatten().reduce(|sum, wait| sum + wait)
    }

    /// Counts a call, denied or not. Past the limit, it gives the denial and the turn's failure.
    pub(crate) fn count(&self, label: &Label) -> Option<(Ruling, GateEvent)> {
        let limit = self.limit.filter(|_| !label.is_closing)?;
        (self.count.fetch_add(1, Ordering::Relaxed) >= limit).then(|| {
            let reason = format!("the turn has used its {limit} tool calls");
            let fatal = GateEvent::Fatal {
                code: junie_codes::TOOL_LIMIT,
                message: format!(
                    "Junie wanted more than {limit} tool calls; raise `limits.maxToolCalls`, or give it a smaller task"
                ),
            };
            (Ruling::new(Decision::Deny, reason, Source::Limit), fatal)
        })
    }

    /// Takes the real call, which only the rules see. The error is why the gate has no verdict.
    pub(crate) async fn decide(&self, tool: &str, input: Value) -> Result<Option<Ruling>, String> {
        if let Some(denial) = self.policy.denial_by_name(tool) {
            return Ok(Some(denial));
        }
        if let Some(Ready { is_ready, longest }) = &self.ready {
            let mut is_ready = is_ready.clone();
            let waited = timeout(*longest, is_ready.wait_for(|ready| *ready))
                .await
                .is_ok();
            waited
                .then_some(())
                .ok_or("the adapter is still preparing the turn; try again")?;
        }
        let input = Arc::new(input);
        let mut verdict = self.judge(tool, &input).await?;
        let discards = std::mem::take(&mut verdict.discards);
        let mut ruling = self.consult_others(verdict, tool, &input).await?;
        if ruling
            .as_ref()
            .is_some_and(|it| it.decision == Decision::Deny)
        {
            return Ok(ruling);
        }
        if let Some(ruling) = &mut ruling {
            for sentence in self.save(discards).await? {
                ruling.reason.extend([". ", &sentence]);
            }
        }
        self.policy
            .judge
            .follow(&mut *self.shell_folders.lock().await, tool, &input);
        Ok(ruling)
    }

    /// The files are looked at only if the call would otherwise be asked about.
    async fn judge(&self, tool: &str, input: &Arc<Value>) -> Result<Verdict, String> {
        let folders = {
            let mut folders = self.shell_folders.lock().await;
            folders.forget_missing(Path::is_dir);
            folders.clone()
        };
        let judging = without_panic(async { self.policy.judge.judge_in(&folders, tool, input) });
        let verdict = judging.await.ok_or("the rules panicked")?;
        if self.policy.own_work.is_none() || verdict.decision() != Some(Decision::Ask) {
            return Ok(verdict);
        }
        let judge = self
            .policy
            .judge
            .clone()
            .own_work(self.policy.own_work.clone());
        let (tool, input) = (tool.to_owned(), Arc::clone(input));
        let informed = spawn_blocking(move || judge.judge_in(&folders, &tool, &input));
        let informed = timeout(OWN_WORK_TIMEOUT, informed).await;
        Ok(informed.ok().and_then(Result::ok).unwrap_or(verdict))
    }

    /// Gives a sentence for each copy, on how to get it back.
    async fn save(&self, discards: Vec<Discard>) -> Result<Vec<String>, String> {
        let Some(facts) = self
            .policy
            .own_work
            .clone()
            .filter(|_| !discards.is_empty())
        else {
            return Ok(Vec::new());
        };
        let saving = spawn_blocking(move || discards.iter().map(|it| facts.save(it)).collect());
        let saved: Option<Result<_, String>> = timeout(OWN_WORK_TIMEOUT, saving)
            .await
            .ok()
            .and_then(Result::ok);
        let saved = saved.unwrap_or_else(|| Err("it took too long".to_owned()));
        saved.map_err(|cause| format!("no copy could be saved of what this discards: {cause}"))
    }

    /// Asks the plugins, and then a person.
    async fn consult_others(
        &self,
        verdict: Verdict,
        tool: &str,
        real_input: &Value,
    ) -> Result<Option<Ruling>, String> {
        // Most calls end here, and a large file need not be scrubbed for nobody.
        let is_denied = verdict.decision() == Some(Decision::Deny);
        if is_denied || !(self.policy.has_plugins() || self.concerns_person(&verdict)) {
            return Ok(verdict.ruling);
        }
        let policy = Arc::clone(&self.policy);
        let call = HookEvent::tool_call(
            self.redactor.scrub(tool),
            self.redactor.scrub_strings(real_input),
        );
        let input = self.context.input(call);
        let consulting =
            async move { Ok((policy.consult_plugins(verdict, &input).await?, input.event)) };
        let (verdict, event) = within(Kind::PreToolUse.handler_timeout(), consulting).await?;
        if !self.concerns_person(&verdict) {
            return Ok(verdict.ruling);
        }
        let subject = Subject::new(tool, real_input.clone(), &verdict);
        let mut answer = self.questions.recall(&subject);
        if answer.is_none()
            && let Some(question) = self.question(event, &verdict, &subject)
        {
            answer = self.questions.ask(&question, &subject).await;
        }
        Ok(answer.or_else(|| Some(self.policy.unattended(verdict.ruling?))))
    }

    /// A denial for the session holds even if the policy has since stopped asking.
    fn concerns_person(&self, verdict: &Verdict) -> bool {
        match verdict.decision() {
            Some(Decision::Deny) => false,
            Some(Decision::Ask) => true,
            Some(Decision::Allow) | None => self.questions.has_answers(),
        }
    }

    fn question(&self, event: HookEvent, verdict: &Verdict, subject: &Subject) -> Option<Question> {
        let ruling = verdict
            .ruling
            .as_ref()
            .filter(|it| it.decision == Decision::Ask)?;
        let HookEvent::PreToolUse {
            tool_name,
            tool_input,
        } = event
        else {
            return None;
        };
        let texts = |filed: &Filed| -> Vec<String> {
            filed
                .iter()
                .map(|(text, _)| self.redactor.short(text))
                .collect()
        };
        Some(Question {
            subject_key: tools::subject_key(&tool_name),
            tool_name,
            tool_input,
            reason: self.redactor.short(&ruling.reason),
            source: (&ruling.source).into(),
            list_entries: texts(&subject.entries),
            kind: Some(texts(&subject.kinds).join(", ")).filter(|kind| !kind.is_empty()),
        })
    }

    /// Tells the owner of the verdict, and returns it with a reason that is short and scrubbed.
    pub(crate) fn record(&self, label: &Label, mut ruling: Option<Ruling>) -> Option<Ruling> {
        if let Some(ruling) = &mut ruling {
            ruling.reason = self.redactor.short(&ruling.reason);
        }
        let decision = ruling.as_ref().map_or(Decision::Allow, |it| it.decision);
        if !label.is_closing || decision == Decision::Deny {
            let remedy = ruling.as_ref().and_then(|it| it.remedy.as_ref());
            self.events.push(GateEvent::Judged(JudgedCall {
                tool: label.tool.clone(),
                summary: label.summary.clone(),
                decision,
                reason: ruling.as_ref().map(|it| it.reason.clone()),
                remedy: remedy.map(|remedy| self.redactor.short(remedy)),
            }));
        }
        ruling
    }

    /// Records the verdict, and warns of one that stands in Junie's way.
    pub(crate) fn announce(&self, label: &Label, ruling: Option<Ruling>) -> Option<Ruling> {
        let ruling = self.record(label, ruling)?;
        let (tool, reason) = (&label.tool, &ruling.reason);
        let call = match label.summary.as_str() {
            "" => String::new(),
            summary => format!("\n`{summary}`"),
        };
        match ruling.decision {
            Decision::Deny => self.events.notify(junie_codes::TOOL_DENIED, format!("denied {tool}: {reason}{call}")),
            Decision::Ask => self.events.notify(
                junie_codes::TOOL_ASK,
                format!("the policy asks about {tool}: {reason}; `policy.onAsk` is `pass`, so headless Junie may run it anyway{call}"),
            ),
            Decision::Allow => {}
        }
        Some(ruling)
    }
}
