//! Collects what the shares of one turn put into the session. Each tool's module fills it.

use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use junie_protocol::Problem;

use super::credentials::{Credentials, Shareable};
use super::home::{Entries, Entry};
use super::settings::{Sandboxing, Shared};
use super::table::Share;
use super::user::User;
use crate::variables::ChildEnv;

const MAX_FILE_BYTES: u64 = 4 << 20;
/// How many left-out settings one warning names.
const MAX_NAMED: usize = 8;

pub(super) struct Plan<'a> {
    pub(super) user: &'a User<'a>,
    pub(super) credentials: &'a Credentials,
    pub(super) child: &'a ChildEnv,
    pub(super) sandboxing: Sandboxing,
    pub(super) session_home: PathBuf,
    /// The share that is being planned.
    pub(super) share: Share,
    pub(super) entries: Entries,
    pub(super) shared: Shared,
    /// The settings that were left out since the last report.
    pub(super) left_out: Vec<String>,
}

/// Settings files.
impl Plan<'_> {
    /// A file of the user's. One that is missing is no fault; one that cannot be read warns.
    pub(super) fn bytes(&mut self, file: &Path) -> Option<Vec<u8>> {
        let content = fs::metadata(file).and_then(|metadata| match metadata.len() {
            // Such as `/dev/null`, by which users turn a file off.
            _ if !metadata.is_file() => Err(io::ErrorKind::NotFound.into()),
            // Junie could turn it into a link to a credential, or name any folder as a cache.
            _ if self.sandboxing != Sandboxing::Off && self.user.is_in_project(file) => {
                let reason = "it lies in the project, where Junie could rewrite it";
                Err(io::Error::other(reason))
            }
            0..=MAX_FILE_BYTES => fs::read(file),
            _ => Err(io::Error::other("it is over 4 MiB")),
        });
        let is_missing = |cause: &io::Error| {
            use io::ErrorKind::{NotADirectory, NotFound};
            matches!(cause.kind(), NotFound | NotADirectory)
        };
        if let Some(cause) = content.as_ref().err().filter(|cause| !is_missing(cause)) {
            self.unusable(file, &cause.to_string());
        }
        content.ok()
    }

    /// Like [`Plan::bytes`], for UTF-8, or UTF-16 with a BOM. Lines end in `\n`.
    pub(super) fn text(&mut self, file: &Path) -> Option<String> {
        let bytes = self.bytes(file)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Some(text.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// Puts a file at `place` below the session's home, and returns its whole path.
    pub(super) fn file(&mut self, place: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> PathBuf {
        let place = place.as_ref();
        self.entries
            .insert(place.to_owned(), Entry::File(content.into()));
        self.session_home.join(place)
    }

    /// Copies a file of a kind that holds no credentials, if there is one.
    pub(super) fn copy(&mut self, file: &Path, place: &str) {
        if let Some(text) = self.text(file) {
            self.file(place, text);
        }
    }

    pub(super) fn unusable(&mut self, file: &Path, reason: &str) {
        self.hide(file);
        let file = file.display();
        self.incomplete(&format!("{file} is left out: {reason}; correct or move it"));
    }

    pub(super) fn incomplete(&mut self, message: &str) {
        self.warn("junie_share_incomplete", message);
    }

    fn warn(&mut self, code: &'static str, message: &str) {
        let mut warning = Problem::warning(code, format!("share `{}`: {message}", self.share));
        let details = &mut warning.details;
        details.insert("share".to_owned(), self.share.name().into());
        self.shared.warnings.push(warning);
    }
}

/// Credentials.
impl Plan<'_> {
    /// What may be shared of a setting. The rest is noted for the next report.
    pub(super) fn keep(&mut self, name: &str, value: &str) -> Option<String> {
        self.keep_as(name, name, value)
    }

    /// Like [`Plan::keep`], for a setting that the user knows as `label`.
    pub(super) fn keep_as(&mut self, label: &str, name: &str, value: &str) -> Option<String> {
        let kept = match self.credentials.judge(name, value) {
            Shareable::Whole => return Some(value.to_owned()),
            Shareable::Part(rest) => Some(rest),
            Shareable::Nothing => None,
        };
        self.leave_out(label);
        kept
    }

    pub(super) fn leave_out(&mut self, label: &str) {
        self.left_out.push(self.credentials.redact(label));
    }

    /// Warns of what was left out of `file`, if anything was, and hides the file.
    pub(super) fn report(&mut self, file: &Path, way_in: &str) {
        if !self.left_out.is_empty() {
            self.hide(file);
            self.report_from(&file.to_string_lossy(), way_in);
        }
    }

    pub(super) fn report_from(&mut self, source: &str, way_in: &str) {
        let mut labels = mem::take(&mut self.left_out);
        labels.sort();
        labels.dedup();
        if labels.len() > MAX_NAMED {
            let more = labels.split_off(MAX_NAMED).len();
            labels.push(format!("and {more} more"));
        }
        if !labels.is_empty() {
            let labels = labels.join(", ");
            let message = format!("credentials in {source} are left out ({labels}); {way_in}");
            self.warn("junie_share_credential_left_out", &message);
        }
    }

    /// Whether the user lets this variable through.
    pub(super) fn is_passed(&self, name: &str) -> bool {
        self.child.passes(name)
    }

    /// Whether a share sets this variable.
    pub(super) fn is_set(&self, name: &str) -> bool {
        self.shared.variables.iter().any(|(other, _)| other == name)
    }

    /// Warns that `file` refers to a variable which the session does not get.
    pub(super) fn missing_variable(&mut self, file: &Path, name: &str, is_credential: bool) {
        let (code, list) = match is_credential || junie_scrub::is_credential_name(name) {
            true => ("junie_share_credential_left_out", "passSecrets"),
            false => ("junie_share_incomplete", "passEnv"),
        };
        let file = file.display();
        let message = format!("{file} needs {name}, which Junie lacks; add `{list}: [{name}]`");
        self.warn(code, &message);
    }
}

/// Variables.
impl Plan<'_> {
    pub(super) fn set(&mut self, name: &str, value: impl AsRef<Path>) {
        let value = value.as_ref().to_string_lossy().into_owned();
        self.shared.variables.retain(|(other, _)| other != name);
        self.shared.variables.push((name.to_owned(), value));
    }

    /// Lets the user's variables through, without the credentials among them.
    pub(super) fn pass<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        self.pass_with(names, Self::keep);
    }

    /// Like [`Plan::pass`], with `keep` to say what may be shared of each.
    pub(super) fn pass_with<'n>(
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
        self.report_from("the environment", "to let one in, name it in `passSecrets`");
    }

    /// Warns if the user passes a variable that leads the tool past the staged settings.
    pub(super) fn check_not_passed(&mut self, name: &str) {
        if self.is_passed(name) && self.user.var(name).is_some() {
            self.incomplete(&format!(
                "{name} leads the tool to your own settings and credentials; remove it from `passEnv`"
            ));
        }
    }
}

