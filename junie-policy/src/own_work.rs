//! Lets an agent throw away what it has made in this turn, with no question.

use std::path::{Path, PathBuf};

use junie_shell::{Access, Action, Arg, DiscardKind, Location};

use crate::places::{Places, Zone};
use crate::presets;

/// A line that discards more paths than this is asked about without a look at the files.
const MOST_PATHS: usize = 256;

/// The facts about a turn's files. The judge calls it only for what `guarded` would ask about.
pub trait OwnWork: Send + Sync {
    /// Whether this would destroy something, and all of that was made in this turn. When in doubt,
    /// it is `false`. A link to a folder is never the agent's own: `rm -r link/` empties the folder.
    fn is_own(&self, discard: &Discard) -> bool;

    /// Keeps a copy of what this would destroy, since the user's edits during a turn look like the
    /// agent's. It gives one sentence on how to get the copy back. The judge never calls it.
    ///
    /// # Errors
    ///
    /// Why there is no copy. The call is then denied.
    fn save(&self, discard: &Discard) -> Result<String, String>;

    /// The names in a folder, or none if it cannot be listed.
    fn names_in(&self, folder: &Path) -> Vec<String>;
}

/// A command that throws work away. Its paths are absolute, lie in the project, and exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Discard {
    /// `rm -r`.
    Delete(Vec<PathBuf>),
    /// `git checkout -- PATH` or `git restore PATH`.
    Revert {
        /// Files or folders.
        paths: Vec<PathBuf>,
        /// What they are replaced with.
        from: RevertFrom,
    },
    /// `git clean`.
    Clean {
        /// Files or folders.
        paths: Vec<PathBuf>,
        /// Whether it also deletes the files that Git ignores.
        ignored: bool,
    },
    /// `git reset --hard`, to `HEAD`.
    ResetHard {
        /// A folder in the repository.
        dir: PathBuf,
    },
}

/// What a revert puts in a file's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RevertFrom {
    /// The staged content.
    Index,
    /// The content of `HEAD`. What is staged may be overwritten too.
    Head,
}

/// Looks at the files behind the discards of one call.
pub(crate) struct Inspector<'a> {
    facts: &'a dyn OwnWork,
    places: &'a Places,
    paths_left: usize,
}

impl<'a> Inspector<'a> {
    pub(crate) fn new(facts: &'a dyn OwnWork, places: &'a Places) -> Self {
        Self {
            facts,
            places,
            paths_left: MOST_PATHS,
        }
    }

    /// What an action throws away, if all of that is the agent's own and nothing else is at risk.
    pub(crate) fn own_discards(
        &mut self,
        action: &Action,
        earlier: &[Action],
    ) -> Option<Vec<Discard>> {
        let discard = action
            .discard
            .as_ref()
            .filter(|_| presets::only_discards(action, self.places))?;
        let is_delete = discard.kind == DiscardKind::Delete;
        let places = self.places;
        let matters = |place: &Location| !is_delete || presets::is_risky_to_delete(place, places);
        let mut paths = Vec::new();
        for alternatives in discard
            .targets
            .iter()
            .filter(|places| places.iter().any(matters))
        {
            let mut found = Vec::new();
            for place in alternatives {
                found.extend(self.existing(place)?);
            }
            // What is missing now, and the line then makes, can hold nothing else.
            let is_made_by_the_line =
                is_delete && alternatives.iter().any(|place| is_written(place, earlier));
            if found.is_empty() && !is_made_by_the_line {
                return None;
            }
            for place in found.into_iter().filter(matters) {
                matches!(places.zone(&place), Zone::Project(_)).then_some(())?;
                paths.push(place.to_path());
            }
        }
        let discards = discards(discard.kind, paths);
        discards
            .iter()
            .all(|discard| self.facts.is_own(discard))
            .then_some(discards)
    }

    /// The paths that a location stands for. `None` if that cannot be told.
    fn existing(&mut self, place: &Location) -> Option<Vec<Location>> {
        let is_pattern = place.path.is_pattern;
        if is_pattern && (place.text().contains(['?', '[']) || place.text().contains("**")) {
            return None;
        }
        let mut found = vec![Location::default()];
        let mut names = place.names().peekable();
        while let Some(name) = names.next() {
            let is_wildcard = is_pattern && name.contains('*');
            let is_listed = is_wildcard || names.peek().is_none();
            let mut next = Vec::new();
            for folder in &found {
                let mut matching = vec![name.to_owned()];
                if is_listed {
                    matching = self.facts.names_in(&folder.to_path());
                    let has_exact = !is_wildcard && matching.iter().any(|entry| entry == name);
                    matching.retain(|entry| {
                        entry == name || (!has_exact && place.may_name(name, entry))
                    });
                    self.paths_left = self.paths_left.checked_sub(matching.len().max(1))?;
                }
                next.extend(
                    matching
                        .into_iter()
                        .map(|entry| folder.join(&Arg::literal(entry))),
                );
            }
            found = next;
        }
        Some(found)
    }
}

fn is_written(place: &Location, earlier: &[Action]) -> bool {
    let mut files = earlier.iter().flat_map(|action| &action.files);
    files.any(|file| file.access == Access::Write && file.location.below(place).is_some())
}

fn discards(kind: DiscardKind, paths: Vec<PathBuf>) -> Vec<Discard> {
    let revert = |paths, from| Discard::Revert { paths, from };
    vec![match kind {
        _ if paths.is_empty() => return Vec::new(),
        DiscardKind::Delete => Discard::Delete(paths),
        DiscardKind::RevertToIndex => revert(paths, RevertFrom::Index),
        DiscardKind::RevertToHead => revert(paths, RevertFrom::Head),
        DiscardKind::Clean { ignored } => Discard::Clean { paths, ignored },
        DiscardKind::ResetHard => {
            return paths
                .into_iter()
                .map(|dir| Discard::ResetHard { dir })
                .collect();
        }
    }]
}
