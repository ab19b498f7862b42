//! The plan itself, and its warnings.

use std::path::PathBuf;

use junie_env::ChildEnv;
use junie_protocol::Problem;

use crate::credentials::Credentials;
use crate::settings::{Sandboxing, Shared};
use crate::table::Share;
use crate::user::User;

pub(crate) struct Plan<'a> {
    pub(crate) user: &'a User<'a>,
    pub(crate) credentials: &'a Credentials,
    pub(crate) child: &'a ChildEnv,
    pub(crate) sandboxing: Sandboxing,
    /// Whether a missing cache may be made.
    pub(crate) may_create: bool,
    pub(crate) session_home: PathBuf,
    /// The folder of the caches in the state folder.
    pub(crate) cache_root: PathBuf,
    /// The share that is being planned.
    pub(crate) share: Share,
    /// Whether the user named it, and so opened its real caches.
    pub(crate) is_named: bool,
    pub(crate) shared: Shared,
    /// The settings that were left out since the last report.
    pub(crate) left_out: Vec<String>,
}

impl Plan<'_> {
    pub(crate) fn incomplete(&mut self, message: &str) {
        self.warn(junie_codes::SHARE_INCOMPLETE, message);
    }

    pub(crate) fn warn(&mut self, code: &'static str, message: &str) {
        let mut warning = Problem::warning(code, format!("share `{}`: {message}", self.share));
        let details = &mut warning.details;
        details.insert("share".to_owned(), self.share.as_str().into());
        details.insert("named".to_owned(), self.is_named.into());
        self.shared.warnings.push(warning);
    }

    pub(crate) fn advise(&mut self, advice: &str) {
        self.shared.advice.push((self.share, advice.to_owned()));
    }
}
