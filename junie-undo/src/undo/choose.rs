//! Decides which turn is undone or redone, and which changes that takes back.

use std::collections::BTreeMap;

use junie_snapshot::{Change, Content, Node, compose};

use crate::git::ProgramChanges;
use crate::record::{Direction, Effects, Record, Stage};
use crate::{Error, Obstacle};

/// The last turn whose changes are in place. One that only made or removed empty folders has shown
/// no changes, so it comes after all others.
pub(super) fn to_undo(records: &[Record]) -> Result<(&Record, Option<Obstacle>), Error> {
    let last_with = |has_changes: fn(&Effects) -> bool| {
        records.iter().rfind(|record| match &record.stage {
            Stage::Open(_) => true,
            Stage::Closed(effects) => has_changes(effects) && !record.is_undone(),
            Stage::Unrecorded(_) => false,
        })
    };
    let chosen = (records.iter().rfind(|record| record.is_half_restored()))
        .or_else(|| last_with(Effects::touches_files))
        .or_else(|| last_with(|effects| !effects.files.is_empty()));
    let unrecorded = records.iter().rev().find_map(|record| match &record.stage {
        Stage::Unrecorded(reason) => Some((record.position, record.number, reason.clone())),
        _ => None,
    });
    match (chosen, unrecorded) {
        (Some(chosen), Some((position, turn, reason))) if position > chosen.position => {
            Ok((chosen, Some(Obstacle::LaterTurnUnrecorded { turn, reason })))
        }
        (Some(chosen), _) => Ok((chosen, None)),
        (None, Some((_, turn, reason))) => Err(Error::NotRecorded { turn, reason }),
        (None, None) => Err(Error::NothingToUndo),
    }
}

/// The turn that was undone last.
pub(super) fn to_redo(records: &[Record]) -> Result<&Record, Error> {
    let undone = records
        .iter()
        .filter(|it| it.is_undone() || it.is_half_restored());
    let latest = undone.max_by_key(|it| {
        (
            it.is_half_restored(),
            it.restores.last().map(|it| it.sequence),
        )
    });
    latest.ok_or(Error::NothingToRedo)
}

/// What the undos since the last finished redo did, taken together: an undo that was killed and run
/// again is two.
pub(super) fn effects_of_undo(record: &Record) -> Effects {
    let restores = &record.restores;
    let last_redo = restores
        .iter()
        .rposition(|it| it.direction == Direction::Redo && it.is_finished);
    let undos = restores[last_redo.map_or(0, |at| at + 1)..].iter();
    let undos: Vec<&Effects> = undos
        .filter(|it| it.direction == Direction::Undo)
        .map(|it| &it.effects)
        .collect();

    let mut programs: BTreeMap<_, ProgramChanges> = BTreeMap::new();
    for later in undos.iter().flat_map(|effects| &effects.programs) {
        let so_far = programs
            .entry(&later.folder)
            .or_insert_with(|| later.clone());
        so_far.files = net_effect(so_far.files.iter().chain(&later.files));
    }
    let head = undos.last().and_then(|effects| effects.head_after.clone());
    Effects {
        files: net_effect(undos.iter().flat_map(|effects| &effects.files)),
        programs: programs.into_values().collect(),
        head_before: head.clone(),
        head_after: head,
        ..Effects::default()
    }
}

/// A file that held a secret comes back as its copy without it. Nothing counts as moved, because
/// an undo deletes only what it has saved.
fn net_effect<'a>(changes: impl Iterator<Item = &'a Change>) -> Vec<Change> {
    let mut net = compose(changes);
    for change in &mut net {
        change.origin = None;
        change.before = change.before.map(without_secret);
    }
    net
}

pub(super) fn without_secret(node: Node) -> Node {
    match node.content() {
        Some(Content::Redacted { copy, .. }) => node.holding(Content::Stored(copy)),
        _ => node,
    }
}
