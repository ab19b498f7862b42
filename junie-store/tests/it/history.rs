use std::fs;
use std::io::Cursor;

use junie_protocol::{Decoder, Ending, Event, Operation, Problem};
use junie_store::{History, HistoryRecord};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::records::{Stored, completed, report_of};

const FILE: &str = "history.jsonl";

fn step(output: &str) -> Vec<Event> {
    let line = json!({"type": "step", "name": "ls", "output": output});
    let mut events = Vec::new();
    let _ = Decoder::new().feed(format!("{line}\n").as_bytes(), &mut events);
    events
}

fn as_json(history: History) -> Vec<Value> {
    history.map(|record| json!(record.unwrap())).collect()
}

fn read(session: &Stored) -> Vec<Value> {
    as_json(session.dir.history().unwrap())
}

/// One field of each record of a type.
fn fields(records: &[Value], kind: &str, field: &str) -> Vec<Value> {
    let records = records.iter().filter(|record| record["type"] == kind);
    records
        .map(|record| record["data"][field].clone())
        .collect()
}

#[test]
fn a_turn_is_recorded_in_order_and_only_appended_to() {
    let session = Stored::new();
    assert!(read(&session).is_empty());
    let mut recorder = session.begin("Look around");
    recorder.events(&[junie_protocol::Event::Verdict(junie_protocol::Verdict {
        tool: "bash".into(),
        summary: "ls".into(),
        decision: "allow".into(),
        reason: "It reads.".into(),
    })]);
    recorder.events(&step("a.txt"));
    recorder.events(&[
        Event::Operation(Operation::started("id", "Running")),
        Event::Error(Problem::warning("junie_empty_result", "Hm.")),
        Event::Stop,
    ]);
    assert_eq!(recorder.finish(&completed("Done.", Some(0.5))), None);

    let records = read(&session);
    let kinds: Vec<_> = records.iter().map(|record| &record["type"]).collect();
    assert_eq!(
        kinds,
        [
            "turn", "verdict", "message", "message", "error", "result", "stop", "exit"
        ]
    );
    let stored = fs::read_to_string(session.file(FILE)).unwrap();
    assert_eq!(
        stored.lines().collect::<Vec<_>>(),
        records.iter().map(Value::to_string).collect::<Vec<_>>()
    );

    session.turn("More", None);
    assert!(
        fs::read_to_string(session.file(FILE))
            .unwrap()
            .starts_with(&stored)
    );
    #[cfg(unix)]
    for name in [FILE, "summary.json"] {
        let mode = std::os::unix::fs::MetadataExt::mode(&fs::metadata(session.file(name)).unwrap());
        assert_eq!(mode & 0o777, 0o600);
    }
}

#[test]
fn without_history_only_the_totals_are_kept() {
    let session = Stored::new();
    let (mut recorder, _) = session.begin_with(session.scratch.path(), |start| {
        (start.prompt, start.totals_only) = ("private".to_owned(), true);
    });
    recorder.events(&step("private"));
    assert_eq!(recorder.finish(&completed("private", Some(0.5))), None);
    assert_eq!(fs::read_dir(session.dir.root()).unwrap().count(), 1);
    assert!(
        !fs::read_to_string(session.file("summary.json"))
            .unwrap()
            .contains("private")
    );
    assert_eq!(session.dir.summary().unwrap().cost_usd, Some(0.5));

    session.turn("public", None);
    let records = read(&session);
    assert!(
        records[0]["data"]["message"]
            .as_str()
            .unwrap()
            .starts_with("Turn 1 is not here")
    );
    assert_eq!(fields(&records, "turn", "number"), [2]);
}

#[test]
fn a_record_over_its_cap_says_what_it_lost() {
    let session = Stored::new();
    let mut recorder = session.begin(&"\u{1}".repeat(300_000));
    recorder.events(&step(&"é".repeat(10_000)));
    let changes = vec![json!({"afterRelativePath": "p".repeat(200)}); 3000];
    let result = json!({"type": "result", "result": "Done.", "errorCode": [], "changes": changes});
    let mut report = report_of(&result, Ending::Exited(0));
    report.output = Some(json!(["x".repeat(300_000)]));
    assert_eq!(recorder.finish(&report), None);

    let stored = fs::read_to_string(session.file(FILE)).unwrap();
    assert!(stored.lines().all(|line| line.len() < 256 * 1024));
    assert!(stored.contains("é… [15904 more bytes were not recorded]"));
    let records = read(&session);
    assert!(
        records[0]["data"]["prompt"]
            .as_str()
            .unwrap()
            .ends_with("not recorded]")
    );
    assert_eq!(fields(&records, "result", "answer"), ["Done."]);
    assert_eq!(fields(&records, "result", "output"), [Value::Null]);
    assert_eq!(
        fields(&records, "gap", "message"),
        ["The record above was too large to keep whole."]
    );
}

