//! The list of changed files, after a turn and in `diff --stat`.

use console::{Alignment, Style, measure_text_width, pad_str};
use junie_protocol::{Change, ChangeKind};
use junie_scrub::KnownSecrets;

use super::text::printable;

/// A longer name does not push the others' counts to the right.
const MAX_ALIGNED_WIDTH: usize = 60;

/// One line for each file. `plain` says whether the stream takes colour.
pub(crate) fn change_lines(
    changes: &[Change],
    plain: &Style,
    secrets: &KnownSecrets,
) -> Vec<String> {
    let name = |change: &Change| {
        let name = match &change.kind {
            ChangeKind::Renamed { from } => format!("{from} → {}", change.path),
            _ => change.path.clone(),
        };
        printable(&name, secrets).replace('\n', "\\n")
    };
    let names: Vec<String> = changes.iter().map(name).collect();
    let widths = names.iter().map(|name| measure_text_width(name));
    let width = widths
        .filter(|&it| it <= MAX_ALIGNED_WIDTH)
        .max()
        .unwrap_or(0);

    let line = |(change, name): (&Change, &String)| {
        let mark = match change.kind {
            ChangeKind::Added => plain.apply_to("A").green(),
            ChangeKind::Deleted => plain.apply_to("D").red(),
            ChangeKind::Renamed { .. } => plain.apply_to("R").cyan(),
            _ => plain.apply_to("M").yellow(),
        };
        let mut line = format!("  {mark} {} ", pad_str(name, width, Alignment::Left, None));
        if let Some(added @ 1..) = change.lines_added {
            line += &format!(" {}", plain.apply_to(format!("+{added}")).green());
        }
        if let Some(removed @ 1..) = change.lines_removed {
            line += &format!(" {}", plain.apply_to(format!("-{removed}")).red());
        }
        line.trim_end().to_owned()
    };
    changes.iter().zip(&names).map(line).collect()
}

/// `None` if nothing changed.
pub(crate) fn totals(changes: &[Change]) -> Option<String> {
    let sum = |lines: fn(&Change) -> Option<u32>| -> u64 {
        changes.iter().filter_map(lines).map(u64::from).sum()
    };
    let (added, removed) = (sum(|it| it.lines_added), sum(|it| it.lines_removed));
    let files = match changes.len() {
        0 => return None,
        1 => "1 file".to_owned(),
        count => format!("{count} files"),
    };
    Some(format!("{files} changed, +{added} -{removed}"))
}
