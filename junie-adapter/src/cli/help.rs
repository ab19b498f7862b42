//! How `--help` is laid out.

use clap::Command;

/// The examples stand before the usage, where a newcomer looks first.
pub(super) const TEMPLATE: &str = "\
{about}

Examples:
  junie-adapter run \"Fix the failing test\"
  junie-adapter run --resume \"Now add a test for it\"
  git diff | junie-adapter run --sandbox read-only \"Review this change\"

{usage-heading} {usage}

{all-args}{after-help}";

/// The flags of `run` under their headings. A flag that is not here is listed under "Options".
#[rustfmt::skip]
const GROUPS: &[(&str, &[&str])] = &[
    ("Input and output", &["attach", "output-schema", "json", "verbose", "quiet", "mode"]),
    ("Session, which remembers most of the flags below", &[
        "project", "session", "resume", "recover", "worktree", "reset-settings", "no-history",
        "no-snapshots",
    ]),
    ("Model", &["model", "model-profile", "provider", "effort"]),
    ("What Junie may do", &[
        "preset", "permission-mode", "sandbox", "add-dir", "network", "allow-host", "share",
        "pass-env", "keep-daemons",
    ]),
    ("Checks and limits", &[
        "verify", "no-verify", "fail-on", "timeout", "max-tool-calls", "max-session-cost-usd",
    ]),
    ("Instructions and tools", &["system-prompt-file", "mcp-config", "skill", "agent", "project-assets"]),
    ("Set-up, where a flag wins over the config", &["config", "no-user-config", "state-dir", "junie"]),
];

/// A trait, because `#[command(…)]` can only call methods.
pub(super) trait GroupFlags {
    fn group_flags(self) -> Self;
}

impl GroupFlags for Command {
    /// Changing a flag also moves it to the end, which puts the headings in order.
    fn group_flags(mut self) -> Self {
        for (heading, flags) in GROUPS {
            for (position, flag) in flags.iter().enumerate() {
                let found = self
                    .get_arguments()
                    .find(|arg| arg.get_long() == Some(flag));
                if let Some(id) = found.map(|arg| arg.get_id().clone()) {
                    self =
                        self.mut_arg(id, |arg| arg.help_heading(heading).display_order(position));
                }
            }
        }
        self
    }
}
