//! What Git's commands throw away. Each function gives `None` for a form that does more, such as
//! one that names another commit.

use crate::arg::Arg;
use crate::discard::DiscardKind;
use crate::programs::arguments::Arguments;
use crate::programs::program::Discarded;

pub(super) fn has_only(arguments: &Arguments<'_>, options: &str) -> bool {
    arguments.flags.iter().all(|flag| flag.is(options))
}

fn is_head(revision: &Arg) -> bool {
    matches!(revision.text.as_str(), "HEAD" | "@")
}

/// Git expands wildcards itself and at any depth, so a pattern stands for its whole folder.
fn paths<'a>(pathspecs: impl Iterator<Item = &'a Arg>) -> Option<Vec<Arg>> {
    let path = |pathspec: &Arg| {
        let text = match pathspec.text.split_once(['*', '?', '[']) {
            Some((start, _)) => start.rsplit_once('/').map_or(".", |(folder, _)| folder),
            None => &pathspec.text,
        };
        let is_magic = pathspec.text.starts_with(':') || text.is_empty();
        (pathspec.is_known() && !is_magic).then(|| Arg::literal(text))
    };
    let paths: Vec<Arg> = pathspecs.map(path).collect::<Option<_>>()?;
    (!paths.is_empty()).then_some(paths)
}

/// Without `--`, the first operand may be a branch. Then no such path exists.
pub(super) fn checked_out(arguments: &Arguments<'_>) -> Discarded {
    let from_head = arguments.separator != Some(0) && is_head(arguments.operand(0)?);
    let revisions = usize::from(from_head);
    if !has_only(arguments, "-q --quiet") || arguments.separator > Some(revisions) {
        return None;
    }
    let kind = match from_head {
        true => DiscardKind::RevertToHead,
        false => DiscardKind::RevertToIndex,
    };
    Some((kind, paths(arguments.operands().skip(revisions))?))
}

pub(super) fn restored(arguments: &Arguments<'_>) -> Discarded {
    let is_plain = has_only(
        arguments,
        "-q --quiet -W --worktree -S --staged -s --source",
    ) && arguments.values("-s --source").all(is_head);
    let kind = match arguments.has("-S --staged -s --source") {
        true => DiscardKind::RevertToHead,
        false => DiscardKind::RevertToIndex,
    };
    Some((kind, paths(arguments.operands()).filter(|_| is_plain)?))
}

pub(super) fn reset(arguments: &Arguments<'_>) -> Discarded {
    let is_plain = arguments.has("--hard") && has_only(arguments, "--hard -q --quiet");
    (is_plain && arguments.operands().all(is_head))
        .then(|| (DiscardKind::ResetHard, vec![Arg::literal(".")]))
}

pub(super) fn cleaned(arguments: &Arguments<'_>) -> Discarded {
    let kind = DiscardKind::Clean {
        ignored: arguments.has("-x -X"),
    };
    let paths = match arguments.positions.is_empty() {
        true => vec![Arg::literal(".")],
        false => paths(arguments.operands())?,
    };
    has_only(arguments, "-f --force -d -q --quiet -x -X").then_some((kind, paths))
}
