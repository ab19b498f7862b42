//! What is known of a shell at one point of a line: its folder and its variables.

use std::collections::BTreeMap;

use crate::arg::{Arg, Origin};
use crate::location::Location;
use crate::shell::Shell;

/// With more possible folders than this, the folder counts as unknown.
const MOST_FOLDERS: usize = 12;

/// Variables that every shell starts with, and their paths from the home.
const IN_THE_HOME: [(&str, &str); 5] = [
    ("HOME", ""),
    ("USERPROFILE", ""),
    ("XDG_CONFIG_HOME", "/.config"),
    ("APPDATA", "/AppData/Roaming"),
    ("LOCALAPPDATA", "/AppData/Local"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct State {
    /// Each folder that the shell may be in. There is at least one.
    pub(super) folders: Vec<Location>,
    /// Where `cd -` and `popd` lead.
    pub(super) earlier_folders: Vec<Location>,
    pub(super) variables: BTreeMap<String, Arg>,
    /// The folders that were not there before the line, and are now.
    pub(super) new_folders: Vec<Location>,
}

impl State {
    pub(super) fn new(folders: Vec<Location>) -> Self {
        Self {
            folders,
            earlier_folders: vec![Location::unknown(Origin::Inherited)],
            variables: BTreeMap::new(),
            new_folders: Vec::new(),
        }
    }

    /// The state of a new shell. It may inherit any variable, so one that the line has set must not
    /// fall back to its usual value.
    pub(super) fn of_child(&self, shell: &Shell) -> Self {
        let mut child = Self::new(self.folders.clone());
        let set = self
            .variables
            .iter()
            .filter(|(name, _)| child.value(name, shell).is_known());
        child.variables = set
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        child.new_folders.clone_from(&self.new_folders);
        child
    }

    /// About how many bytes a copy takes.
    pub(super) fn size(&self) -> usize {
        let folders = self
            .folders
            .iter()
            .chain(&self.earlier_folders)
            .chain(&self.new_folders)
            .map(|folder| folder.text().len());
        let variables = self
            .variables
            .iter()
            .map(|(name, value)| size_of::<Arg>() + name.len() + value.text.len());
        folders.chain(variables).sum()
    }

    pub(super) fn folder(&self) -> Arg {
        match &self.folders[..] {
            [only] if only.text().is_empty() => Arg::literal("/"),
            [only] => only.path.clone(),
            _ => Arg::unknown(Origin::Inherited),
        }
    }

    pub(super) fn value(&self, name: &str, shell: &Shell) -> Arg {
        let in_the_home = IN_THE_HOME.iter().find(|(known, _)| *known == name);
        let given = shell.variables.iter().find(|(known, _)| known == name);
        let given = given.map(|(_, value)| Arg::literal(value));
        match (
            self.variables.get(name).cloned().or(given),
            in_the_home,
            name,
        ) {
            (Some(value), ..) => value,
            (_, Some((_, path)), _) => Arg::literal(format!("{}{path}", shell.home.text())),
            (.., "PWD") => self.folder(),
            (.., "TMPDIR" | "TMP" | "TEMP") => Arg::literal("/tmp"),
            (.., "RANDOM" | "USER" | "_" | "@" | "*") => Arg::unknown(Origin::Computed),
            _ if name.starts_with(|first: char| first.is_ascii_digit()) => {
                Arg::unknown(Origin::Computed)
            }
            _ => Arg::unknown(Origin::Inherited),
        }
    }

    /// Where a path may lead.
    pub(super) fn locate(&self, path: &Arg) -> Vec<Location> {
        let mut locations: Vec<Location> = self
            .folders
            .iter()
            .map(|folder| folder.join(path))
            .collect();
        locations.dedup();
        locations
    }

    pub(super) fn enter(&mut self, folders: Vec<Location>) {
        self.earlier_folders = std::mem::replace(&mut self.folders, folders);
    }

    /// Keeps what holds whichever of the two states the shell is in.
    pub(super) fn merge(&mut self, other: &Self) {
        merge_folders(&mut self.folders, &other.folders);
        merge_folders(&mut self.earlier_folders, &other.earlier_folders);
        let shared = self.new_folders.iter().zip(&other.new_folders);
        let shared = shared.take_while(|(own, others)| own == others).count();
        self.new_folders.truncate(shared);
        for (name, value) in &other.variables {
            let own = self
                .variables
                .entry(name.clone())
                .or_insert_with(|| Arg::unknown(Origin::Computed));
            if own != value {
                *own = Arg::unknown(own.origin.max(value.origin).max(Origin::Computed));
            }
        }
        for (_, value) in self
            .variables
            .iter_mut()
            .filter(|(name, _)| !other.variables.contains_key(*name))
        {
            *value = Arg::unknown(value.origin.max(Origin::Computed));
        }
    }
}

fn merge_folders(folders: &mut Vec<Location>, others: &[Location]) {
    for other in others {
        if !folders.contains(other) {
            folders.push(other.clone());
        }
    }
    if folders.len() > MOST_FOLDERS {
        *folders = vec![Location::unknown(Origin::Inherited)];
    }
}
