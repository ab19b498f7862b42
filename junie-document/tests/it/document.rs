use junie_document::{MAX_DOCUMENT_BYTES, read_document, read_document_as_typed};
use proptest::prelude::*;
use serde_json::{Value, json};

#[test]
fn every_way_of_saving_it_gives_the_same_value() {
    for text in [
        "{\n\t\"a\": [1, \"https://x/*y*/\"],\n\t\"b\": \"no\"\n}",
        "// banner\n{\n\"a\": [1, /* 2, */ \"https://x/*y*/\",],\n// \"c\": {},\n\"b\": \"no\", // why\n}",
        "# banner\n---\na:\n  - 1\n  - https://x/*y*/\n# c: {}\nb: no # why",
        "{a: [1, https://x/*y*/], b: no}",
        "base: &base\n  b: no\n<<: *base\na: [1, 'https://x/*y*/']",
    ] {
        let windows = format!("\u{feff}\r\n{}\r\n", text.replace('\n', "\r\n"));
        for saved in [text, &windows] {
            for read in [read_document, read_document_as_typed] {
                let mut value = read(saved).unwrap();
                value.as_object_mut().unwrap().remove("base");
                assert_eq!(value, json!({"a": [1, "https://x/*y*/"], "b": "no"}));
            }
        }
    }
    for empty in ["", "\u{feff}\n", "# nothing", "// nothing", "/* {} */"] {
        assert_eq!(read_document_as_typed(empty), Ok(Value::Null));
    }
}

#[test]
fn a_line_end_inside_a_string_is_the_same_on_every_system() {
    for text in ["{\"a\": \"one\ntwo\"}", "a: |\n  one\n  two\n"] {
        let value = read_document(text).unwrap();
        assert_eq!(read_document(&text.replace('\n', "\r\n")), Ok(value));
    }
}

#[test]
fn numbers_stay_as_typed() {
    let typed = [
        "1.20",
        "0042",
        "1e3",
        "0x1F",
        "+7",
        "1e999",
        "123456789012345678901234567890",
    ];
    for number in typed {
        for text in [
            format!("a: [{number}, 80, true]"),
            format!("{{\"a\": [{number}, 80, true]}}"),
        ] {
            let expected = json!({"a": [number, 80, true]});
            assert_eq!(read_document_as_typed(&text), Ok(expected), "{text}");
        }
    }
    assert_eq!(
        read_document_as_typed("7: &n [True, .inf, '', //a:b, /*.rs]\nb:"),
        Ok(json!({"7": ["True", ".inf", "", "//a:b", "/*.rs"], "b": null}))
    );
    assert_eq!(read_document("{\"a\": 1.20}"), Ok(json!({"a": 1.2})));
}

#[test]
fn an_error_gives_the_place_and_no_value() {
    for (text, expected) in [
        ("{\"a\": \"FAKE\"\n \"b\": 2}", "not valid JSON at line 1"),
        ("{\"FAKE\": 1,\n \"FAKE\": 2}", "key at line 2, column 2"),
        ("FAKE: 1\nFAKE: 2", "repeats a key at line 2, column 1"),
        ("a:\n\u{a0}b: FAKE", "web page does, at line 2"),
        ("```json\n{}\n```", "Markdown fence"),
        ("[mcp_servers.a]\ncommand = \"FAKE\"", "is TOML"),
        ("model = \"FAKE\"", "is TOML"),
        ("a:\n\tb: FAKE", "not valid YAML or JSON at line 2"),
        ("a:\n  // FAKE:\n    b: 1", "in YAML at line 2, column 3"),
        ("{a: b,\n //FAKE: {c: d}\n}", "in YAML at line 2, column 2"),
        ("{\"a\": [b, // \"FAKE\",\n c]}", "not valid JSON at line 1"),
    ] {
        let message = read_document(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
        assert!(!message.contains("FAKE"), "{message}");
    }
}

#[test]
fn size_depth_and_aliases_are_bounded() {
    let mut laughs = "a0: &a0 [x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..12 {
        let items = format!("*a{}, ", level - 1).repeat(8);
        laughs += &format!("a{level}: &a{level} [{items}]\n");
    }
    for text in [
        " ".repeat(MAX_DOCUMENT_BYTES + 1),
        "[".repeat(100_000),
        format!("{}1{}", "{\"a\":".repeat(500), "}".repeat(500)),
        "- ".repeat(100_000),
        laughs,
    ] {
        let message = read_document(&text).unwrap_err().to_string();
        assert!(message.ends_with("the right file"), "{message}");
    }
}

fn values() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        "[a-c/*#: \"\\\\\né😀]{0,6}".prop_map(Value::from),
    ];
    scalar.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map("[a-c/* ]{1,3}", inner, 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn json_is_read_as_it_was_written_under_either_banner(value in values()) {
        let value = json!({ "a": value });
        for banner in ["", "// banner\n", "# banner\n"] {
            let text = format!("{banner}{value:#}");
            prop_assert_eq!(&read_document_as_typed(&text).unwrap(), &value);
        }
    }
}
