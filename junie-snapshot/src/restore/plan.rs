//! Decides what taking changes back would do.

use std::collections::{BTreeMap, HashSet};
use std::{fs, io};

use super::inspect::Inspector;
use super::step::{Finding, LeftAlone, Restore, Step};
use super::write::TEMPORARY_NAME;
use crate::node::are_same;
use crate::record::Keep;
use crate::store::copy_and_digest;
use crate::{Change, Content, Error, Node, Origin, Tree, TreePath, files, secrets};

impl Tree {
    /// Plans to take `changes` back, so that each path is as it was before. Other paths are never
    /// touched, so a folder that holds an ignored file stays.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the tree's folder is gone.
    pub fn plan_restore(&self, changes: &[Change]) -> Result<Restore, Error> {
        fs::read_dir(&self.root).map_err(Error::io("list", &self.root))?;
        let mut planner = Planner {
            tree: self,
            inspector: Inspector::new(self),
            steps: BTreeMap::new(),
            left_alone: BTreeMap::new(),
        };
        for change in changes {
            let current = planner.inspector.node(&change.path, Keep::No)?;
            match planner.step(change, current) {
                Ok(step) => drop(planner.steps.insert(change.path.clone(), step)),
                Err(reason) => planner.leave_alone(&change.path, reason),
            }
        }
        // A file that stays keeps its folder, which can keep another file from being restored.
        loop {
            let steps_before = planner.steps.len();
            planner.keep_only_copies(changes);
            planner.keep_occupied_folders();
            planner.drop_steps_without_folder();
            if planner.steps.len() == steps_before {
                break;
            }
        }
        Ok(Restore {
            steps: planner.steps.into_values().collect(),
            left_alone: planner.left_alone.into_iter().collect(),
        })
    }
}

struct Planner<'a> {
    tree: &'a Tree,
    inspector: Inspector<'a>,
    steps: BTreeMap<TreePath, Step>,
    left_alone: BTreeMap<TreePath, LeftAlone>,
}

