//! Takes one tool call to its final verdict.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use junie_policy::tools;
use junie_scrub::Scrub;
use serde_json::Value;

use crate::approval::{Question, QuestionSource};
use crate::events::{EventQueue, GateEvent, JudgedCall};
use crate::handler::{within, without_panic};
use crate::input::{HookContext, HookEvent};
use crate::native::Kind;
use crate::opinion::Opinion;
use crate::output::{Decision, HookOutput};
use crate::policy::Policy;
use crate::questions::Questions;
use crate::redactor::Redactor;
use crate::remembered::Subject;
use crate::summary;

pub(crate) struct ToolCalls {
    pub(crate) policy: Arc<Policy>,
    pub(crate) context: HookContext,
    pub(crate) redactor: Redactor,
    pub(crate) questions: Questions,
    pub(crate) events: Arc<EventQueue>,
    pub(crate) limit: Option<u64>,
    pub(crate) count: AtomicU64,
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

pub(crate) fn failure(cause: &str) -> HookOutput {
    HookOutput::deny(format!("the policy gate failed: {cause}"))
}

impl ToolCalls {
    /// Counts a call, denied or not. Past the limit, it gives the denial and the turn's failure.
    pub(crate) fn count(&self, label: &Label) -> Option<(HookOutput, GateEvent)> {
        let limit = self.limit.filter(|_| !label.is_closing)?;
        (self.count.fetch_add(1, Ordering::Relaxed) >= limit).then(|| {
            let denial = HookOutput::deny(format!("the turn has used its {limit} tool calls"));
            let fatal = GateEvent::Fatal {
                code: junie_codes::TOOL_LIMIT,
                message: format!(
                    "Junie wanted more than {limit} tool calls; raise `limits.maxToolCalls`, or give it a smaller task"
                ),
            };
            (denial, fatal)
        })
    }

    /// Takes the real call, which only the rules see.
    pub(crate) async fn decide(&self, tool: String, real_input: Value) -> HookOutput {
        let own = without_panic(async { self.policy.own_opinion(&tool, &real_input) });
        let Some(own) = own.await else {
            return failure("the rules panicked");
        };
        // Most calls end here, and a large file need not be scrubbed for nobody.
        if own.denies() || !(self.policy.has_plugins() || self.concerns_person(&own)) {
            return own.output;
        }
        let policy = Arc::clone(&self.policy);
        let call = HookEvent::tool_call(
            self.redactor.scrub(&tool),
            self.redactor.scrub_strings(&real_input),
        );
        let input = self.context.input(call);
        let consulting =
            async move { Ok((policy.consult_plugins(own, &input).await?, input.event)) };
        let (opinion, event) = match within(Kind::PreToolUse.handler_timeout(), consulting).await {
            Ok(both) => both,
            Err(cause) => return failure(&cause),
        };
        if opinion.denies() || !self.concerns_person(&opinion) {
            return opinion.output;
        }
        let subject = Subject::new(&tool, real_input, &opinion.entries);
        self.involve_person(opinion, event, &subject).await
    }

    /// A denial for the session holds even if the policy has since stopped asking.
    fn concerns_person(&self, opinion: &Opinion) -> bool {
        opinion.asks() || self.questions.has_answers()
    }

    async fn involve_person(
        &self,
        opinion: Opinion,
        event: HookEvent,
        subject: &Subject,
    ) -> HookOutput {
        if let Some(earlier) = self.questions.recall(subject) {
            return earlier;
        }
        if let HookEvent::PreToolUse {
            tool_name,
            tool_input,
        } = event
            && opinion.asks()
        {
            let source = opinion.source.unwrap_or(QuestionSource::Handler);
            let reason = self.redactor.short(opinion.reason());
            let entries = opinion.entries.iter();
            let question = Question {
                list_entries: entries.map(|it| self.redactor.short(it)).collect(),
                ..Question::new(tool_name, tool_input, reason, source)
            };
            if let Some(answer) = self.questions.ask(&question, subject).await {
                return answer;
            }
        }
        self.policy.unattended(opinion)
    }

    /// Tells the owner of the verdict, and returns it with a reason that is short and scrubbed.
    pub(crate) fn record(&self, label: &Label, mut output: HookOutput) -> HookOutput {
        output.reason = output.reason.map(|reason| self.redactor.short(&reason));
        let decision = output.tool_decision().unwrap_or(Decision::Allow);
        if !label.is_closing || decision == Decision::Deny {
            self.events.push(GateEvent::Judged(JudgedCall {
                tool: label.tool.clone(),
                summary: label.summary.clone(),
                decision,
                reason: output.reason.clone(),
            }));
        }
        output
    }

    /// Records the verdict, and warns of one that stands in Junie's way.
    pub(crate) fn announce(&self, label: &Label, output: HookOutput) -> HookOutput {
        let output = self.record(label, output);
        let (tool, reason) = (
            &label.tool,
            output.reason.as_deref().unwrap_or("no reason was given"),
        );
        match output.tool_decision() {
            Some(Decision::Deny) => self.events.notify(junie_codes::TOOL_DENIED, format!("denied {tool}: {reason}")),
            Some(Decision::Ask) => self.events.notify(
                junie_codes::TOOL_ASK,
                format!("the policy asks about {tool}: {reason}; headless Junie may run it anyway, unless `policy.onAsk` is `deny`"),
            ),
            Some(Decision::Allow) | None => {}
        }
        output
    }
}
