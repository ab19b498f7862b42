//! The text of the task: the prompt and its attachments.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use junie_args::Prompt;
use junie_protocol::Mode;
use junie_session::Error;

use super::stdin::{self, Offer};
use crate::cli::RunArgs;
use crate::inputs::Input;
use crate::view::say;

const STDIN: &str = "-";
const STDIN_NAMES: [&str; 3] = [STDIN, "/dev/stdin", "/dev/fd/0"];

/// What Junie is asked.
pub(super) struct Task {
    /// `None` lets Junie ask for its task at the terminal.
    pub(super) text: Option<String>,
    /// Whether stdin is a pipe that was silent, on which data may yet arrive too late.
    pub(super) is_stdin_silent: bool,
}

pub(super) fn read(args: &RunArgs, mode: Mode) -> Result<Task, Error> {
    let mut prompt = match args.prompt.as_deref() {
        None if mode == Mode::Direct && args.attach.is_empty() => {
            return Ok(Task {
                text: None,
                is_stdin_silent: false,
            });
        }
        None if io::stdin().is_terminal() || files_from_stdin(args) > 0 => {
            return Err(Error::new(
                junie_codes::PROMPT_EMPTY,
                "there is no prompt; give one, as in `junie-adapter run \"Explain this project\"`",
            ));
        }
        None | Some(STDIN) => {
            prose(Input::new("the prompt", Path::new(STDIN))).map_err(as_prompt_error)?
        }
        Some(prompt) => prompt.to_owned(),
    };
    // An attachment must not pass for the prompt, and the sum must fit before more is read.
    for file in &args.attach {
        Prompt::new(prompt.as_str())?;
        let input = Input::new("the attachment", file);
        let empty = || input.empty("check the command that made it");
        prompt += &read_attachment(input)?.ok_or_else(empty)?;
    }
    // In direct mode, stdin is Junie's own.
    let offer = match mode == Mode::Direct || uses_stdin(args) {
        true => Offer::Nothing,
        false => stdin::offer(),
    };
    let note = |line| {
        if !args.quiet {
            say(line);
        }
    };
    match offer {
        Offer::Data => {
            Prompt::new(prompt.as_str())?;
            note("Attaching stdin to the prompt.");
            let input = Input::new("the attachment", Path::new(STDIN));
            prompt.extend(read_attachment(input)?);
        }
        Offer::Silent => note(
            "Nothing has arrived on stdin, so the turn starts without it. `--attach -` waits for it.",
        ),
        Offer::Nothing => {}
    }
    Ok(Task {
        text: Some(prompt),
        is_stdin_silent: offer == Offer::Silent,
    })
}

/// The text to add to the prompt, or `None` if the input is blank.
fn read_attachment(input: Input<'_>) -> Result<Option<String>, Error> {
    let text = input
        .lossy_text(Prompt::MAX_BYTES)
        .map_err(as_prompt_error)?;
    let text = text.replace("\r\n", "\n");
    Ok((!text.trim().is_empty()).then(|| attachment(&input.name(), &text)))
}

/// Stdin can be read only once.
pub(super) fn check_stdin(args: &RunArgs) -> Result<(), Error> {
    if files_from_stdin(args) + usize::from(args.prompt.as_deref() == Some(STDIN)) > 1 {
        return Err(Error::new(
            junie_codes::USAGE,
            "`-` is given twice, but stdin can be read only once; put one of them in a file",
        ));
    }
    Ok(())
}

fn uses_stdin(args: &RunArgs) -> bool {
    args.prompt.as_deref().is_none_or(|prompt| prompt == STDIN) || files_from_stdin(args) > 0
}

pub(super) fn prose(input: Input<'_>) -> Result<String, Error> {
    Ok(input.text(Prompt::MAX_BYTES)?.replace("\r\n", "\n"))
}

fn files_from_stdin(args: &RunArgs) -> usize {
    let files = args.attach.iter().chain(&args.mcp_config);
    let files = files
        .chain(&args.system_prompt_file)
        .chain(&args.setup.config);
    let is_stdin = |file: &&PathBuf| STDIN_NAMES.iter().any(|name| *file == Path::new(name));
    files.filter(is_stdin).count()
}

fn as_prompt_error(error: Error) -> Error {
    match error.code() {
        junie_codes::INPUT_TOO_LARGE => junie_args::Error::PromptTooLarge.into(),
        _ => error,
    }
}

/// The fence is longer than any in the text, so the text cannot end it.
fn attachment(name: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    let text = text.strip_suffix('\n').unwrap_or(text);
    format!("\n\nAttached: {name}\n{fence}\n{text}\n{fence}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_attachment_cannot_close_its_fence() {
        assert_eq!(
            super::attachment("a.md", "x\n```\ny\n"),
            "\n\nAttached: a.md\n````\nx\n```\ny\n````"
        );
    }
}
