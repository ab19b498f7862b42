use crate::*;

fn answer_of(json_string: &[u8]) -> String {
    let start = format!("{SESSION}\n{{\"type\":\"result\",\"errorCode\":[],\"result\":\"");
    let stdout = [start.as_bytes(), json_string, b"\"}\n"].concat();
    decode_bytes(&stdout).completion().answer.clone()
}

#[test]
fn a_stream_as_editors_save_it_reads_the_same() {
    let clean = decode(&[SESSION, RESULT]);
    for saved in [
        format!("\u{feff}{SESSION}\r\n{RESULT}\r\n"),
        format!("\n\n{SESSION}\n \t\r\n\t{RESULT}"),
    ] {
        assert_eq!(decode_bytes(saved.as_bytes()), clean);
    }
}

#[test]
fn only_lf_ends_a_line() {
    let answer = "a\u{2028}b\u{2029}c\u{85}d";
    assert_eq!(answer_of(answer.as_bytes()), answer);
}

#[test]
fn broken_unicode_becomes_the_replacement_character() {
    assert_eq!(answer_of(b"a\xffb"), "a\u{fffd}b");
    for (escaped, expected) in [
        (r"cut \ud83d", "cut \u{fffd}"),
        (r"\ude00\ud83d\n", "\u{fffd}\u{fffd}\n"),
        (r"\ud83d\ud83d\ude00\uDE00\u00e9", "\u{fffd}😀\u{fffd}é"),
        (r"\ud83d\u0041", "\u{fffd}A"),
        (r"\\ud83d \\\ud83d", "\\ud83d \\\u{fffd}"),
    ] {
        assert_eq!(answer_of(escaped.as_bytes()), expected);
    }
}

#[test]
fn the_record_limit_is_exact_and_does_not_wait_for_the_end_of_the_line() {
    let directive = |limit, bytes: &[u8]| {
        let decoder = Decoder::new().max_record_bytes(limit);
        decode_chunks(decoder, bytes.chunks(7), Ending::Exited(0), "").directive
    };
    assert_eq!(
        directive(SESSION.len(), SESSION.as_bytes()),
        Directive::Continue
    );
    assert_eq!(
        directive(SESSION.len() - 1, SESSION.as_bytes()),
        Directive::Stop
    );
}

#[test]
fn deep_nesting_in_a_field_is_skipped_without_recursion() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let record = format!(r#"{{"type":"new","message":{deep},"changes":{deep},"x":{deep}}}"#);
    assert_eq!(
        decode(&[SESSION, &record, RESULT]).completion().answer,
        "Done."
    );
}
