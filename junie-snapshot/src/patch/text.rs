//! The hunks of a text file.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput, Token};

const CONTEXT: u32 = 3;

/// How many lines a change adds and removes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineCounts {
    /// The lines that begin with `+` in its patch.
    pub added: u32,
    /// The lines that begin with `-`.
    pub removed: u32,
}

pub(super) fn is_text(content: &[u8]) -> bool {
    !content.contains(&0)
}

pub(super) fn count(before: &[u8], after: &[u8]) -> LineCounts {
    let diff = Diff::compute(Algorithm::Myers, &InternedInput::new(before, after));
    LineCounts {
        added: diff.count_additions(),
        removed: diff.count_removals(),
    }
}

pub(super) fn write_hunks(before: &[u8], after: &[u8], out: &mut Vec<u8>) {
    let input = InternedInput::new(before, after);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let edits: Vec<Hunk> = diff.hunks().collect();
    let share_context = |one: &Hunk, next: &Hunk| next.before.start - one.before.end <= 2 * CONTEXT;
    for group in edits.chunk_by(share_context) {
        write_group(&input, group, out);
    }
}

fn write_group(input: &InternedInput<&[u8]>, edits: &[Hunk], out: &mut Vec<u8>) {
    let (Some(first), Some(last)) = (edits.first(), edits.last()) else {
        return;
    };
    let lines_before = u32::try_from(input.before.len()).unwrap_or(u32::MAX);
    let lead = first.before.start.min(CONTEXT);
    let trail = (lines_before - last.before.end).min(CONTEXT);
    let old = first.before.start - lead..last.before.end + trail;
    let new = first.after.start - lead..last.after.end + trail;
    out.extend(format!("@@ -{} +{} @@\n", position(&old), position(&new)).bytes());

    let mut write = |sign: u8, side: &[Token], lines: Range<u32>| {
        for &token in &side[lines.start as usize..lines.end as usize] {
            let line = input.interner[token];
            out.push(sign);
            out.extend_from_slice(line);
            if !line.ends_with(b"\n") {
                out.extend_from_slice(b"\n\\ No newline at end of file\n");
            }
        }
    };
    let mut next = old.start;
    for edit in edits {
        write(b' ', &input.before, next..edit.before.start);
        write(b'-', &input.before, edit.before.clone());
        write(b'+', &input.after, edit.after.clone());
        next = edit.before.end;
    }
    write(b' ', &input.before, next..old.end);
}

fn position(lines: &Range<u32>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => format!("{}", lines.start + 1),
        count => format!("{},{count}", lines.start + 1),
    }
}
