//! Finding the JSON in a report.

use junie_hooks::OutputSchema;
use proptest::prelude::*;
use serde_json::{Value, json};

fn verdict() -> OutputSchema {
    let schema =
        json!({"type": "object", "required": ["ok"], "properties": {"ok": {"type": "boolean"}}});
    OutputSchema::new(&schema).unwrap()
}

fn of_type(name: &str) -> OutputSchema {
    OutputSchema::new(&json!({"type": name})).unwrap()
}

#[test]
fn the_json_is_found_wherever_it_stands() {
    for report in [
        r#"{"ok": true}"#,
        "\u{feff}Done.\r\n```JSON\r\n{\"ok\": true}\r\n```\r\n### Changes\r\n- none",
        "~~~\n{\"ok\": true}\n~~~",
        "```json\n{\"ok\": true}",
        r#"```json {"ok": true}```"#,
        r#"See [1], [the docs](x), {braces}, a[0] and "quotes: `{"ok": true}`."#,
        r#"An open [ {"ok": true} and no more"#,
        r#"An open { and a lone " then {"ok": true} }"#,
        r#"["a quote {"ok": true}"#,
        r#"The form is {"ok": ...}, so: {"ok": true}"#,
        "Before: {\"ok\": false}\n```json\n{\"ok\": true}\n```\nnot {\"ok\": false, \"why\": 1}",
        "```json\n{\"ok\": false}\n```\nCorrected:\n```json\n{\"ok\": true}\n```",
        "{\"ok\": true}\n### Changes\n```json\n{\"name\": \"app\"}\n```",
        "```rust\nfn a() { [1]; }\n```\né [é {\"ok\": true}",
    ] {
        assert_eq!(
            verdict().find_in(report).ok(),
            Some(json!({"ok": true})),
            "{report}"
        );
    }
    for (kind, report, expected) in [
        ("array", "Nothing found: []", json!([])),
        ("array", "- [ ] see [1]: [\"a\"] or rows[0]", json!(["a"])),
        ("integer", "42\n\n### Changes", json!(42)),
        ("string", "It is:\n```json\n\"a\"\n```", json!("a")),
    ] {
        assert_eq!(
            of_type(kind).find_in(report).ok(),
            Some(expected),
            "{report}"
        );
    }
}

#[test]
fn a_wrong_answer_gets_its_reason_and_no_part_passes_for_it() {
    for (schema, report, reason) in [
        (verdict(), "", "holds no JSON"),
        (
            verdict(),
            r#"See [1]: {"ok": "FAKE"}"#,
            r#"at /ok, the value is not of type "boolean""#,
        ),
        (
            verdict(),
            r#"{"inner": {"ok": true}}"#,
            r#""ok" is a required property"#,
        ),
        (
            verdict(),
            r#"{"a": 1,, "inner": {"ok": true}}"#,
            "does not parse",
        ),
        (
            verdict(),
            r#"{"inner": {"ok": true}, "cut": "#,
            "does not parse",
        ),
        (verdict(), "```json\n{ok: true}\n```", "does not parse"),
        (of_type("array"), "- [ ] to do", "holds no JSON"),
        (
            of_type("array"),
            "Not [] but\n```json\n{\"findings\": 2}\n```",
            "is not of type",
        ),
        (of_type("array"), r#"[{"tags": ["a"]},]"#, "does not parse"),
    ] {
        let error = schema.find_in(report).unwrap_err();
        assert_eq!(error.code(), "junie_output_invalid");
        assert!(error.to_string().contains(reason), "{report}: {error}");
    }
}

#[test]
fn a_bad_schema_is_refused_and_nothing_is_fetched() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = format!("http://{}/schema.json", server.local_addr().unwrap());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "{}").unwrap();
    for schema in [
        json!("object"),
        json!({"type": "thing"}),
        json!({"approved": "boolean"}),
        json!({"pattern": "("}),
        json!({"$ref": "#/$defs/missing"}),
        json!({"$schema": address}),
        json!({"properties": {"a": {"$ref": address}}}),
        json!({"$ref": format!("file://{}", file.path().display())}),
    ] {
        let error = OutputSchema::new(&schema).unwrap_err();
        assert_eq!(error.code(), "junie_output_schema_invalid", "{schema}");
        assert!(std::error::Error::source(&error).is_some());
    }
    assert!(server.accept().is_err());

    let tree =
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "items": {"$ref": "#"}});
    assert!(
        OutputSchema::new(&tree)
            .unwrap()
            .find_in("[[], [[]]]")
            .is_ok()
    );
    let endless = OutputSchema::new(&json!({"type": "array", "allOf": [{"$ref": "#"}]}));
    assert!(endless.and_then(|schema| schema.find_in("{}")).is_err());
}

/// Quadratic work on any of these would not end.
#[test]
fn a_long_run_of_brackets_is_passed() {
    for piece in ["[", "{", "{\"", "{\"a\":", "[1,", "[\"[", "[] ", "```\n"] {
        let report = piece.repeat(200_000 / piece.len())
            + "\n\n```\n```json\n{\"ok\": true}\n```\n{\"ok\": true}";
        assert!(verdict().find_in(&report).is_ok(), "{piece}");
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<i32>().prop_map(Value::from),
        "[\\[\\]{}\"\\\\`\n é]{0,8}".prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            inner.prop_map(|value| json!({"more": value})),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, ..junie_fixtures::seeded() })]

    #[test]
    fn prose_around_the_answer_changes_nothing(
        data in any_json(),
        before in "[\\[\\]{}(),:a1é \n]{0,24}",
        after in "[\\[\\]{}(),:a1é\" \n]{0,24}",
        is_fenced: bool,
    ) {
        let answer = json!({"ok": true, "data": data});
        let text = if is_fenced { format!("\n```json\n{answer:#}\n```\n") } else { format!(" so {answer}") };
        prop_assert_eq!(verdict().find_in(&format!("{before}{text}{after}")).ok(), Some(answer));
    }
}
