//! Holds credentials back, and says so.

use std::mem;
use std::path::Path;

use junie_env::BASIC_VARIABLES;

use super::state::Plan;
use crate::credentials::Shareable;

/// How many left-out settings one warning names.
const MAX_NAMED: usize = 8;

impl Plan<'_> {
    /// What may be shared of a setting. The rest is noted for the next report.
    pub(crate) fn keep(&mut self, name: &str, value: &str) -> Option<String> {
        self.keep_as(name, name, value)
    }

    /// Like [`Plan::keep`], for a setting that the user knows as `label`.
    pub(crate) fn keep_as(&mut self, label: &str, name: &str, value: &str) -> Option<String> {
        let kept = match self.credentials.judge(name, value) {
            Shareable::Whole => return Some(value.to_owned()),
            Shareable::Part(rest) => Some(rest),
            Shareable::Nothing => None,
        };
        self.leave_out(label);
        kept
    }

    pub(crate) fn leave_out(&mut self, label: &str) {
        self.left_out.push(self.credentials.redact(label));
    }

    /// Warns of what was left out of `file`, if anything was, and hides the file.
    pub(crate) fn report(&mut self, file: &Path, way_in: &str) {
        if !self.left_out.is_empty() {
            self.hide(file);
            self.report_from(&file.to_string_lossy(), way_in);
        }
    }

    pub(crate) fn report_from(&mut self, source: &str, way_in: &str) {
        let mut labels = mem::take(&mut self.left_out);
        labels.sort();
        labels.dedup();
        if labels.len() > MAX_NAMED {
            let more = labels.split_off(MAX_NAMED).len();
            labels.push(format!("and {more} more"));
        }
        if !labels.is_empty() {
            let labels = labels.join(", ");
            let message =
                format!("Junie does not get the credentials in {source} ({labels}); {way_in}");
            self.warn(junie_codes::SHARE_CREDENTIAL_LEFT_OUT, &message);
        }
    }

    /// Whether the session gets this variable of the user's.
    pub(crate) fn is_passed(&self, name: &str) -> bool {
        self.child.passes(name) || BASIC_VARIABLES.contains(&name)
    }

    /// Whether a share sets this variable.
    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.shared.variables.iter().any(|(other, _)| other == name)
    }

    /// Warns that `file` refers to a variable which the session does not get.
    pub(crate) fn missing_variable(&mut self, file: &Path, name: &str, is_credential: bool) {
        let (code, list) = match is_credential || junie_scrub::is_credential_name(name) {
            true => (junie_codes::SHARE_CREDENTIAL_LEFT_OUT, "passSecrets"),
            false => (junie_codes::SHARE_INCOMPLETE, "passEnv"),
        };
        let file = file.display();
        let message = format!("{file} needs {name}, which Junie lacks; add `{list}: [{name}]`");
        self.warn(code, &message);
    }
}
