//! What must be said about an undo or a redo, to the user and to the agent.

use junie_snapshot::{Change, Content};

use super::report::{Action, Restored, RestoredFile};
use crate::Obstacle;
use crate::git::Head;
use crate::obstacle::some_of;
use crate::record::{Direction, Effects, Record};

/// The agent is told of this many files by name.
const MAX_TOLD: usize = 100;

/// Why restoring on the branch `now` could go wrong.
pub(super) fn branch_switch(effects: &Effects, now: Option<&Head>) -> Option<Obstacle> {
    let from = effects.head_before.as_ref()?;
    let mut later = effects.head_after.iter().chain(now);
    let to = later.find(|head| head.branch != from.branch)?;
    Some(Obstacle::BranchSwitched {
        from: from.place(),
        to: to.place(),
    })
}

/// What an undo leaves as it is.
pub(super) fn for_undo(record: &Record, effects: &Effects, now: Option<&Head>) -> Vec<String> {
    let mut notes = Vec::from_iter(commits(effects, now));
    if !record.added_folders.is_empty() {
        let folders = record
            .added_folders
            .iter()
            .map(|it| it.display().to_string());
        notes.push(format!(
            "The turn could also write to {}. Undo does not cover added folders.",
            some_of(&Vec::from_iter(folders))
        ));
    }
    if !effects.lost_repositories.is_empty() {
        let folders = effects
            .lost_repositories
            .iter()
            .map(|it| it.under(&record.root).join(".git").display().to_string());
        notes.push(format!(
            "The turn moved or deleted {}. Snapshots do not hold a repository's history, so undo \
             cannot bring that back.",
            some_of(&Vec::from_iter(folders))
        ));
    }
    notes
}

fn commits(effects: &Effects, now: Option<&Head>) -> Option<String> {
    let (before, after) = (effects.head_before.as_ref()?, effects.head_after.as_ref()?);
    if before.commit == after.commit || now == Some(before) {
        return None;
    }
    let advice = match &before.commit {
        _ if before.branch != after.branch => format!("It began on {}.", before.place()),
        Some(commit) if now == Some(after) => {
            format!(
                "To move HEAD back and keep the files as they are, run: git reset --mixed {commit:.12}"
            )
        }
        Some(commit) => format!(
            "HEAD has moved again since. This takes those commits off the branch as well, and keeps \
             the files as they are: git reset --mixed {commit:.12}"
        ),
        None => {
            "To take all commits off the branch and keep the files, run: git update-ref -d HEAD"
                .to_owned()
        }
    };
    Some(format!(
        "The turn made commits or moved HEAD, and undo leaves Git's history alone. {advice}"
    ))
}

/// Which files a redo brings back without their secret.
pub(super) fn for_redo(record: &Record) -> Vec<String> {
    let held_secret = |change: &&Change| {
        matches!(
            change.before.and_then(|node| node.content()),
            Some(Content::Redacted { .. })
        )
    };
    let last_undo = record
        .restores
        .iter()
        .rfind(|it| it.direction == Direction::Undo);
    let changes = last_undo
        .into_iter()
        .flat_map(|it| &it.effects.files)
        .filter(held_secret);
    let paths: Vec<String> = changes
        .map(|it| it.path.seen_from(&record.project))
        .collect();
    let note = || {
        format!(
            "A key is never written back, so [REDACTED] takes its place in {}.",
            some_of(&paths)
        )
    };
    Vec::from_iter((!paths.is_empty()).then(note))
}

/// One line for the agent's next turn.
pub(super) fn for_agent(restored: &Restored) -> String {
    let (told, others) = restored.files.split_at(restored.files.len().min(MAX_TOLD));
    let name = |file: &RestoredFile| match file.action {
        Action::Deleted => format!("{:?} (deleted)", file.path),
        _ => format!("{:?}", file.path),
    };
    let mut names: Vec<String> = told.iter().map(name).collect();
    names.extend((!others.is_empty()).then(|| format!("and {} more", others.len())));
    let (turn, names) = (restored.turn, names.join(", "));
    match restored.direction {
        Direction::Undo => format!(
            "The user undid your turn {turn}. These files were restored to how they were before it: {names}."
        ),
        Direction::Redo => format!(
            "The user redid your turn {turn}. These files were restored to how they were after it: {names}."
        ),
    }
}
