//! What differs between two snapshots.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::node::are_same;
use crate::snapshot::Entry;
use crate::{Content, Digest, Node, Snapshot, TreePath};

/// One path that differs. A rename is two changes, of which the new path's names the old one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// Where it is.
    pub path: TreePath,
    /// What was there.
    pub before: Option<Node>,
    /// What is there afterwards.
    pub after: Option<Node>,
    /// Where that came from, if it is not new.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// Where a file was before it was moved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    /// At another path of the earlier snapshot, which no longer has a file.
    Path(TreePath),
    /// Somewhere that was not recorded: it was ignored, or lay outside the tree.
    Unrecorded,
}

impl Change {
    /// The change that takes this one back.
    pub fn reversed(&self) -> Self {
        Self {
            path: self.path.clone(),
            before: self.after,
            after: self.before,
            origin: None,
        }
    }

    /// Whether a file or link is on either side, and not only a folder.
    pub fn touches_file(&self) -> bool {
        is_file(self.before) || is_file(self.after)
    }

    /// The contents that the store must keep for this change.
    pub fn digests(&self) -> impl Iterator<Item = Digest> + use<> {
        let nodes = [self.before, self.after].into_iter().flatten();
        nodes.filter_map(|node| node.content()?.in_store())
    }
}

/// The changes that lead from `before` to `after`, sorted by path.
pub fn compare(before: &Snapshot, after: &Snapshot) -> Vec<Change> {
    let is_unknown = |path: &TreePath| {
        let mut unlisted = before.unlisted.iter().chain(&after.unlisted);
        unlisted.any(|folder| path != folder && path.is_within(folder))
    };
    let mut changes = Vec::new();
    let mut add = |path: &TreePath, old: Option<&Entry>, new: Option<&Entry>| {
        let (before, after) = (old.and_then(|it| it.node), new.and_then(|it| it.node));
        if !are_same(before, after) && !is_unknown(path) {
            changes.push(Change {
                path: path.clone(),
                before,
                after,
                origin: None,
            });
        }
    };
    let mut earlier = before.entries.iter().peekable();
    for new in &after.entries {
        while let Some(old) = earlier.next_if(|old| old.path < new.path) {
            add(&old.path, Some(old), None);
        }
        add(
            &new.path,
            earlier.next_if(|old| old.path == new.path),
            Some(new),
        );
    }
    earlier.for_each(|old| add(&old.path, Some(old), None));

    find_moves_by_identity(&mut changes, before, after);
    find_moves_by_content(&mut changes);
    changes
}

/// The net effect of changes that were made one after another, sorted by path.
pub fn compose<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Vec<Change> {
    let mut net: BTreeMap<&TreePath, Change> = BTreeMap::new();
    for change in changes {
        let so_far = net.entry(&change.path).or_insert_with(|| change.clone());
        so_far.after = change.after;
        so_far.origin = None;
    }
    let differs = |change: &Change| !are_same(change.before, change.after);
    let mut net: Vec<Change> = net.into_values().filter(differs).collect();
    find_moves_by_content(&mut net);
    net
}

/// A moved file keeps its inode and its time of birth, even if it is then edited.
fn find_moves_by_identity(changes: &mut [Change], before: &Snapshot, after: &Snapshot) {
    let (mut departed, mut in_store) = (HashMap::new(), HashSet::new());
    for change in changes.iter().filter(|change| is_file(change.before)) {
        let Some(identity) = before
            .entry(&change.path)
            .and_then(|it| it.stamp.identity())
        else {
            continue;
        };
        if is_departure(change) {
            departed.insert(identity, change.path.clone());
        }
        if let Some(Content::Stored(_)) = change.before.and_then(|node| node.content()) {
            in_store.insert(identity);
        }
    }
    for change in changes.iter_mut().filter(|change| is_arrival(change)) {
        let stamp = after
            .entry(&change.path)
            .map(|entry| entry.stamp)
            .unwrap_or_default();
        let Some(identity @ (_, born)) = stamp.identity() else {
            continue;
        };
        let is_only_copy =
            born < before.started && !stamp.has_other_names && !in_store.contains(&identity);
        let old_path = departed.remove(&identity).map(Origin::Path);
        change.origin = old_path.or(is_only_copy.then_some(Origin::Unrecorded));
    }
}

fn find_moves_by_content(changes: &mut [Change]) {
    let claimed: HashSet<TreePath> = changes
        .iter()
        .filter_map(|change| match &change.origin {
            Some(Origin::Path(path)) => Some(path.clone()),
            _ => None,
        })
        .collect();
    let empty = Digest::of([]);
    let digest = |node: Option<Node>| node?.content()?.digest().filter(|it| *it != empty);
    let mut departed: HashMap<Digest, Vec<TreePath>> = HashMap::new();
    for change in changes.iter().rev() {
        if let Some(digest) = digest(change.before)
            && is_departure(change)
            && !claimed.contains(&change.path)
        {
            departed
                .entry(digest)
                .or_default()
                .push(change.path.clone());
        }
    }
    for change in changes {
        if is_arrival(change) && change.origin.is_none() {
            let old = digest(change.after).and_then(|digest| departed.get_mut(&digest)?.pop());
            change.origin = old.map(Origin::Path);
        }
    }
}

fn is_file(node: Option<Node>) -> bool {
    node.is_some_and(|node| !node.is_folder())
}

fn is_arrival(change: &Change) -> bool {
    !is_file(change.before) && is_file(change.after)
}

fn is_departure(change: &Change) -> bool {
    is_file(change.before) && !is_file(change.after)
}
