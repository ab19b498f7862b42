//! The totals of a session, and what its next turn must know of the last.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use junie_env::files::{self, Durability, FileError};
use junie_protocol::{NativeId, TurnStatus};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::bom::without_bom;
use crate::error::Error;
use crate::notes::GivenNotes;
use crate::session::StoredSession;

/// Far more than a summary can grow to, so that a stray file is not read whole.
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_APPROVAL_BYTES: usize = 256 * 1024;
const MAX_PROMPT_CHARS: usize = 200;

/// What is known of a session without reading its history.
///
/// Turns that another adapter ran, or a release that kept no summary, are not in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionSummary {
    /// How many turns have started.
    pub turns: u64,
    /// How many of them Junie gave a cost for.
    pub priced_turns: u64,
    /// The sum of those costs, in US dollars.
    pub cost_usd: Option<f64>,
    /// The greatest of those costs.
    pub dearest_turn_usd: Option<f64>,
    /// How many turns ended before Junie reported their cost. A running turn is one of them.
    #[serde(default)]
    pub cut_turns: u64,
    /// The latest model that used tokens for which Junie gave no cost.
    pub unpriced_model: Option<String>,
    /// Whether the totals began anew because their file was damaged.
    #[serde(default)]
    pub totals_lost: bool,
    /// The start of the first prompt, on one line. A turn without history leaves none.
    pub first_prompt: Option<String>,
    /// How the last turn ended. There is none while it runs, or if its adapter was killed.
    pub last_status: Option<TurnStatus>,
    /// The guards that the last turn ran under.
    #[serde(default)]
    pub guards: Vec<String>,
    /// The names of the variables that its turns were given as secrets.
    #[serde(default)]
    pub passed_secrets: BTreeSet<String>,
    /// The repository that the last turn ran in, or its project if that is in none.
    pub repository: Option<String>,
    unconfirmed_id: Option<String>,
    /// The answers that hold for the whole session, the oldest first. They are not read here.
    #[serde(default)]
    pub approvals: Vec<Value>,
    #[serde(default, skip_serializing_if = "GivenNotes::is_empty")]
    pub(crate) given_notes: GivenNotes,
    /// What a later release added, which must outlast a turn of this one.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl SessionSummary {
    /// The id of a conversation that was cut before any turn confirmed it.
    pub fn unconfirmed_id(&self) -> Option<NativeId> {
        self.unconfirmed_id.as_ref()?.parse().ok()
    }

    fn has_sound_cost(&self) -> bool {
        self.cost_usd
            .map_or(self.priced_turns == 0, |cost| cost >= 0.0)
    }

    /// False if it was so already.
    pub(crate) fn set_unconfirmed_id(&mut self, id: Option<&NativeId>) -> bool {
        let is_news = self.unconfirmed_id.as_deref() != id.map(NativeId::as_str);
        if is_news {
            self.unconfirmed_id = id.map(NativeId::to_string);
        }
        is_news
    }

    pub(crate) fn note_prompt(&mut self, prompt: &str) {
        if self.first_prompt.is_some() || prompt.trim().is_empty() {
            return;
        }
        let words = prompt.split_whitespace();
        let mut line = words
            .flat_map(|word| [" ", word])
            .flat_map(str::chars)
            .skip(1);
        let mut start: String = line.by_ref().take(MAX_PROMPT_CHARS).collect();
        start.extend(line.next().map(|_| '…'));
        self.first_prompt = Some(start);
    }

    /// Keeps the newest that fit. To forget an answer is safe, since its question comes again.
    pub(crate) fn set_approvals(&mut self, approvals: Vec<Value>) {
        let mut room = MAX_APPROVAL_BYTES;
        let fits = |approval: &Value| {
            let rest = room.checked_sub(approval.to_string().len() + 1);
            room = rest.unwrap_or(room);
            rest.is_some()
        };
        self.approvals = approvals.into_iter().rev().filter(fits).collect();
        self.approvals.reverse();
    }
}

impl StoredSession {
    /// The session's summary, which is empty if no turn has written one.
    ///
    /// # Errors
    /// [`Error::SummaryDamaged`], or [`Error::Io`] if the file cannot be read.
    pub fn summary(&self) -> Result<SessionSummary, Error> {
        let path = self.summary_file();
        let mut bytes = Vec::new();
        let read =
            File::open(&path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
        match read {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Ok(SessionSummary::default());
            }
            other => other.map_err(FileError::of("read", &path))?,
        };
        serde_json::from_slice(without_bom(&bytes))
            .ok()
            .filter(SessionSummary::has_sound_cost)
            .ok_or(Error::SummaryDamaged(path))
    }

    pub(crate) fn write_summary(
        &self,
        summary: &SessionSummary,
        durability: Durability,
    ) -> Result<(), FileError> {
        files::write(
            &self.summary_file(),
            &json!(summary).to_string(),
            durability,
        )
    }

    pub(crate) fn summary_file(&self) -> PathBuf {
        self.root().join("summary.json")
    }
}
