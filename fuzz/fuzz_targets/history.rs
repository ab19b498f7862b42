//! Any bytes read without an error, and whatever came before, a later turn is found whole.
#![no_main]

use std::io::Cursor;

use junie_store::{History, HistoryRecord};

const LATER_TURN: &[u8] = br#"
{"type":"turn","data":{"number":3,"startedAt":1,"prompt":"later"}}
"#;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let history = History::new(Cursor::new([data, LATER_TURN].concat()));
    let records: Vec<HistoryRecord> = history.map(Result::unwrap).collect();
    assert!(matches!(records.last(), Some(HistoryRecord::Turn(turn)) if turn.prompt == "later"));

    // What `sessions show --json` prints is a history too.
    for record in records {
        let line = serde_json::to_vec(&record).unwrap();
        let again = History::new(Cursor::new(line)).last().unwrap().unwrap();
        assert_eq!(
            std::mem::discriminant(&again),
            std::mem::discriminant(&record)
        );
    }
});
