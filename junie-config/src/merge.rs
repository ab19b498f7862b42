//! Lays one entry over another. Sections merge, lists add up, and the later value wins, but no
//! guard is weakened without a warning.

use junie_protocol::Problem;
use serde_json::{Map, Value};

use crate::guards::{Order, order_at};

/// Who made the later entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layer {
    /// It cannot weaken a guard.
    File,
    /// The person who starts this turn, who can.
    Override,
}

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
        if let Some(order) = order_at(&path) {
            warnings.extend(merge_guard(&path, order, old, new, layer));
            continue;
        }
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => {
                merge_section(&format!("{path}."), old, new, layer, warnings)
            }
            // `share` also takes one word, and the order counts: `none` drops what came before.
            (old, new) if path == "share" => {
                let items = |value: Value| value.as_array().cloned().unwrap_or_else(|| vec![value]);
                *old = [items(old.take()), items(new)].concat().into();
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
        Order::Unordered => !items(old).iter().all(|item| items(&new).contains(item)),
    };
    if is_weaker && layer == Layer::File && !matches!(order, Order::Unordered) {
        return Some(Problem::warning(
            junie_codes::CONFIG_KEY_DROPPED,
            format!(
                "`{path}` is ignored, because an earlier config file has a stricter value; change it there, or pass a flag"
            ),
        ));
    }
    *old = new;
    let message =
        format!("the `{path}` of an earlier config is replaced, so it does not apply to this turn");
    is_weaker.then(|| Problem::warning(junie_codes::GUARD_DROPPED, message))
}

/// One value counts as a list of one.
fn items(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn rank(value: &Value, words: &[&str]) -> Option<usize> {
    let word = value.as_str()?;
    words
        .iter()
        .position(|known| junie_words::is_same_word(word, known))
}
