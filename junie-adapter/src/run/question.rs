//! Asks the person at the terminal about a tool call.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use console::style;
use junie_hooks::{Answer, Approver, HandlerError, Question, async_trait};
use serde_json::Value;
use tokio::sync::oneshot;

use super::keyboard::Keyboard;
use crate::view::say;
use crate::view::status_line::StatusLine;
use crate::view::text::visible;

pub(super) struct TerminalApprover {
    status_line: StatusLine,
    keyboard: Arc<Keyboard>,
}

impl TerminalApprover {
    /// `None` unless a person can both see the question and type the answer.
    pub(super) fn new(status_line: &StatusLine) -> Option<Self> {
        let keyboard = io::stderr().is_terminal().then(Keyboard::open)??;
        Some(Self {
            status_line: status_line.clone(),
            keyboard: Arc::new(keyboard),
        })
    }
}

#[async_trait]
impl Approver for TerminalApprover {
    async fn approve(&self, question: &Question) -> Result<Answer, HandlerError> {
        let (status_line, keyboard) = (self.status_line.clone(), Arc::clone(&self.keyboard));
        let question = question.clone();
        let (reply, answer) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            let answer = status_line.hold(|| ask(&keyboard, &question, || !reply.is_closed()));
            let _ = reply.send(answer);
        });
        Ok(answer.await??)
    }
}

fn ask(keyboard: &Keyboard, question: &Question, is_open: impl Fn() -> bool) -> io::Result<Answer> {
    keyboard.discard_typed_input()?;
    say(&describe(
        &question.tool_name,
        &question.tool_input,
        &question.reason,
    ));
    let choices = choices(question.kind.as_deref());
    loop {
        write!(io::stderr(), "{} ", style(&choices).bold().for_stderr())?;
        let Some(line) = keyboard.typed_line(&is_open)? else {
            say("");
            return Ok(Answer::DenyOnce);
        };
        if let Some(answer) = read_answer(&line, question.kind.is_some()) {
            return Ok(answer);
        }
    }
}

fn choices(kind: Option<&str>) -> String {
    let kind =
        kind.map(|kind| format!(", or this [k]ind (`{}`)", visible(kind).replace('\n', " ")));
    format!(
        "Allow it? [y]es, [n]o (and why), or for this session [a]lways this exact call{}:",
        kind.unwrap_or_default()
    )
}

/// Only a "no" may have more words, so that "y but not main" allows nothing.
fn read_answer(line: &str, has_kind: bool) -> Option<Answer> {
    let line = line.trim();
    let (word, rest) = line.split_once([' ', '\t', ',', ':']).unwrap_or((line, ""));
    match (word.to_lowercase().as_str(), rest.trim()) {
        ("y" | "yes", "") => Some(Answer::AllowOnce),
        ("a" | "always", "") => Some(Answer::AllowForSession),
        ("k" | "kind", "") if has_kind => Some(Answer::AllowKind),
        ("n" | "no", "") => Some(Answer::DenyOnce),
        ("n" | "no", reason) => Some(Answer::DenyWithReason {
            reason: reason.to_owned(),
            for_session: false,
        }),
        _ => None,
    }
}

/// The whole call, and then the reason, which a long call would otherwise push off the screen.
fn describe(tool: &str, input: &Value, reason: &str) -> String {
    let plain = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let fields: Vec<String> = match input {
        Value::Object(fields) => fields
            .iter()
            .map(|(name, value)| format!("{name}: {}", plain(value)))
            .collect(),
        other => vec![plain(other)],
    };
    // Each line has a bar before it, so that none can pose as the adapter's own.
    let quoted = |text: &str| visible(text).replace('\n', "\n       │   ");
    let mut lines = vec![format!(
        "     {} Junie wants to use {}",
        style("?").yellow().bold().for_stderr(),
        style(quoted(tool)).bold().for_stderr()
    )];
    lines.extend(
        fields
            .iter()
            .map(|field| format!("       │ {}", quoted(field))),
    );
    lines.push(format!(
        "       {}",
        style(quoted(reason)).yellow().for_stderr()
    ));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use junie_hooks::Answer;

    use super::read_answer;

    #[test]
    fn only_a_no_takes_more_words_and_only_a_kind_takes_k() {
        let reason = "Use a branch".to_owned();
        assert_eq!(
            read_answer("No, Use a branch\n", false),
            Some(Answer::DenyWithReason {
                reason,
                for_session: false
            })
        );
        assert_eq!(read_answer("K\n", true), Some(Answer::AllowKind));
        for line in ["k", "y but not main", "a typo", "never", ""] {
            assert_eq!(read_answer(line, false), None, "{line}");
        }
    }

    #[test]
    fn a_question_hides_nothing_of_the_call() {
        let input =
            serde_json::json!({"command": "ls\r\u{1b}[2K\u{202e}é\nrm -r 'x'", "timeout": 5});
        let shown = super::describe("Bash", &input, "it deletes");
        insta::assert_snapshot!(console::strip_ansi_codes(&shown));
    }
}
