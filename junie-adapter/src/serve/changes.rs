//! The lines that show a turn's changes and take them back.

use junie_protocol::Change;
use junie_session::{Changes, Error, changes};
use junie_undo::{Direction, Options, Restored, Turns};

use super::change_lines::{DiffRequest, FileDiff, RestoreRequest, TurnDiff};
use crate::status::out_of_resources;

/// A larger file comes only as a patch.
const MAX_TEXT_BYTES: usize = 256 << 10;
/// Once a line holds this much, further files are only listed.
const MAX_LINE_BYTES: usize = 8 << 20;

/// What a host wants of the recorded turns.
#[derive(Clone, Copy)]
pub(super) enum ChangesOrder {
    Diff(DiffRequest),
    Restore(Direction, RestoreRequest),
    RestoreDuringTurn,
}

/// The answer to one.
pub(super) enum Answer {
    Diff(TurnDiff),
    Restored(Restored),
}

impl ChangesOrder {
    pub(super) async fn answer(self, changes: Changes) -> Result<Answer, Error> {
        let work = move || match self {
            Self::Diff(request) => request.answer(&changes).map(Answer::Diff),
            Self::Restore(direction, request) => {
                request.answer(direction, &changes).map(Answer::Restored)
            }
            Self::RestoreDuringTurn => Err(changes.turn_is_running()),
        };
        let done = tokio::task::spawn_blocking(work).await;
        done.map_err(|error| out_of_resources(error.into()))?
    }
}

impl DiffRequest {
    fn answer(self, changes: &Changes) -> Result<TurnDiff, Error> {
        let diff = changes.diff(match self.turn {
            Some(number) => Turns::Number(number),
            None if self.all => Turns::All,
            None => Turns::Last,
        })?;
        let (mut files, mut room) = (Vec::new(), MAX_LINE_BYTES);
        for (file, change) in diff.files.iter().zip(changes::listed(&diff)) {
            let mut shown = FileDiff::omitted(change, "the diff is over 8 MiB".to_owned());
            if let Some(omission) = file.omission() {
                shown.omitted = Some(omission.to_string());
            } else if room > 0 {
                let patch = diff.patch_as_text(file)?;
                let [before, after] = diff.contents(file)?.unwrap_or_default().map(text);
                let size = patch.len()
                    + [&before, &after]
                        .into_iter()
                        .flatten()
                        .map(String::len)
                        .sum::<usize>();
                if let Some(rest) = room.checked_sub(size) {
                    room = rest;
                    (shown.before, shown.after) = (before, after);
                    (shown.patch, shown.omitted) = (Some(patch), None);
                }
            }
            files.push(shown);
        }
        Ok(TurnDiff {
            turn: diff.turn,
            folder: diff.root,
            files,
            notes: diff.notes,
        })
    }
}

impl FileDiff {
    fn omitted(change: Change, reason: String) -> Self {
        Self {
            change,
            patch: None,
            before: None,
            after: None,
            omitted: Some(reason),
        }
    }
}

impl RestoreRequest {
    fn answer(self, direction: Direction, changes: &Changes) -> Result<Restored, Error> {
        let mut options = Options::default();
        (options.force, options.dry_run) = (self.force, self.dry_run);
        changes.restore(direction, options)
    }
}

fn text(content: Vec<u8>) -> Option<String> {
    let is_fit = content.len() <= MAX_TEXT_BYTES && !content.contains(&0);
    String::from_utf8(content).ok().filter(|_| is_fit)
}
