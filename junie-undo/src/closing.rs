//! The end of a turn: the closing snapshot, and what it shows.

use std::fs;

use junie_snapshot::{Snapshot, TreePath, compare, write_atomically};

use crate::git::{GitStart, Head, ProgramChanges};
use crate::obstacle::some_of;
use crate::record::{Effects, Record, Stage};
use crate::recording::Recording;
use crate::timeline::{Timeline, read_snapshot};
use crate::{Diff, Error};

/// What a turn did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The files that changed.
    pub diff: Diff,
    /// Where it wrote a secret: a file, or a commit and the file in it.
    pub secrets_in: Vec<String>,
    /// The Git hooks that it changed, and the Git settings that run a program.
    pub git_programs: Vec<String>,
}

impl Outcome {
    /// What to tell the user, if the turn wrote a secret.
    pub fn leak_message(&self) -> Option<String> {
        let message = format!(
            "The turn wrote a key into {}. Remove it before you commit or push, and replace the key \
             if it has been shared. `undo` takes it out of files that Git does not ignore, but not \
             out of commits.",
            some_of(&self.secrets_in)
        );
        (!self.secrets_in.is_empty()).then_some(message)
    }

    /// What to tell the user, if the turn changed what Git runs.
    pub fn programs_message(&self) -> Option<String> {
        let message = format!(
            "The turn changed a Git hook, or a Git setting that runs a program: {}. Your next `git` command could run it outside the \
             sandbox, so look at it first. `undo` reverts it.",
            some_of(&self.git_programs)
        );
        (!self.git_programs.is_empty()).then_some(message)
    }
}

impl Recording {
    /// Deletes the record of a turn that was refused before the agent started.
    pub fn forget(&self) {
        self.timeline.delete(self.record.position);
    }

    /// Takes the closing snapshot, and keeps the archive within its cap. Call it once the agent
    /// has ended. `None` for a turn that has no opening snapshot.
    ///
    /// # Errors
    ///
    /// [`Error::Files`] if the checkout has become too large, or the archive cannot be written.
    /// A forced undo can still go back to the opening snapshot.
    pub fn close(&self) -> Result<Option<Outcome>, Error> {
        let Some(opening) = self.opening.get() else {
            return Ok(None);
        };
        let (archive, record) = (&self.timeline.archive, &self.record);
        let contents = archive.use_contents()?;
        let (before, git) = (&opening.snapshot, &opening.git);
        let (effects, after) = self.timeline.effects_since(record, before, git)?;
        let leaks = self.tree.new_secrets(before, &after).into_iter();
        let mut secrets_in: Vec<_> = leaks.map(|path| path.seen_from(&record.project)).collect();
        secrets_in.extend(git.commits_with_secrets(archive, &record.root));
        let outcome = Outcome {
            diff: Diff::new(archive, record, &effects.files),
            secrets_in,
            git_programs: effects.program_names(&record.root),
        };
        self.timeline
            .store_closing(record.clone(), effects, &after)?;
        drop(contents);
        archive.clean_up_if_due();
        Ok(Some(outcome))
    }
}

impl Timeline {
    /// Takes the closing snapshot of the last turn, whose process was killed. Call it at once,
    /// because all that has changed since the turn began counts as its work.
    ///
    /// # Errors
    ///
    /// As for [`Recording::close`].
    pub fn close_killed_turn(&self, number: u64) -> Result<(), Error> {
        let Some(&position) = self.positions().last() else {
            return Ok(());
        };
        let contents = self.archive.use_contents()?;
        let record = self.read(position)?;
        if record.number == number
            && let Some((effects, after)) = self.effects_until_now(&record)?
        {
            self.store_closing(record, effects, &after)?;
        }
        drop(contents);
        self.archive.clean_up_if_due();
        Ok(())
    }

    /// `None` unless the record is open.
    pub(crate) fn effects_until_now(
        &self,
        record: &Record,
    ) -> Result<Option<(Effects, Snapshot)>, Error> {
        let Stage::Open(git) = &record.stage else {
            return Ok(None);
        };
        let damaged = || Error::NotRecorded {
            turn: record.number,
            reason: "its first snapshot is damaged".to_owned(),
        };
        let before = read_snapshot(&self.opening_file(record.position)).ok_or_else(damaged)?;
        self.effects_since(record, &before, git).map(Some)
    }

    fn effects_since(
        &self,
        record: &Record,
        before: &Snapshot,
        git: &GitStart,
    ) -> Result<(Effects, Snapshot), Error> {
        let (archive, root) = (&self.archive, &record.root);
        let after = archive
            .tree(root, &record.excluded)
            .snapshot_after(before)?;
        // A `.git` that is a file is recorded, and comes back with the rest.
        let is_lost = |top: &&TreePath| {
            let dot_git = top.join(&TreePath::new(".git").unwrap_or_default());
            before.has(&dot_git)
                && before.get(&dot_git).is_none()
                && !dot_git
                    .under(root)
                    .symlink_metadata()
                    .is_ok_and(|it| it.is_dir())
        };
        let effects = Effects {
            lost_repositories: before
                .repositories()
                .iter()
                .filter(is_lost)
                .cloned()
                .collect(),
            files: compare(before, &after),
            programs: ProgramChanges::since(&git.programs, archive, root, [before, &after])?,
            head_before: git.head.clone(),
            head_after: Head::of_checkout(archive, root),
        };
        Ok((effects, after))
    }

    fn store_closing(
        &self,
        mut record: Record,
        effects: Effects,
        after: &Snapshot,
    ) -> Result<(), Error> {
        record.stage = Stage::Closed(effects);
        self.write(&record)?;
        write_atomically(
            &self.archive.latest_snapshot(&record.root),
            &after.to_bytes(),
            false,
        )?;
        // A clean-up removes it otherwise.
        let _ = fs::remove_file(self.opening_file(record.position));
        Ok(())
    }
}
