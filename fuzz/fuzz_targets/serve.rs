//! Any line is a request or gets an error that quotes nothing, and no text of a message is lost.
#![no_main]

mod planted;
#[path = "../../junie-adapter/src/serve/prompt.rs"]
mod prompt;
#[allow(dead_code, reason = "only the parser is fuzzed")]
#[path = "../../junie-adapter/src/serve/wire.rs"]
mod wire;

use planted::{KEY, planted};
use wire::Request;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match Request::parse(planted(data).as_bytes()) {
        Err(problem) => assert!(!problem.contains(KEY) && !problem.contains('\n')),
        Ok(Request::Message { content }) => {
            let prompt = prompt::prompt_of(&content);
            let items = content.as_array().into_iter().flatten();
            let mut texts = items
                .filter(|item| item["type"] == "text")
                .filter_map(|item| item["text"].as_str());
            assert!(texts.all(|text| prompt.contains(text.trim())) && prompt.trim() == prompt);
        }
        Ok(_) => {}
    }
});
