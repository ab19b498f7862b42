//! Plans to take effects back: the checkout's files, and the hooks and settings of its repositories.

use std::collections::HashSet;
use std::path::Path;

use junie_snapshot::{Change, Error, Finding, LeftAlone, Restore, Step, Tree, TreePath};

use super::choose::without_secret;
use super::report::{Action, RestoredFile, SkippedFile};
use crate::git::{Head, ProgramChanges, SettingChange, Settings};
use crate::record::{Effects, Record};
use crate::{Archive, Obstacle, checkout};

pub(super) struct Plan<'a> {
    archive: &'a Archive,
    record: &'a Record,
    /// The checkout's files come first.
    areas: Vec<Area<'a>>,
}

/// The checkout, or one folder of a repository.
struct Area<'a> {
    tree: Tree,
    restore: Restore,
    /// `None` for the checkout.
    programs: Option<&'a ProgramChanges>,
    /// Each from what is set now to what will be, and whether it has changed since the turn.
    settings: Vec<(SettingChange, bool)>,
    settings_with_secrets: Vec<&'a SettingChange>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        archive: &'a Archive,
        record: &'a Record,
        effects: &'a Effects,
    ) -> Result<Self, Error> {
        let mut areas = vec![Area::new(archive.tree(&record.root, &[]), &effects.files)?];
        for programs in &effects.programs {
            let folder = Path::new(&programs.folder);
            if checkout::is_in_place(folder) {
                let mut area = Area::new(archive.tree(folder, &[]), &programs.files)?;
                area.add_settings(programs, archive);
                areas.push(area);
            }
        }
        Ok(Self {
            archive,
            record,
            areas,
        })
    }

    pub(super) fn obstacles(&self) -> Vec<Obstacle> {
        // A restore that was killed may have removed a file, and not yet made the folder in its place.
        let is_excused = |step: &Step| self.record.is_half_restored() && step.current.is_none();
        let (mut changed, mut blocked) = (Vec::new(), Vec::new());
        for area in &self.areas {
            for step in &area.restore.steps {
                if step.finding == Finding::ChangedSince && !is_excused(step) {
                    changed.push(self.name(area, &step.path));
                }
            }
            let settings = area.settings.iter().filter(|(_, has_changed)| *has_changed);
            changed.extend(settings.map(|(setting, _)| self.setting_name(area, setting)));
            for (path, reason) in &area.restore.left_alone {
                if matches!(reason, LeftAlone::FolderInTheWay | LeftAlone::FileInTheWay) {
                    blocked.push(self.name(area, path));
                }
            }
        }
        let changed = (!changed.is_empty()).then_some(Obstacle::ChangedSince(changed));
        let blocked = (!blocked.is_empty()).then_some(Obstacle::InTheWay(blocked));
        changed.into_iter().chain(blocked).collect()
    }

    pub(super) fn files(&self) -> Vec<RestoredFile> {
        let mut files = Vec::new();
        for area in &self.areas {
            let parents: HashSet<TreePath> =
                area.steps().filter_map(|it| it.path.parent()).collect();
            for step in area.steps() {
                let is_folder = !step.as_change().touches_file();
                // A folder that comes or goes with its files needs no line of its own.
                if !is_folder || !parents.contains(&step.path) {
                    files.push(RestoredFile {
                        path: self.name(area, &step.path) + if is_folder { "/" } else { "" },
                        action: Action::between(step.current.is_some(), step.target.is_some()),
                    });
                }
            }
            files.extend(area.settings.iter().map(|(setting, _)| RestoredFile {
                path: self.setting_name(area, setting),
                action: Action::between(!setting.before.is_empty(), !setting.after.is_empty()),
            }));
        }
        files
    }

    pub(super) fn left_alone(&self) -> Vec<SkippedFile> {
        let mut skipped = Vec::new();
        for area in &self.areas {
            let files = area.restore.left_alone.iter();
            skipped.extend(files.map(|(path, why)| SkippedFile::new(self.name(area, path), *why)));
            let settings = area
                .settings_with_secrets
                .iter()
                .map(|it| self.setting_name(area, it));
            skipped.extend(settings.map(|name| SkippedFile::new(name, LeftAlone::HeldSecret)));
        }
        skipped
    }

    /// Saves all that will be replaced, and says what the restore will then have changed.
    pub(super) fn save(&mut self, copies: &Path) -> Result<Effects, Error> {
        let head = Head::of_checkout(self.archive, &self.record.root);
        let mut effects = Effects {
            head_before: head.clone(),
            head_after: head,
            ..Effects::default()
        };
        for (index, area) in self.areas.iter_mut().enumerate() {
            let folder = match area.programs {
                None => copies.to_owned(),
                // Beside the others, so that copying those back installs no hook.
                Some(_) => copies.with_extension(format!("git{index}")),
            };
            area.tree.save_replaced(&mut area.restore, &folder)?;
            let files = area.steps().map(Step::as_change).collect();
            match area.programs {
                None => effects.files = files,
                Some(programs) => effects.programs.push(ProgramChanges {
                    folder: programs.folder.clone(),
                    files,
                    settings: area.settings.iter().map(|(it, _)| it.clone()).collect(),
                }),
            }
        }
        Ok(effects)
    }

    /// Hooks and settings go first, since the user's next `git` command would run them.
    pub(super) fn write(&self) -> Result<(), Error> {
        for area in self.areas.iter().rev() {
            for (setting, _) in &area.settings {
                setting.apply(&area.tree.root, self.archive)?;
            }
            area.tree.restore(&area.restore)?;
        }
        Ok(())
    }

    fn name(&self, area: &Area<'_>, path: &TreePath) -> String {
        match area.programs {
            None => path.seen_from(&self.record.project),
            Some(programs) => programs.file_name(&path.to_string(), &self.record.root),
        }
    }

    fn setting_name(&self, area: &Area<'_>, setting: &SettingChange) -> String {
        let name = area
            .programs
            .map(|it| it.setting_name(setting, &self.record.root));
        name.unwrap_or_default()
    }
}

impl<'a> Area<'a> {
    fn new(tree: Tree, changes: &[Change]) -> Result<Self, Error> {
        // A redo has left the copy without the secret in the place of a file that held one.
        let as_redone = |change: &Change| {
            let copy = change.after.map(without_secret);
            match copy != change.after && tree.inspect(&change.path) == copy {
                true => Change {
                    after: copy,
                    ..change.clone()
                },
                false => change.clone(),
            }
        };
        let changes: Vec<Change> = changes.iter().map(as_redone).collect();
        Ok(Self {
            restore: tree.plan_restore(&changes)?,
            tree,
            programs: None,
            settings: Vec::new(),
            settings_with_secrets: Vec::new(),
        })
    }

    fn add_settings(&mut self, programs: &'a ProgramChanges, archive: &Archive) {
        self.programs = Some(programs);
        for change in &programs.settings {
            let current = Settings::read(&self.tree.root.join(&change.file), archive);
            match change.taken_back_from(current.values(&change.key)) {
                None => self.settings_with_secrets.push(change),
                Some(back) if back.before == back.after => {}
                Some(back) => {
                    let has_changed = back.before != change.after;
                    self.settings.push((back, has_changed));
                }
            }
        }
    }

    /// The steps that change something.
    fn steps(&self) -> impl Iterator<Item = &Step> {
        let steps = self.restore.steps.iter();
        steps.filter(|step| step.finding != Finding::AlreadyRestored)
    }
}
