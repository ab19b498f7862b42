use junie_scrub::Scrub;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::*;

#[test]
fn a_name_may_follow_its_value() {
    assert_eq!(
        scrub_json(r#"[{"value":"hunter2","x":[{}],"name":"DB_PASSWORD"}]"#),
        r#"[{"x":[{}],"name":"DB_PASSWORD"}]"#
    );
}

#[test]
fn an_escaped_credential_is_found_across_the_windows_of_a_long_string() {
    for position in [(256 << 10) - 9, 256 << 10] {
        let text = |value: &str| {
            format!(
                "{}token%3D{value}{}",
                " ".repeat(position),
                " ".repeat(80 << 10)
            )
        };
        assert!(Scrubber::default().scrub(&text("k7QzR2mWx8")) == text("[REDACTED]"));
    }
}

#[test]
fn a_string_with_too_many_credentials_goes_whole() {
    assert_eq!(
        Scrubber::default().scrub(&"auth=a ".repeat(100_001)),
        "[REDACTED]"
    );
}

fn documents() -> impl Strategy<Value = Value> {
    let leaf = prop::sample::select(vec![json!(1.5), json!(null), json!("a\":,]"), json!(KEY)]);
    leaf.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map("[a-c:]", inner, 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn without_key(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_key).collect(),
        Value::Object(entries) => {
            let kept = entries.iter().filter(|(_, value)| *value != KEY);
            kept.map(|(key, value)| (key, without_key(value))).collect()
        }
        secret if secret == KEY => json!("[REDACTED]"),
        other => other.clone(),
    }
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn a_changed_document_is_written_as_serde_json_would(document in documents()) {
        let expected = without_key(&document);
        prop_assert_eq!(scrub_json(&format!("{document}\n")), format!("{expected}\n"));
        prop_assert_eq!(scrub_json(&format!("{document:#}")), format!("{expected:#}"));
    }
}
