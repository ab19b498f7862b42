//! The list of denied calls at the end of a turn.

use junie_protocol::DeniedCall;

/// A Junie that keeps trying must not push its answer off the screen.
const MOST_CALLS: usize = 10;

/// Each call once, with what would allow it.
pub(super) fn lines(denied: &[DeniedCall]) -> Vec<String> {
    let mut calls: Vec<&DeniedCall> = Vec::new();
    for call in denied {
        if !calls.contains(&call) {
            calls.push(call);
        }
    }
    let mut lines = Vec::new();
    for call in calls.iter().take(MOST_CALLS) {
        lines.push(format!("  ✗ {} {}", call.tool, call.summary));
        lines.extend(
            call.remedy
                .iter()
                .map(|remedy| format!("    to allow it: {remedy}")),
        );
    }
    if calls.len() > MOST_CALLS {
        let more = calls.len() - MOST_CALLS;
        lines.push(format!("  and {more} more, which `sessions show` lists"));
    }
    lines
}
