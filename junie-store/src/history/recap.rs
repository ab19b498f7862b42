//! Tells a new conversation what the turns before it were asked, and what they did.

use std::collections::VecDeque;

use junie_protocol::{Content, Event};
use serde_json::json;

use super::record::HistoryRecord;
use crate::session::StoredSession;

/// Of what follows the first prompt, the latest is kept. One prompt of the longest kind fits.
const MAX_LATER_BYTES: usize = 320 << 10;
const MAX_STEP_BYTES: usize = 500;

const INTRODUCTION: &str = "# Earlier in this session

The user's message continues a conversation that was interrupted, and that you cannot remember. \
Below is its record, one JSON object a line: each `prompt` is what the user asked, and each `step` \
or `remark` is what you then did or said. Those steps have already run, so look at the project \
before you repeat one. The user's new message wins over anything here.";

impl StoredSession {
    /// The history's prompts and steps, as instructions for a Junie that starts anew. It is `None`
    /// if the history has no prompt. What the tools printed is left out.
    pub fn recap(&self) -> Option<String> {
        let records = self.history().ok()?.map_while(Result::ok);
        let mut records = records.skip_while(|record| !matches!(record, HistoryRecord::Turn(_)));
        let first = line_of(&records.next()?)?;
        let (mut later, mut bytes, mut left_out) = (VecDeque::new(), 0, 0);
        for line in records.filter_map(|record| line_of(&record)) {
            bytes += line.len();
            later.push_back(line);
            while bytes > MAX_LATER_BYTES {
                bytes -= later.pop_front()?.len();
                left_out += 1;
            }
        }
        if left_out > 0 {
            later.push_front(json!({ "linesLeftOut": left_out }).to_string());
        }
        later.push_front(first);
        Some(format!(
            "{INTRODUCTION}\n\n```jsonl\n{}\n```\n",
            Vec::from(later).join("\n")
        ))
    }
}

/// As JSON, so that no text can end the fence or pass for the user's.
fn line_of(record: &HistoryRecord) -> Option<String> {
    let short = |text: &str| text[..text.floor_char_boundary(MAX_STEP_BYTES)].to_owned();
    let line = match record {
        HistoryRecord::Turn(turn) => json!({ "prompt": turn.prompt }),
        HistoryRecord::Event(event) => match &**event {
            Event::Message(message) => match &message.content {
                Content::ToolUse(step) => {
                    let about = step
                        .input
                        .message
                        .as_deref()
                        .map(|text| format!(": {text}"));
                    json!({ "step": short(&format!("{}{}", step.step_name(), about.unwrap_or_default())) })
                }
                Content::Text(text) | Content::Answer(text) => json!({ "remark": short(text) }),
                _ => return None,
            },
            _ => return None,
        },
        _ => return None,
    };
    Some(line.to_string())
}
