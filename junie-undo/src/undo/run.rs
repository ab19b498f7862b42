//! The order of an undo or a redo.

use super::plan::Plan;
use super::report::Restored;
use super::{choose, notes};
use crate::git::{Head, open_operation};
use crate::locks::Lock;
use crate::record::{Direction, Effects, Record, Restoration, Stage};
use crate::{Error, Obstacle, Timeline, checkout};

/// How to undo or redo. Start from the default and set fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Goes on despite any [`Obstacle`]. What is replaced is still saved first.
    pub force: bool,
    /// Changes nothing, and reports what would be done and what stands in the way.
    pub dry_run: bool,
}

/// A turn to restore, and the effects that this takes back.
struct Job {
    direction: Direction,
    sequence: u64,
    record: Record,
    effects: Effects,
    obstacles: Vec<Obstacle>,
}

impl Timeline {
    /// Restores the files to how they were before the last turn that changed any. Repeating it goes
    /// further back.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`] if that could overwrite other work, [`Error::TurnRunning`] and
    /// [`Error::NothingToUndo`]. Only after [`Error::Unfinished`] has any file been changed.
    pub fn undo(&self, options: Options) -> Result<Restored, Error> {
        self.restore(Direction::Undo, options)
    }

    /// Restores the files to how they were before the last undo.
    ///
    /// # Errors
    ///
    /// As for [`Timeline::undo`], and [`Error::NothingToRedo`].
    pub fn redo(&self, options: Options) -> Result<Restored, Error> {
        self.restore(Direction::Redo, options)
    }

    /// [`Timeline::undo`] or [`Timeline::redo`].
    ///
    /// # Errors
    ///
    /// As for those.
    pub fn restore(&self, direction: Direction, options: Options) -> Result<Restored, Error> {
        let starts = self.archive.hold_starts()?;
        let _contents = self.archive.use_contents()?;
        let job = self.job(direction, &starts)?;
        let (record, effects) = (&job.record, &job.effects);
        let mut plan = Plan::new(&self.archive, record, effects)?;

        let head = Head::of_checkout(&self.archive, &record.root);
        let mut obstacles = job.obstacles.clone();
        obstacles.extend(notes::branch_switch(effects, head.as_ref()));
        obstacles.extend(open_operation(&record.root).map(Obstacle::GitBusy));
        obstacles.extend(plan.obstacles());
        if !obstacles.is_empty() && !options.force && !options.dry_run {
            return Err(Error::Refused { obstacles });
        }
        let mut restored = Restored {
            direction,
            turn: record.number,
            folder: record.project.under(&record.root),
            dry_run: options.dry_run,
            files: plan.files(),
            left_alone: plan.left_alone(),
            saved_in: None,
            notes: match direction {
                Direction::Undo => notes::for_undo(record, effects, head.as_ref()),
                Direction::Redo => notes::for_redo(record),
            },
            obstacles,
        };
        if !options.dry_run {
            self.carry_out(&job, &mut plan, &mut restored)?;
        }
        Ok(restored)
    }

    fn job(&self, direction: Direction, starts: &Lock) -> Result<Job, Error> {
        let records = self.records()?;
        let (record, obstacle) = match direction {
            Direction::Undo => choose::to_undo(&records)?,
            Direction::Redo => (choose::to_redo(&records)?, None),
        };
        if let Some(turn) = self.archive.running_around(&record.root, starts).pop() {
            return Err(Error::TurnRunning {
                session: turn.session,
            });
        }
        if !checkout::is_in_place(&record.root) {
            return Err(Error::FolderGone {
                folder: record.root.clone(),
            });
        }

        let restores = records.iter().flat_map(|record| &record.restores);
        let mut job = Job {
            direction,
            sequence: restores.map(|it| it.sequence + 1).max().unwrap_or(1),
            record: record.clone(),
            effects: choose::effects_of_undo(record),
            obstacles: Vec::from_iter(obstacle),
        };
        if direction == Direction::Undo {
            self.aim_at_turn(&mut job)?;
        }
        Ok(job)
    }

    fn aim_at_turn(&self, job: &mut Job) -> Result<(), Error> {
        if let Some((effects, _)) = self.effects_until_now(&job.record)? {
            job.record.stage = Stage::Closed(effects);
            job.obstacles.push(Obstacle::NoClosingSnapshot);
        }
        if let Stage::Closed(effects) = &job.record.stage {
            job.effects = effects.clone();
        }
        let others = self.overlaps(job.record.position);
        job.obstacles
            .extend((!others.is_empty()).then_some(Obstacle::Overlapped(others)));
        Ok(())
    }

    /// At whichever line this is killed, every replaced file has its copy, and the record says
    /// whether there is more to do.
    fn carry_out(
        &self,
        job: &Job,
        plan: &mut Plan<'_>,
        restored: &mut Restored,
    ) -> Result<(), Error> {
        let purpose = match job.direction {
            Direction::Undo => "undo",
            Direction::Redo => "redo",
        };
        let copies = self.next_saved(job.record.position, purpose);
        let effects = plan.save(&copies)?;
        restored.saved_in = copies.exists().then_some(copies);

        let mut record = job.record.clone();
        record.restores.push(Restoration {
            direction: job.direction,
            sequence: job.sequence,
            effects,
            is_finished: false,
        });
        self.write(&record)?;
        if !restored.files.is_empty() {
            self.add_news(&notes::for_agent(restored))?;
        }
        plan.write()
            .map_err(|source| Error::Unfinished { source })?;
        if let Some(restoration) = record.restores.last_mut() {
            restoration.is_finished = true;
        }
        self.write(&record)
            .map_err(|source| Error::Unfinished { source })
    }
}
