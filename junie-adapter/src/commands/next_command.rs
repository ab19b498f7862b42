//! The command that continues a session.

use std::borrow::Cow;

use junie_env::SessionName;
use junie_hooks::Shell;

use crate::cli::RunArgs;

/// Flags last for one turn, so it repeats them all. Without `plan`, the next turn could write.
pub(super) fn next_command(args: &RunArgs, name: &SessionName) -> String {
    let name = Some(name.to_string());
    let permission_mode = Some(args.permission_mode.clone()).filter(|mode| mode != "default");
    let words = [
        ("session", &name),
        ("permission-mode", &permission_mode),
        ("provider", &args.provider),
        ("model", &args.model),
        ("effort", &args.effort),
        ("timeout", &args.timeout),
    ];
    let paths = [
        ("project", args.place.project.as_slice()),
        ("state-dir", args.place.state_dir.as_slice()),
        ("config", args.setup.config.as_slice()),
        ("junie", args.setup.junie.as_slice()),
        ("system-prompt-file", args.system_prompt_file.as_slice()),
        ("mcp-config", args.mcp_config.as_slice()),
        ("skill", &args.skill),
        ("agent", &args.agent),
    ];

    let mut command = vec!["junie-adapter run".to_owned()];
    for (name, word) in words {
        command.extend(word.iter().map(|word| flag(name, word)));
    }
    for (name, paths) in paths {
        command.extend(paths.iter().map(|path| flag(name, &path.to_string_lossy())));
    }
    command.push("\"…\"".to_owned());
    if !args.extra_options.is_empty() {
        command.push("--".to_owned());
        command.extend(
            args.extra_options
                .iter()
                .map(|option| shell_word(option).into_owned()),
        );
    }
    command.join(" ")
}

fn flag(name: &str, value: &str) -> String {
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("--{name}{separator}{}", shell_word(value))
}

fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "_-./:=".contains(character);
    if !text.is_empty() && !text.starts_with('=') && text.chars().all(is_plain) {
        return text.into();
    }
    let quoted = Shell::CURRENT
        .join(&[text])
        .unwrap_or_else(|_| "…".to_owned());
    quoted.trim_start_matches('@').to_owned().into()
}
