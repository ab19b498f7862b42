//! Finding the JSON in a report.

use junie_checks::{Checks, Failure, OutputSchema};
use proptest::prelude::*;
use serde_json::{Value, json};

trait FindIn {
    fn find_in(&self, report: &str) -> Result<Value, Failure>;
}

impl FindIn for OutputSchema {
    fn find_in(&self, report: &str) -> Result<Value, Failure> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        let checks = Checks::new().with(self.clone());
        runtime
            .unwrap()
            .block_on(checks.conclude(report))
            .map(Option::unwrap)
    }
}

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
        r#"An open [ and {"ok": true} and no more"#,
        r#"An open { and a lone " then {"ok": true} }"#,
        r#"["a quote {"ok": true}"#,
        "```json\n{\"ok\": true}```\nDone.",
        "The form is {\"ok\": ...}, so:\n```json\n{\"ok\": true}\n```\n### Changes",
        "Done.\n```json\n{\"ok\": true}\n```\nSee [1], `{}` and [\"a\", 2].",
        "For example:\n```json\n{\"ok\": false}\n```\nMy verdict:\n{\n  \"ok\": true\n}\n",
        "{\"ok\":true}\nAgain:\n```json\n{ \"ok\": true }\n```\nSo {\"ok\": true}.",
        "```js\nreturn {\"ok\": false};\n```\nSo {\"ok\": true}.",
        "```json\n{\"ok\": true}\n```\n```rust\nlet a = Point { x: 1 };\n```",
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
        (verdict(), r#"[{"ok": true}, {"ok": fa"#, "does not parse"),
        (of_type("array"), "- [ ] to do", "holds no JSON"),
        (
            of_type("array"),
            "Not [] but\n```json\n{\"findings\": 2}\n```",
            "is not of type",
        ),
        (of_type("array"), r#"[{"tags": ["a"]},]"#, "does not parse"),
    ] {
        let error = schema.find_in(report).unwrap_err();
        assert_eq!(error.code, "junie_output_invalid");
        assert!(error.to_string().contains(reason), "{report}: {error}");
    }
}

#[test]
fn an_example_never_stands_in_for_the_answer() {
    const EXAMPLE: &str = "```json\n{\"ok\": true}\n```";
    const UNCLEAR: &str = "not clear which one";
    for (report, reason) in [
        (format!("{EXAMPLE}\n{{\"ok\": \"no\"}}"), "is not of type"),
        (
            format!("{EXAMPLE}\n{{\"rejected\": 1}}"),
            "required property",
        ),
        (format!("{EXAMPLE}\nfalse"), "is not of type"),
        (format!("{EXAMPLE}\n{{\"ok\": false,}}"), "does not parse"),
        (format!("{EXAMPLE}\n{{\"ok\": fal"), UNCLEAR),
        (format!("{EXAMPLE}\n{{ok: false}}"), "does not parse"),
        (format!("{EXAMPLE}\n{{'ok': False}}"), "does not parse"),
        (format!("{EXAMPLE}\nBut it is {{\"ok\": false}}"), UNCLEAR),
        (format!("{EXAMPLE}\n{{\"ok\": false}}\nThanks."), UNCLEAR),
        (
            format!("{EXAMPLE}\n```jsonc\n{{\"ok\": false}}\n```"),
            UNCLEAR,
        ),
        (
            format!("{EXAMPLE}\n```text\nverdict: {{\"ok\": false}}\n```"),
            UNCLEAR,
        ),
        (
            format!("```json\n{{\"ok\": false}}\n```\nOnce fixed:\n{EXAMPLE}"),
            UNCLEAR,
        ),
        (
            format!("My verdict is {{\"ok\": false}}. Once fixed:\n{EXAMPLE}"),
            UNCLEAR,
        ),
        (
            format!("{{\"ok\": false}}\nOnce fixed:\n{EXAMPLE}"),
            UNCLEAR,
        ),
        (
            r#"Not {"ok": true, "long": 1} but {"ok": false}"#.to_owned(),
            UNCLEAR,
        ),
        (
            "```js\nreturn {\"ok\": true};\n```\nNo.".to_owned(),
            "only inside a block",
        ),
        (
            format!("````md\n{EXAMPLE}\n````\nNo."),
            "only inside a block",
        ),
    ] {
        let error = verdict().find_in(&report).unwrap_err();
        assert!(error.message.contains(reason), "{report}: {error}");
    }
    let findings = of_type("array").find_in("```json\n[\"a bug\"]\n```\nIn fact: []");
    assert!(findings.unwrap_err().message.contains(UNCLEAR));
}

/// Exponential work on this would not end.
#[test]
fn a_recursive_choice_is_judged_at_any_depth() {
    let branch = |name: &str| json!({"type": "object", "required": [name], "properties": {"next": {"$ref": "#"}}});
    let schema = json!({"oneOf": [branch("a"), branch("b"), branch("c")]});
    let schema = OutputSchema::new(&schema).unwrap();
    let nested = |last: &str| format!("{}{last}{}", r#"{"a":1,"next":"#.repeat(60), "}".repeat(60));
    assert!(schema.find_in(&nested(r#"{"b":1}"#)).is_ok());
    assert!(
        schema
            .find_in(&nested("0"))
            .unwrap_err()
            .message
            .contains("differs")
    );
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
    assert!(
        endless
            .ok()
            .is_none_or(|schema| schema.find_in("{}").is_err())
    );
}

/// Quadratic work on any of these would not end.
#[test]
fn a_long_run_of_brackets_is_read_to_its_end() {
    for piece in ["[", "{", "{\"", "{\"a\":", "[1,", "[\"[", "[] ", "```\n"] {
        let report = piece.repeat(200_000 / piece.len())
            + "\n\n```json\n{\"ok\": true}\n```\n{\"ok\": \"last\"}";
        assert!(verdict().find_in(&report).is_err(), "{piece}");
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
        before in "[\\[\\]{}(),a1é ]{0,24}",
        after in "[\\[\\]{}(),a1é ]{0,24}",
        is_fenced: bool,
    ) {
        let answer = json!({"ok": true, "data": data});
        let text = if is_fenced { format!("\n```json\n{answer:#}\n```\n") } else { format!(" so {answer}") };
        prop_assert_eq!(verdict().find_in(&format!("So {before}{text}{after}.")).ok(), Some(answer));
    }

    #[test]
    fn of_two_values_the_earlier_is_never_the_answer(
        data in any_json(),
        first in prop::sample::select(&FORMS[..]),
        second in prop::sample::select(&FORMS[..]),
        ending in prop::sample::select(&["", "\n### Changes\n- none"][..]),
    ) {
        let (example, answer) = (json!({"ok": true}), json!({"ok": data}));
        let shown = |form: &str, json: &Value| form.replace('@', &json.to_string());
        let report = format!("{}\n{}{ending}", shown(first, &example), shown(second, &answer));
        prop_assert!(verdict().find_in(&report).is_err());
    }
}

const FORMS: [&str; 6] = [
    "@",
    "So @.",
    "> `@`",
    "```json\n@\n```",
    "~~~\n@\n~~~",
    "```js\n@\n```",
];
