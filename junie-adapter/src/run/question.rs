//! Asks the person at the terminal about a tool call.

use std::io::{self, IsTerminal, Write};

use console::style;
use junie_hooks::{Answer, Approver, HandlerError, Question, async_trait};
use serde_json::Value;
use tokio::sync::oneshot;

use super::stdin;
use crate::view::say;
use crate::view::status_line::StatusLine;
use crate::view::text::visible;

const CHOICES: &str = "Allow it? [y]es, [n]o, [a]lways this exact call in this session:";

pub(super) struct TerminalApprover(StatusLine);

impl TerminalApprover {
    /// `None` unless a person can both see the question and type the answer.
    pub(super) fn new(status_line: &StatusLine) -> Option<Self> {
        (stdin::is_keyboard() && io::stderr().is_terminal()).then(|| Self(status_line.clone()))
    }
}

#[async_trait]
impl Approver for TerminalApprover {
    async fn approve(&self, question: &Question) -> Result<Answer, HandlerError> {
        let shown = describe(&question.tool_name, &question.tool_input, &question.reason);
        let status_line = self.0.clone();
        let (reply, answer) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            let answer = status_line.hold(|| ask(&shown, || !reply.is_closed()));
            let _ = reply.send(answer);
        });
        Ok(answer.await??)
    }
}

fn ask(shown: &str, is_open: impl Fn() -> bool) -> io::Result<Answer> {
    stdin::discard_typed_input()?;
    say(shown);
    loop {
        write!(io::stderr(), "{} ", style(CHOICES).bold().for_stderr())?;
        let Some(line) = stdin::typed_line(&is_open)? else {
            say("");
            return Ok(Answer::DenyOnce);
        };
        match line.trim().to_lowercase().as_str() {
            "y" | "yes" => return Ok(Answer::AllowOnce),
            "n" | "no" => return Ok(Answer::DenyOnce),
            "a" | "always" => return Ok(Answer::AllowForSession),
            _ => {}
        }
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
    #[test]
    fn a_question_hides_nothing_of_the_call() {
        let input =
            serde_json::json!({"command": "ls\r\u{1b}[2K\u{202e}é\nrm -r 'x'", "timeout": 5});
        let shown = super::describe("Bash", &input, "it deletes");
        insta::assert_snapshot!(console::strip_ansi_codes(&shown));
    }
}
