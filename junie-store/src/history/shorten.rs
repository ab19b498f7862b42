//! Makes a record fit its cap, keeping its shape.

use serde::Serialize;
use serde_json::Value;

use super::record::HistoryRecord;

/// Ids, codes and the words of the format are shorter, so they stay whole.
const MIN_TEXT_BYTES: usize = 256;
/// A list keeps one item for this many bytes that a text keeps.
const TEXT_BYTES_PER_ITEM: usize = 64;

/// Adds `record` to `lines` as a line of at most `limit` bytes. A text that is cut says so at
/// its end; any other loss is told by a gap on the next line.
pub(super) fn push_line(lines: &mut Vec<u8>, record: &impl Serialize, limit: usize) {
    if push_if_it_fits(lines, record, limit) {
        return;
    }
    let mut record = serde_json::to_value(record).unwrap_or_default();
    // A part of the output would read as another output. The answer holds the same.
    let data = record["data"].as_object_mut();
    let has_lost_output = data.and_then(|data| data.shift_remove("output")).is_some();

    let mut text_bytes = limit / 2;
    let gap = loop {
        if text_bytes < MIN_TEXT_BYTES {
            break "A record was too large to keep.";
        }
        let mut has_lost_items = has_lost_output;
        let short = shortened(&record, text_bytes, &mut has_lost_items);
        if push_if_it_fits(lines, &short, limit) {
            if !has_lost_items {
                return;
            }
            break "The record above was too large to keep whole.";
        }
        text_bytes /= 2;
    };
    push_if_it_fits(lines, &HistoryRecord::gap(gap), limit);
}

fn push_if_it_fits(lines: &mut Vec<u8>, record: &impl Serialize, limit: usize) -> bool {
    let start = lines.len();
    let fits = serde_json::to_writer(&mut *lines, record).is_ok() && lines.len() - start < limit;
    if fits {
        lines.push(b'\n');
    } else {
        lines.truncate(start);
    }
    fits
}

fn shortened(value: &Value, text_bytes: usize, has_lost_items: &mut bool) -> Value {
    match value {
        Value::String(text) if text.len() > text_bytes => {
            let (kept, lost) = text.split_at(text.floor_char_boundary(text_bytes));
            format!("{kept}… [{} more bytes were not recorded]", lost.len()).into()
        }
        Value::Array(items) => {
            let count = text_bytes / TEXT_BYTES_PER_ITEM;
            *has_lost_items |= items.len() > count;
            let kept = items.iter().take(count);
            kept.map(|item| shortened(item, text_bytes, has_lost_items))
                .collect()
        }
        Value::Object(fields) => fields
            .iter()
            .map(|(name, field)| (name, shortened(field, text_bytes, has_lost_items)))
            .collect(),
        other => other.clone(),
    }
}
