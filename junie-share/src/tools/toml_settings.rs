//! Settings in TOML, as Cargo and uv keep them.

use std::path::Path;

use toml::{Table, Value};

use crate::plan::Plan;

pub(super) fn read(plan: &mut Plan<'_>, file: &Path) -> Option<Table> {
    let text = plan.text(file)?;
    let settings = text.parse::<Table>();
    // The parser's own message quotes the line, which may hold a token.
    if let Err(error) = &settings {
        let start = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(start).filter(|b| *b == b'\n').count();
        plan.unusable(file, &format!("line {line} is not TOML"));
    }
    settings.ok()
}

/// Takes the credentials out, at any depth.
pub(super) fn remove_credentials(plan: &mut Plan<'_>, settings: &mut Table) {
    filter_table(plan, settings, "", "");
}

fn filter_table(plan: &mut Plan<'_>, table: &mut Table, path: &str, parent: &str) {
    table.retain(|key, value| {
        let name = match key {
            // Users name aliases as they like.
            _ if parent == "alias" => "",
            // As in Cargo's `[env] NAME = { value = "..." }`.
            "value" => parent,
            _ => key,
        };
        let path = format!("{path}.{key}");
        let is_clean = plan.keep_as(&path[1..], "", key).as_deref() == Some(key);
        is_clean && filter_value(plan, value, &path, name)
    });
}

/// Returns whether the value stays.
fn filter_value(plan: &mut Plan<'_>, value: &mut Value, path: &str, name: &str) -> bool {
    match value {
        Value::String(text) => {
            let kept = plan.keep_as(&path[1..], name, text);
            kept.map(|kept| *text = kept).is_some()
        }
        Value::Array(items) => (items.iter_mut()).all(|item| filter_value(plan, item, path, name)),
        Value::Table(table) => {
            let had_value = table.contains_key("value");
            filter_table(plan, table, path, name);
            had_value == table.contains_key("value")
        }
        _ => true,
    }
}

/// Calls `visit` on each value at `path`, in which `*` stands for every key.
pub(super) fn each(table: &mut Table, path: &str, visit: &mut impl FnMut(&mut Value)) {
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    for (key, value) in table.iter_mut() {
        match value {
            _ if first != "*" && first != key => {}
            _ if rest.is_empty() => visit(value),
            Value::Table(table) => each(table, rest, visit),
            _ => {}
        }
    }
}
