//! Any line is a request or gets an error that quotes nothing, and no text of a message is lost.
#![no_main]

#[allow(dead_code, reason = "only the parser is fuzzed")]
#[path = "../../junie-adapter/src/serve/change_lines.rs"]
mod change_lines;
mod planted;
#[allow(dead_code, reason = "only the text is checked")]
#[path = "../../junie-adapter/src/serve/prompt.rs"]
mod prompt;
#[allow(dead_code, reason = "only the parser is fuzzed")]
#[path = "../../junie-adapter/src/serve/wire.rs"]
mod wire;

use junie_env::SessionDir;
use junie_scrub::KnownSecrets;
use planted::{KEY, planted};
use prompt::Prompt;
use wire::Request;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match Request::parse(planted(data).as_bytes()) {
        Err(problem) => assert!(!problem.contains(KEY) && !problem.contains('\n')),
        Ok(Request::Message { content }) => {
            let dir = SessionDir::new("/state", "fuzz".parse().unwrap());
            let Ok(prompt) = Prompt::read(&content, &dir, &KnownSecrets::default()) else {
                return;
            };
            let prompt = prompt.text;
            let items = content.as_array().into_iter().flatten();
            let mut texts = items
                .filter(|item| item["type"] == "text")
                .filter_map(|item| item["text"].as_str());
            assert!(texts.all(|text| prompt.contains(text.trim())) && prompt.trim() == prompt);
        }
        Ok(_) => {}
    }
});
