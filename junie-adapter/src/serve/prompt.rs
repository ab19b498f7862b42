//! Turns a host's message into the text of a task.

use serde_json::Value;

pub(crate) fn prompt_of(content: &Value) -> String {
    let parts: Vec<String> = match content {
        Value::Array(items) => items.iter().filter_map(describe).collect(),
        other => other.as_str().map(str::to_owned).into_iter().collect(),
    };
    parts.join("\n\n").trim().to_owned()
}

/// Junie takes only text, so attachments are named for it to open.
fn describe(item: &Value) -> Option<String> {
    let first_of = |fields: &[&str]| {
        let mut texts = fields.iter().filter_map(|field| item[field].as_str());
        texts.find(|text| !text.trim().is_empty())
    };
    let id = |field: &str| first_of(&[field]).unwrap_or_default();
    Some(match item["type"].as_str()? {
        "text" => first_of(&["text"])?.to_owned(),
        "image" => format!("[Image: {}]", first_of(&["path", "name", "url"])?),
        "file" => format!("[File: {}]", first_of(&["path", "name"])?),
        "tool_use" => format!(
            "[Tool call {}]: {} {}",
            id("id"),
            id("name"),
            as_text(&item["input"])
        ),
        "tool_result" => format!(
            "[Tool result {}]: {}",
            id("tool_use_id"),
            as_text(&item["content"])
        ),
        _ => return None,
    })
}

fn as_text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
