//! The commands that a turn's ending offers.

use std::path::{self, Path};

use junie_env::{EnvSource, ProcessEnv};
use junie_protocol::PermissionMode;
use junie_store::StoredSession;

use crate::cli::RunArgs;
use crate::view::Suggestion;
use crate::view::shell_words::flag;

/// How to go on with the session. It remembers its other flags, so the commands are short.
pub(super) fn suggestions(args: &RunArgs, session: &StoredSession) -> Vec<Suggestion> {
    let command = |how: &str| format!("junie-adapter run {how} {} \"…\"", address(args, session));
    if !session.read_id().is_ok_and(|id| id.is_some()) {
        let summary = session.summary();
        let is_recoverable = summary.is_ok_and(|summary| summary.unconfirmed_id().is_some());
        return Vec::from_iter(is_recoverable.then(|| ("Recover:", command("--recover"))));
    }
    let mut suggestions = vec![("Continue:", command("--resume"))];
    let mode = args.permission_mode.as_deref().map(str::parse);
    if mode == Some(Ok(PermissionMode::Plan)) {
        let carry_out = command("--resume --permission-mode default");
        suggestions.push(("Carry out the plan:", carry_out));
    }
    suggestions
}

/// The flags that find the session from any folder.
fn address(args: &RunArgs, session: &StoredSession) -> String {
    let mut words = vec![
        flag("session", session.name().as_str()),
        path_flag("project", &args.place.project()),
    ];
    let default_home = junie_env::project_home(&ProcessEnv.vars(), &args.place.project());
    if default_home.ok().as_deref() != Some(session.project_home()) {
        words.push(path_flag("state-dir", session.project_home()));
    }
    words.join(" ")
}

fn path_flag(name: &str, folder: &Path) -> String {
    let folder = path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    flag(name, &folder.to_string_lossy())
}
