//! The text of the task: the prompt and its attachments.

use std::io::{self, IsTerminal};
use std::path::Path;

use junie_args::Prompt;
use junie_protocol::Mode;
use junie_session::Error;

use crate::cli::RunArgs;
use crate::inputs::Input;

const STDIN: &str = "-";

/// `None` lets Junie ask for its task at the terminal.
pub(super) fn read(args: &RunArgs, mode: Mode) -> Result<Option<String>, Error> {
    let mut prompt = match args.prompt.as_deref() {
        None if mode == Mode::Direct && args.attach.is_empty() => return Ok(None),
        None if io::stdin().is_terminal() || files_from_stdin(args) > 0 => {
            return Err(Error::new(
                junie_codes::PROMPT_EMPTY,
                "there is no prompt; give one, as in `junie-adapter run \"Explain this project\"`",
            ));
        }
        None | Some(STDIN) => part(Input::new("the prompt", Path::new(STDIN)))?,
        Some(prompt) => prompt.to_owned(),
    };
    for file in &args.attach {
        // An attachment must not pass for the prompt, and the sum must fit before more is read.
        Prompt::new(prompt.as_str())?;
        let name = if file == Path::new(STDIN) {
            "stdin".into()
        } else {
            file.to_string_lossy()
        };
        prompt.push_str(&attachment(
            &name,
            &part(Input::new("the attachment", file))?,
        ));
    }
    Ok(Some(prompt))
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

pub(super) fn uses_stdin(args: &RunArgs) -> bool {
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
    files.filter(|file| *file == Path::new(STDIN)).count()
}

fn part(input: Input<'_>) -> Result<String, Error> {
    prose(input).map_err(|error| match error.code() {
        junie_codes::INPUT_TOO_LARGE => junie_args::Error::PromptTooLarge.into(),
        _ => error,
    })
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
