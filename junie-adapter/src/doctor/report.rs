//! What the doctor found.

use std::path::PathBuf;

use console::style;
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;
use serde::Serialize;
use serde_json::json;

use crate::status::Status;
use crate::view::print;
use crate::view::text::{printable, table};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ok,
    Warn,
    Fail,
    Skip,
}

#[derive(Serialize)]
pub(super) struct Check {
    name: &'static str,
    status: Verdict,
    /// What was found and, for a problem, how to mend it.
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
}

impl Check {
    pub(super) fn of(name: &'static str, finding: Result<String, Error>) -> Self {
        match finding {
            Ok(detail) => Self {
                name,
                status: Verdict::Ok,
                detail,
                code: None,
            },
            Err(error) => Self {
                name,
                status: Verdict::Fail,
                detail: error.to_string(),
                code: Some(error.code().to_owned()),
            },
        }
    }

    pub(super) fn warning(name: &'static str, code: &str, detail: impl Into<String>) -> Self {
        Self {
            name,
            status: Verdict::Warn,
            detail: detail.into(),
            code: Some(code.to_owned()),
        }
    }

    pub(super) fn skipped(name: &'static str, reason: &str) -> Self {
        Self {
            name,
            status: Verdict::Skip,
            detail: reason.to_owned(),
            code: None,
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.status == Verdict::Fail
    }

    fn row(&self, secrets: &KnownSecrets) -> [String; 3] {
        let status = match self.status {
            Verdict::Ok => style("ok").green(),
            Verdict::Warn => style("warn").yellow(),
            Verdict::Fail => style("FAIL").red().bold(),
            Verdict::Skip => style("skip").dim(),
        };
        let code = self
            .code
            .as_ref()
            .map(|code| style(format!(" [{code}]")).dim().to_string());
        let detail = printable(&self.detail, secrets).replace('\n', " ");
        [
            status.to_string(),
            self.name.to_owned(),
            detail + &code.unwrap_or_default(),
        ]
    }
}

#[derive(Default)]
pub(super) struct Report {
    checks: Vec<Check>,
    /// That of the first live check that failed, or else of the first turn.
    pub(super) transcript: Option<PathBuf>,
}

impl Report {
    pub(super) fn add(&mut self, check: Check) {
        self.checks.push(check);
    }

    pub(super) fn is_ok(&self) -> bool {
        !self.checks.iter().any(Check::has_failed)
    }

    pub(super) fn print(&self, as_json: bool, secrets: &KnownSecrets) -> Status {
        let transcript = self.transcript.as_ref().map(|path| path.to_string_lossy());
        let text = if as_json {
            let report =
                json!({ "ok": self.is_ok(), "checks": self.checks, "transcript": transcript });
            format!("{}\n", secrets.scrub_strings(&report))
        } else {
            let rows: Vec<_> = self.checks.iter().map(|check| check.row(secrets)).collect();
            let footer = transcript.map(|path| {
                let advice = "The other turns are beside it. Keys are removed, and `junie-adapter replay` reads them.";
                format!("\nTranscript: {}\n{advice}\n", printable(&path, secrets))
            });
            table(&rows) + &footer.unwrap_or_default()
        };
        let status = if self.is_ok() {
            Status::Success
        } else {
            Status::Failed
        };
        status.after_writing(print(text))
    }
}
