//! What the sandbox would stop anyway, so that a person's "yes" could change nothing.

use junie_shell::{Access, Action, FileUse};

use crate::call::Call;
use crate::settings::Decision;
use crate::verdict::{Ruling, Source};

const WRITE: &str = "the sandbox would block this write; work where you may write, or ask a person to open the folder with `--add-dir` (`sandbox.write`)";
const READ: &str =
    "the sandbox hides this file; do without it, or ask a person to add it to `sandbox.read`";

/// The denial of an action that the sandbox would block.
pub(crate) fn denial(call: &Call<'_>, action: &Action) -> Option<Ruling> {
    let sandbox = call.places.sandbox.as_ref()?;
    // The agent has a home of its own, so `~` may well lead to a place that is open.
    let may_mean_own_home = |text: &str| text.contains('~') || text.contains("HOME");
    let names_home = may_mean_own_home(call.line()) || may_mean_own_home(&action.text);
    let is_certain = |file: &&FileUse| {
        let is_in_home = file.location.below(call.places.first_home()).is_some();
        file.location.path.is_known() && !(names_home && is_in_home)
    };
    let files = action.files.iter().chain(&action.changed_folders);
    files.filter(is_certain).find_map(|file| {
        let path = file.location.to_path();
        let denial = |reason| Ruling::new(Decision::Deny, reason, Source::Sandbox);
        match file.access {
            Access::Look | Access::Mention => None,
            Access::Read | Access::ReadTree => (!sandbox.can_read(&path)).then(|| Ruling {
                remedy: Some("`sandbox.read` in the config".to_owned()),
                ..denial(READ)
            }),
            Access::Write | Access::Delete | Access::DeleteTree => {
                (!sandbox.can_write(&path)).then(|| denial(WRITE))
            }
        }
    })
}
