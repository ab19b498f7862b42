use std::sync::Arc;

use junie_scrub::{Scrub, is_weak_secret};
use proptest::prelude::*;
use proptest::sample::select;
use secrecy::ExposeSecret;
use serde_json::json;

use crate::*;

const LOGS: &[&str] = &[
    "A=1\nLLM_KEY=§\nB=2",
    "A=1\0MY_LLM_KEY=§\0",
    "declare -x LLM_KEY=\"§\"",
    "{LLM_KEY=§, B=2}",
    "LLM_KEY: '§'",
    "LLM_KEY        §",
    "env['LLM_KEY'] = '§'",
    r#"{"LLM_KEY":"§"}"#,
    r#"[["LLM_KEY", "§"]]"#,
    r#"{"name":"LLM_KEY","value":"§"}"#,
    "{\r\n  \"key\": \"LLM_KEY\",\r\n  \"value\": \"§\"\r\n}",
    "- name: LLM_KEY\n  value: §",
    r#"<env name="LLM_KEY" value="§"/>"#,
    "<LLM_KEY>§</LLM_KEY>",
    "&quot;LLM_KEY&quot;:&quot;§&quot;",
    "?q=LLM_KEY%3D§%26B",
    "LLM_\x1b[01;31m\x1b[KKEY\x1b[m\x1b[K=\x1b[1m§\x1b[m\n",
];

fn weak(value: &str) -> KnownSecrets {
    KnownSecrets::beside_name("LLM_KEY", value.into())
}

#[test]
fn placeholders_are_weak_and_keys_are_not() {
    let placeholders = "x,EMPTY,x7Kq2Zp,sk-1234,lm-studio,lmstudio,LM Studio,not-needed,NOT_NEEDED,\
        NotNeeded,sk-no-key,placeholder,localhost,changeme,password,dummy-api-key,not-a-key,anything";
    for value in placeholders.split(',') {
        assert!(is_weak_secret(value), "{value}");
    }
    let keys = "x7Kq2Zp9,kqzvbwpr,hTgWkDpLmQ,aKoPeRiTu,fjd-kwm-pzt,48151623,tr0ub4dor&3,\
        correct-horse-battery,sixteen-letters-";
    for value in keys.split(',') {
        assert!(!is_weak_secret(value), "{value}");
    }
}

#[test]
fn a_weak_value_goes_beside_its_name_however_that_is_logged() {
    for value in ["x", "lm-studio", "value", "é/ü", "=a b"] {
        for log in LOGS
            .iter()
            .filter(|log| value != "value" || !log.contains("value"))
        {
            let mut log = (*log).to_owned();
            for _ in 0..3 {
                let input = log.replace('§', value);
                assert_eq!(weak(value).scrub(&input), log.replace('§', "[REDACTED]"));
                log = serde_json::to_string(&log).unwrap();
            }
        }
    }
    assert_eq!(
        weak("é/\"").scrub(r#"LLM_KEY=\u00e9\/\""#),
        "LLM_KEY=[REDACTED]"
    );
}

#[test]
fn a_weak_value_stays_anywhere_else() {
    let text = "Is local up? Set LLM_KEY to local. LLM_KEY local, LLM_KEY=localhost, B=local, LLM_KEYS=local";
    assert_eq!(weak("local").scrub(text), text);
    assert!(!weak("local").is_empty() && weak(" ").is_empty());
}

#[test]
fn parsed_json_loses_a_weak_value_beside_its_name() {
    let document = |value: &str| json!([{"LLM_KEY": value, "model": "local"}, {"value": value, "name": "LLM_KEY"}, ["LLM_KEY", value]]);
    let shared: Arc<dyn Scrub> = Arc::new(weak("local"));
    fn through(scrub: impl Scrub, value: serde_json::Value) -> serde_json::Value {
        scrub.scrub_strings(&value)
    }
    assert_eq!(through(&*shared, document("local")), document("[REDACTED]"));
    assert_eq!(through(shared, document("local")), document("[REDACTED]"));
}

#[test]
fn every_value_crosses_a_pipe() {
    let line = known("two\nlines, é").union(&weak("x")).export();
    let line = line.expose_secret();
    assert!(line.bytes().all(|byte| byte.is_ascii_graphic()));
    let arrived = KnownSecrets::import(&format!("{line}\n")).unwrap();
    assert_eq!(
        arrived.scrub("x two\nlines, é LLM_KEY=x"),
        "x [REDACTED] LLM_KEY=[REDACTED]"
    );
    assert!((0..line.len()).all(|cut| KnownSecrets::import(&line[..cut]).is_none()));
}

fn logs() -> impl Strategy<Value = String> {
    let noise = [
        KEY, "LLM_", "LLM_KEY", "=", "§", " ", "\\", "%", "\x1b[", "\n",
    ];
    let pieces = prop::collection::vec(select([LOGS, &noise].concat()), 0..8);
    pieces.prop_map(|pieces| pieces.concat().replace('§', "local"))
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn chunking_and_a_second_scrub_change_nothing(log in logs(), chunk in 1..40usize) {
        for secrets in [weak("local"), known(KEY).union(&weak("local"))] {
            let whole = secrets.scrub(&log);
            prop_assert_eq!(streamed(secrets.stream(), log.as_bytes(), chunk), whole.as_bytes());
            prop_assert!(!secrets.found_in(&*whole));
        }
    }

    #[test]
    fn a_mask_keeps_lengths_and_json(log in logs(), chunk in 1..40usize) {
        let secrets = weak("local").union(&known(KEY));
        let input = json!({"text": log, "LLM_KEY": "local"}).to_string();
        let masked = streamed(secrets.masking_stream(), input.as_bytes(), chunk);
        prop_assert_eq!(masked.len(), input.len());
        prop_assert!(!secrets.found_in(&masked));
        let masked: serde_json::Value = serde_json::from_slice(&masked).unwrap();
        prop_assert_eq!(&masked["LLM_KEY"], "*****");
    }
}
