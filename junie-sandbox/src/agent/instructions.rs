//! What the agent is told about its sandbox.

use std::path::Path;

use super::{Sandbox, SandboxMode};
use crate::real_path;

impl Sandbox {
    /// Tells the agent where it may write, so that it does not fight the sandbox.
    pub fn instructions(&self) -> String {
        let layout = &self.layout;
        let known = [&layout.sessions, &self.temporary.path].into_iter();
        let known = known.chain(&layout.tools_write);
        let known: Vec<_> = known.filter_map(|path| real_path(path).ok()).collect();
        let mut listed: Vec<&Path> = Vec::new();
        // A folder comes before all that is in it.
        for path in self.writable() {
            if !known.iter().any(|folder| path.starts_with(folder))
                && !listed.iter().any(|folder| path.starts_with(folder))
            {
                listed.push(path);
            }
        }
        let places: String = listed.iter().map(|path| format!("- {path:?}\n")).collect();
        let project = match self.mode {
            SandboxMode::ReadOnly => "The project is read-only. ",
            _ => "",
        };
        format!(
            "You and every command that you run are in a {} sandbox, which the operating system \
             enforces. {project}You may write only in:\n{places}- your home folder, $HOME, and the \
             tools' caches\n- $TMPDIR, which is the best place for temporary files\n\
             The user's credentials are hidden. \"Permission denied\" or \"Operation not permitted\" \
             anywhere else is the sandbox: do not retry or work around it, and say in your answer \
             what you could not do.",
            self.mode
        )
    }
}
