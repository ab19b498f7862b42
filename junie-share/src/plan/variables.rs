//! Plans the session's variables.

use std::path::Path;

use super::state::Plan;

impl Plan<'_> {
    pub(crate) fn set(&mut self, name: &str, value: impl AsRef<Path>) {
        let value = value.as_ref().to_string_lossy().into_owned();
        self.shared.variables.retain(|(other, _)| other != name);
        self.shared.variables.push((name.to_owned(), value));
    }

    /// Lets the user's variables through, without the credentials among them.
    pub(crate) fn pass<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        self.pass_with(names, Self::keep);
    }

    /// Like [`Plan::pass`], with `keep` to say what may be shared of each.
    pub(crate) fn pass_with<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n str>,
        keep: impl Fn(&mut Self, &str, &str) -> Option<String>,
    ) {
        for name in names {
            let value = self.user.var(name).filter(|_| !self.is_passed(name));
            if let Some(value) = value.and_then(|value| keep(self, name, value)) {
                self.set(name, value);
            }
        }
        self.report_from(
            "the environment",
            "to pass one to Junie's commands, name it in `passSecrets`",
        );
    }

    /// Warns if the user passes a variable that leads the tool past the staged settings.
    pub(crate) fn check_not_passed(&mut self, name: &str) {
        if self.is_passed(name) && self.user.var(name).is_some() {
            self.incomplete(&format!(
                "{name} would give the tool your own settings, with their credentials; remove it from `passEnv`"
            ));
        }
    }
}