/// Folders.
impl Plan<'_> {
    pub(super) fn hide(&mut self, path: &Path) {
        // A sandbox cannot hide what lies in a project that it opens.
        if path.exists() && !self.user.is_in_project(path) {
            self.shared.hide.push(path.to_owned());
        }
    }

    /// Keeps a toolchain readable, and says whether it is there.
    pub(super) fn read(&mut self, path: &Path) -> bool {
        let exists = path.exists();
        // To ask for the home itself would uncover all that a sandbox hides in it.
        if exists && !self.holds_home(path) {
            self.shared.read.push(path.to_owned());
        }
        exists
    }

    /// Points `name` at the user's toolchain folder, which is `default` unless `name` moves it.
    pub(super) fn toolchain(&mut self, name: &str, default: impl AsRef<Path>) -> bool {
        let folder = (self.user.path(name)).unwrap_or_else(|| self.user.home.join(default));
        let exists = self.read(&folder);
        if exists {
            self.set(name, folder);
        }
        exists
    }

    /// Opens a download cache, or its lock file, and says whether it is there.
    pub(super) fn cache(&mut self, path: &Path) -> bool {
        if self.holds_home(path) || !self.read(path) {
            return false;
        }
        if self.sandboxing != Sandboxing::ReadOnly {
            self.shared.write.push(path.to_owned());
        }
        true
    }

    /// Makes a cache that the tool has not needed yet, or each session would fill one of its own.
    pub(super) fn create_cache(&self, folder: &Path) {
        if self.sandboxing != Sandboxing::ReadOnly && self.share.is_used_by(self.user) {
            // Where this fails, the cache is not shared.
            let _ = fs::create_dir_all(folder);
        }
    }

    /// Opens a download cache, and links it to where the session's tool looks for it.
    pub(super) fn link_cache(&mut self, cache: &Path, place: &str) {
        if self.cache(cache) {
            self.link(cache, place);
        }
    }

    pub(super) fn link(&mut self, target: &Path, place: impl AsRef<Path>) {
        self.entries
            .insert(place.as_ref().to_owned(), Entry::Link(target.to_owned()));
    }

    fn holds_home(&self, path: &Path) -> bool {
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        real(&self.user.home).starts_with(real(path))
    }
}