impl Planner<'_> {
    fn leave_alone(&mut self, path: &TreePath, reason: LeftAlone) {
        self.steps.remove(path);
        self.left_alone.insert(path.clone(), reason);
    }

    fn step(&self, change: &Change, current: Option<Node>) -> Result<Step, LeftAlone> {
        let (target, expected) = (change.before, change.after);
        let current = current.map(|node| self.recognise(node, change));
        let is_folder = |node: Option<Node>| node.is_some_and(|node| node.is_folder());
        let finding = if are_same(current, target) {
            Finding::AlreadyRestored
        } else if are_same(current, expected)
            || (is_folder(current) && (is_folder(expected) || is_folder(target)))
        {
            Finding::AsExpected
        } else {
            Finding::ChangedSince
        };
        if finding != Finding::AlreadyRestored {
            self.check_target(target)?;
            self.check_current(change, current, finding)?;
        }
        Ok(Step {
            path: change.path.clone(),
            current,
            target,
            finding,
        })
    }

    /// The change knows more of a content than a look at the disk shows: that it holds a secret
    /// which is not known now, or that it is in the store though it is large.
    fn recognise(&self, node: Node, change: &Change) -> Node {
        let known = [change.after, change.before].map(|side| side?.content());
        let digest = match node.content() {
            Some(Content::TooLarge { size, .. }) => {
                let stored_size = |it: Content| {
                    Some(
                        self.tree
                            .store
                            .open(it.in_store()?)
                            .ok()?
                            .metadata()
                            .ok()?
                            .len(),
                    )
                };
                let could_match = known
                    .into_iter()
                    .flatten()
                    .any(|it| stored_size(it) == Some(size));
                let file = files::open_regular(&change.path.under(&self.tree.root)).ok();
                let file = file.filter(|_| could_match);
                file.and_then(|file| copy_and_digest(file, io::sink()).ok())
            }
            Some(Content::Stored(digest)) => Some(digest),
            _ => None,
        };
        let mut known = known.into_iter().flatten();
        let same = known.find(|content| digest.is_some() && content.digest() == digest);
        same.map_or(node, |content| node.holding(content))
    }

    fn check_target(&self, target: Option<Node>) -> Result<(), LeftAlone> {
        let Tree { store, secrets, .. } = self.tree;
        match target.and_then(|node| node.content()) {
            None => Ok(()),
            Some(Content::Redacted { .. }) => Err(LeftAlone::HeldSecret),
            Some(Content::TooLarge { .. }) => Err(LeftAlone::TooLarge),
            Some(Content::Unreadable { .. }) => Err(LeftAlone::Unreadable),
            Some(Content::Stored(digest)) => {
                let holds_secret = store
                    .copy_to(digest, io::sink())
                    .and_then(|()| secrets::found_in(&**secrets, store.open(digest)?));
                match holds_secret {
                    Ok(false) => Ok(()),
                    Ok(true) => Err(LeftAlone::HeldSecret),
                    Err(_) => Err(LeftAlone::CopyLost),
                }
            }
        }
    }

    /// What cannot be saved is not replaced.
    fn check_current(
        &self,
        change: &Change,
        current: Option<Node>,
        finding: Finding,
    ) -> Result<(), LeftAlone> {
        let secrets = &*self.tree.secrets;
        let held_unknown_secret = matches!(
            change.after.and_then(|node| node.content()),
            Some(Content::Redacted { fingerprint, .. }) if fingerprint != secrets.fingerprint()
        );
        match current.and_then(|node| node.content()) {
            None => Ok(()),
            Some(Content::Unreadable { .. }) => Err(LeftAlone::Unreadable),
            Some(_) if held_unknown_secret && finding == Finding::ChangedSince => {
                Err(LeftAlone::MayHoldSecret)
            }
            // Saving a large file only to delete it would free no space and bring nothing back.
            Some(Content::TooLarge { .. }) if change.before.is_none() => Err(LeftAlone::TooLarge),
            Some(Content::TooLarge { .. }) => {
                let file = files::open_regular(&change.path.under(&self.tree.root));
                match file.and_then(|file| secrets::found_in(secrets, file)) {
                    Ok(false) => Ok(()),
                    Ok(true) | Err(_) => Err(LeftAlone::TooLarge),
                }
            }
            Some(_) => Ok(()),
        }
    }

    /// After `mv .env notes`, deleting the new file would take the user's `.env` away.
    fn keep_only_copies(&mut self, changes: &[Change]) {
        for change in changes {
            let is_only_copy = match &change.origin {
                None => false,
                Some(Origin::Unrecorded) => true,
                Some(Origin::Path(old)) => self.left_alone.contains_key(old),
            };
            let step = self.steps.get(&change.path);
            if is_only_copy && step.is_some_and(|step| step.current.is_some()) {
                self.leave_alone(&change.path, LeftAlone::OnlyCopy);
            }
        }
    }

    fn keep_occupied_folders(&mut self) {
        let is_folder = |node: Option<Node>| node.is_some_and(|node| node.is_folder());
        let to_remove: Vec<Step> = (self.steps.values().rev())
            .filter(|step| is_folder(step.current) && !is_folder(step.target))
            .cloned()
            .collect();
        for step in to_remove {
            match step.target {
                _ if self.will_be_empty(&step.path) => {}
                Some(_) => self.leave_alone(&step.path, LeftAlone::FolderInTheWay),
                None => drop(self.steps.remove(&step.path)),
            }
        }
    }

    fn will_be_empty(&self, folder: &TreePath) -> bool {
        let will_go = |entry: fs::DirEntry| {
            let name = entry.file_name();
            let step = self.steps.get(&folder.child(name.as_encoded_bytes()));
            name == TEMPORARY_NAME
                || step.is_some_and(|it| it.target.is_none() && it.current.is_some())
        };
        let entries = fs::read_dir(folder.under(&self.tree.root));
        entries.is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(will_go)))
    }

    fn drop_steps_without_folder(&mut self) {
        let to_write = self.steps.values().filter(|step| step.target.is_some());
        let paths: Vec<TreePath> = to_write.map(|step| step.path.clone()).collect();
        let mut usable = HashSet::new();
        for path in paths {
            let unchecked = path.ancestors().take_while(|it| !usable.contains(it));
            let unchecked: Vec<TreePath> = unchecked.collect();
            match unchecked.iter().all(|folder| self.can_be_folder(folder)) {
                true => usable.extend(unchecked),
                false => self.leave_alone(&path, LeftAlone::FileInTheWay),
            }
        }
    }

    fn can_be_folder(&mut self, path: &TreePath) -> bool {
        match self.steps.get(path) {
            Some(step) => step.target.is_some_and(|node| node.is_folder()),
            None if path.is_root() => true,
            None => {
                let found = self.inspector.metadata(path);
                found.is_ok_and(|found| found.is_none_or(|it| it.is_dir()))
            }
        }
    }
}
