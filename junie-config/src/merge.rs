//! Lays one entry over another. Sections merge, lists add up, and the later value wins, but no
//! guard is weakened without a warning.

use junie_protocol::Problem;
use serde_json::{Map, Value};

/// Who made the later entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layer {
    /// It cannot weaken a guard.
    File,
    /// The person who starts this turn, who can.
    Override,
}

/// How two values of a guard compare.
enum Order {
    /// From the weakest to the strictest.
    Words(&'static [&'static str]),
    SmallerIsStricter,
    /// Neither is stricter, so the later one replaces the earlier.
    Unordered,
}

const GUARDS: [(&str, Order); 8] = [
    ("policy.preset", Order::Words(&["guarded", "read-only"])),
    (
        "policy.default",
        Order::Words(&["allow", "ask", "deny", "block"]),
    ),
    ("policy.onAsk", Order::Words(&["ask", "deny"])),
    (
        "sandbox.mode",
        Order::Words(&["off", "workspace", "read-only"]),
    ),
    ("limits.maxToolCalls", Order::SmallerIsStricter),
    ("limits.maxSessionCostUsd", Order::SmallerIsStricter),
    ("verify", Order::Unordered),
    ("outputSchema", Order::Unordered),
];

/// Returns a warning for each guard that the two entries disagree on.
pub(crate) fn merge(
    base: &mut Map<String, Value>,
    later: Map<String, Value>,
    layer: Layer,
) -> Vec<Problem> {
    let mut warnings = Vec::new();
    merge_section("", base, later, layer, &mut warnings);
    warnings
}

fn merge_section(
    prefix: &str,
    base: &mut Map<String, Value>,
    later: Map<String, Value>,
    layer: Layer,
    warnings: &mut Vec<Problem>,
) {
    for (key, new) in later {
        let path = format!("{prefix}{key}");
        let Some(old) = base.get_mut(&key) else {
            base.insert(key, new);
            continue;
        };
        if let Some((_, order)) = GUARDS.iter().find(|(guard, _)| *guard == path) {
            warnings.extend(merge_guard(&path, order, old, new, layer));
            continue;
        }
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => {
                merge_section(&format!("{path}."), old, new, layer, warnings)
            }
            (Value::Array(old), Value::Array(mut new)) => {
                new.retain(|item| item.is_object() || !old.contains(item));
                old.append(&mut new);
            }
            (old, new) => *old = new,
        }
    }
}

fn merge_guard(
    path: &str,
    order: &Order,
    old: &mut Value,
    new: Value,
    layer: Layer,
) -> Option<Problem> {
    let is_weaker = match order {
        Order::Words(words) => rank(&new, words) < rank(old, words),
        Order::SmallerIsStricter => new.as_f64() > old.as_f64(),
        Order::Unordered => new != *old,
    };
    if is_weaker && layer == Layer::File && !matches!(order, Order::Unordered) {
        return Some(Problem::warning(
            junie_codes::CONFIG_KEY_DROPPED,
            format!(
                "an earlier config file has a stricter `{path}`, which stays; change it there, or pass a flag"
            ),
        ));
    }
    *old = new;
    let message =
        format!("the `{path}` of an earlier config is replaced, and does not guard this turn");
    is_weaker.then(|| Problem::warning(junie_codes::GUARD_DROPPED, message))
}

fn rank(value: &Value, words: &[&str]) -> Option<usize> {
    let letters = |word: &str| word.trim().replace(['-', '_'], "").to_lowercase();
    let word = letters(value.as_str()?);
    words.iter().position(|known| letters(known) == word)
}