#[test]
fn a_session_at_the_cap_keeps_its_newest_results() {
    let session = Stored::new();
    let flood = step(&"x".repeat(7900));
    for answer in ["one", "two", "three"] {
        let mut recorder = session.begin("go");
        (0..600).for_each(|_| recorder.events(&flood));
        assert_eq!(recorder.finish(&completed(answer, Some(1.0))), None);
    }
    let files = fs::read_dir(session.dir.root()).unwrap();
    let bytes: u64 = files
        .map(|file| file.unwrap().metadata().unwrap().len())
        .sum();
    assert!(bytes < 9 << 20, "{bytes}");

    let records = read(&session);
    assert_eq!(fields(&records, "result", "answer"), ["two", "three"]);
    let cut = "The turn's steps past 4 MiB were not recorded.";
    let dropped = "Turn 1 is not here: the history was off, or has since reached its size limit.";
    assert_eq!(fields(&records, "gap", "message"), [dropped, cut, cut]);
    assert_eq!(session.dir.summary().unwrap().cost_usd, Some(3.0));
}

#[test]
fn a_history_that_cannot_be_written_warns_and_the_cost_still_counts() {
    let session = Stored::new();
    fs::create_dir_all(session.file(FILE)).unwrap();
    let mut recorder = session.begin("go");
    recorder.events(&step("a"));
    let warning = recorder.finish(&completed("Done.", Some(0.5))).unwrap();
    assert_eq!(
        (&*warning.code, warning.fatal),
        ("junie_history_failed", false)
    );
    assert_eq!(session.dir.summary().unwrap().cost_usd, Some(0.5));
}

#[test]
fn a_file_that_an_editor_saved_reads_the_same() {
    let session = Stored::new();
    session.turn("go", Some(0.5));
    let clean = fs::read_to_string(session.file(FILE)).unwrap();
    let saved = format!("\u{feff}{}", clean.replace('\n', " \r\n\r\n").trim_end());
    assert_eq!(as_json(History::new(Cursor::new(saved))), read(&session));
}

#[test]
fn a_run_of_damaged_lines_is_one_gap() {
    let lines = format!("banner\n{}\n{{\"type\":\"stop\"}}\n", "\0".repeat(3 << 20));
    let records = as_json(History::new(Cursor::new(lines)));
    let gap = json!({"type": "gap", "data": {"message": "2 lines of the history are damaged."}});
    assert_eq!(records, [gap, json!({"type": "stop"})]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..junie_fixtures::seeded() })]

    #[test]
    fn a_kill_at_any_byte_loses_one_line_at_most(text: String, cut: Index) {
        let session = Stored::new();
        let mut recorder = session.begin(&text);
        recorder.events(&step(&text));
        let whole = read(&session);
        let mut bytes = fs::read(session.file(FILE)).unwrap();
        bytes.truncate(cut.index(bytes.len() + 1));
        fs::write(session.file(FILE), &bytes).unwrap();
        session.turn("next", None);

        let records = read(&session);
        let whole_lines = bytes.iter().filter(|byte| **byte == b'\n').count();
        prop_assert_eq!(&records[..whole_lines], &whole[..whole_lines]);
        let next = &records[records.len() - 4..];
        prop_assert_eq!(fields(next, "turn", "prompt"), ["next"]);
        prop_assert_eq!(fields(next, "result", "status"), ["completed"]);
    }

    #[test]
    fn any_bytes_are_read_without_an_error(bytes: Vec<u8>) {
        for record in History::new(Cursor::new(bytes)) {
            let is_gap = matches!(record, Ok(HistoryRecord::Gap { .. }));
            prop_assert!(is_gap);
        }
    }
}
