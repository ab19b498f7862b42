//! What the earlier commands of a line have done to files, and what that means for a later one.

use std::collections::{HashMap, HashSet};

use super::walker::{WORD_COST, Walked, Walker};
use crate::action::{Action, Effect};
use crate::arg::{Arg, Origin, UNKNOWN};
use crate::discard::{Discard, DiscardKind};
use crate::file_use::{Access, FileUse};
use crate::location::Location;
use crate::parse::syntax::Dialect;
use crate::programs::facts::Facts;
use crate::programs::output::{NEW_NAME, is_downloaded};
use crate::programs::program::Created;
use crate::risk::Risk;

#[derive(Default)]
pub(super) struct History {
    /// The files that came from the network.
    downloads: HashSet<String>,
    /// The text that was written to each file, where the line shows it.
    texts: HashMap<String, String>,
    /// Where files were moved or linked to.
    move_targets: Vec<Location>,
    /// Where `git init` or `git clone` ran.
    repositories: Vec<Location>,
    /// Whether Git's index, its `HEAD` or its ignore rules may have changed.
    pub(super) has_changed_git: bool,
}

impl Walker<'_> {
    pub(super) fn is_download(&self, path: &Arg) -> bool {
        let downloads = &self.history.downloads;
        let is_fetched =
            || (self.state.locate(path).iter()).any(|file| downloads.contains(file.text()));
        let is_address = path.text.starts_with("https://") || path.text.starts_with("http://");
        is_address || path.origin == Origin::Download || (!downloads.is_empty() && is_fetched())
    }

    /// What the line has written to this file.
    pub(super) fn written_text(&self, path: &Arg) -> Option<String> {
        let texts = Some(&self.history.texts).filter(|texts| !texts.is_empty())?;
        let locations = self.state.locate(path);
        locations
            .iter()
            .find_map(|file| texts.get(file.text()).cloned())
    }

    /// Whether a file that exists nowhere else may have been moved into this place.
    fn may_hold_moved_files(&mut self, place: &Location) -> Walked<bool> {
        self.spend(self.history.move_targets.len() * (WORD_COST + place.text().len()))?;
        let overlaps = |target: &Location| {
            let is_open = target.text().replace(NEW_NAME, "").contains(UNKNOWN);
            is_open || target.may_hold(place) || place.may_hold(target)
        };
        Ok(self.history.move_targets.iter().any(overlaps))
    }

    pub(super) fn file_use(&mut self, location: Location, access: Access) -> Walked<FileUse> {
        let new_folders = self.state.new_folders.len();
        self.spend((new_folders + 1) * WORD_COST + location.text().len())?;
        let mut new_folders = self.state.new_folders.iter();
        let is_in_new_folder = location.text().contains(NEW_NAME)
            || new_folders.any(|folder| location.below(folder).is_some());
        let is_new = is_in_new_folder && !self.may_hold_moved_files(&location)?;
        Ok(FileUse {
            location,
            access,
            is_new,
        })
    }

    /// The database file, worktree or new repository that a command's risk is limited to.
    pub(super) fn risk_scope(&mut self, action: &Action, facts: &Facts) -> Walked<Vec<FileUse>> {
        self.spend(self.history.repositories.len() * WORD_COST)?;
        let repository_around = |folder: &Location| {
            let mut repositories = self.history.repositories.iter();
            repositories
                .find(|top| folder.below(top).is_some())
                .cloned()
        };
        let places = match (action.risk, &facts.scope) {
            (Some(Risk::Data | Risk::Discard), Some(file)) => self.state.locate(file),
            (Some(Risk::Discard), _)
                if facts.is_plain && !self.may_use_another_repository(action) =>
            {
                let tops: Option<_> = self.state.folders.iter().map(repository_around).collect();
                tops.unwrap_or_default()
            }
            _ => Vec::new(),
        };
        let uses = places
            .into_iter()
            .map(|place| self.file_use(place, Access::Write));
        uses.collect()
    }

    fn may_use_another_repository(&self, action: &Action) -> bool {
        let mut names = self.state.variables.keys();
        action.extras.has_variables || names.any(|name| name.starts_with("GIT_"))
    }

    /// What a command throws away, unless the line has changed what that is.
    pub(super) fn discard(&mut self, action: &Action, facts: &Facts) -> Walked<Option<Discard>> {
        let trees = (facts.files.iter()).filter(|(_, access)| *access == Access::DeleteTree);
        let (kind, paths): (_, Vec<&Arg>) = match &facts.discards {
            Some(_) if self.history.has_changed_git || action.extras.has_variables => {
                return Ok(None);
            }
            Some((kind, paths)) => (*kind, paths.iter().collect()),
            None => (DiscardKind::Delete, trees.map(|(path, _)| path).collect()),
        };
        // After a link, `..` leads elsewhere than the text says. To Bash, `\` is part of a name.
        let is_bash = self.context.dialect == Dialect::Bash;
        let is_unclear = |path: &&Arg| !path.is_plain() || (is_bash && path.text.contains('\\'));
        if paths.is_empty() || paths.iter().any(is_unclear) || self.context.is_remote {
            return Ok(None);
        }
        let targets: Vec<_> = paths.iter().map(|path| self.state.locate(path)).collect();
        for target in targets.iter().flatten() {
            if !target.path.is_known() || self.may_hold_moved_files(target)? {
                return Ok(None);
            }
        }
        let is_after_a_move =
            kind == DiscardKind::ResetHard && !self.history.move_targets.is_empty();
        Ok((!is_after_a_move).then_some(Discard { kind, targets }))
    }

    /// Notes what a command has done.
    pub(super) fn remember(
        &mut self,
        action: &Action,
        facts: &Facts,
        output: &[Arg],
    ) -> Walked<()> {
        let changed = action.files.iter().filter(|file| file.access.changes());
        let is_git = (action.command.as_ref()).is_some_and(|command| command.name == "git");
        self.history.has_changed_git |=
            (is_git && action.effect != Effect::Reads && facts.discards.is_none())
                || changed
                    .clone()
                    .any(|file| file.location.name() == ".gitignore");
        for file in changed.filter(|file| file.access == Access::Write || facts.moves_files) {
            let path = file.location.text().to_owned();
            if facts.moves_files {
                self.history.move_targets.push(file.location.clone());
            } else if is_downloaded(output) {
                self.history.downloads.insert(path);
            } else if let [printed] = output
                && printed.text.len() > 1
            {
                self.spend(printed.text.len())?;
                // `>` is taken for `>>`, which can only show more.
                let text = self.history.texts.entry(path).or_default();
                text.extend([&printed.text, "\n"]);
            }
        }
        for (path, created) in &facts.creates {
            let locations = self.state.locate(path);
            let is_exact = |folder: &Location| {
                !folder.path.is_pattern && !folder.text().replace(NEW_NAME, "").contains(UNKNOWN)
            };
            let locations = locations.into_iter().filter(is_exact);
            match created {
                Created::Folder => self.state.new_folders.extend(locations),
                Created::Repository => self.history.repositories.extend(locations),
            }
        }
        Ok(())
    }
}
