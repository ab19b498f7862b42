use junie_scrub::{Scrub, is_credential_name};
use serde_json::{Value, json};

use crate::*;

const UNKNOWN: &str = "FAKEunknownEXAMPLE5t8Yp1Zs";

#[test]
fn the_case_file_passes() {
    for line in include_str!("cases.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let scrubber = Scrubber::new(known(case["known"][0].as_str().unwrap()));
        let output = scrubber.scrub_value(&case["input"]).unwrap().output;
        let text = output.to_string();
        let holds = |part: &Value| {
            text.contains(part.as_str().unwrap())
                || text.contains(part.to_string().trim_matches('"'))
        };
        assert!(
            !case["absent"].as_array().unwrap().iter().any(holds),
            "{}: {text}",
            case["name"]
        );
        assert!(
            case["present"].as_array().unwrap().iter().all(holds),
            "{}: {text}",
            case["name"]
        );
        if case["kind"] == "keep" {
            assert_eq!(output, case["input"]);
        }
    }
}

#[test]
fn credentials_go_by_their_key() {
    let keys = "password passwd db_pwd Client-Secret accessKey AWS_SECRET_ACCESS_KEY x-api-key APIKey \
        ＡＰＩ＿ＫＥＹ private_key passphrase Authorization Proxy-Authorization Cookie Set-Cookie auth \
        refreshToken GITHUB_TOKEN credentials secret_key_base apiKey2 PGPASSWORD key STRIPE_KEY tokens \
        //example.com/:_authToken byok";
    for key in keys.split_whitespace() {
        for value in [
            json!(UNKNOWN),
            json!([UNKNOWN]),
            json!({"value": UNKNOWN}),
            json!({"a": {"b": UNKNOWN}}),
        ] {
            let output = scrub_json(&json!({key: value, "ok": 1}).to_string());
            assert!(
                !output.contains(UNKNOWN) && output.contains("ok"),
                "{output}"
            );
        }
    }
    assert_eq!(
        scrub_json(r#"{"password":1234,"token":"abc","byok":{"x":"plain","model":"m"}}"#),
        r#"{"byok":{"model":"m"}}"#
    );
    assert_eq!(
        scrub_json(r#"{"name":"DB_PASSWORD","value":"hunter2"}"#),
        r#"{"name":"DB_PASSWORD"}"#
    );
    assert_eq!(
        scrub_json(r#"["--api-key","abc","--verbose"]"#),
        r#"["--api-key","[REDACTED]","--verbose"]"#
    );
}

#[test]
fn a_string_loses_only_its_credential() {
    for template in [
        "run --api-key § --verbose",
        "run --api-key  § --verbose",
        "run\t--api-key\t§",
        "run --api-key \\\n  §",
        "Server=x;Uid=u;Pwd=§;",
        "u:§@tcp(h:3306)/db",
        "https://example.com/?X-Amz-Signature=§&sig=§&auth[token]=§",
        "password:\n  §\nport: 1",
        "password: |\n  §",
        "password := §",
        "['password' => '§']",
        "config[\"password\"] = \"§\"",
        "<add key=\"ApiKey\" value=\"§\"/>",
        "run --password=§ --verbose",
        "export TOKEN='§'; run",
        "curl -u bob:§ https://example.com",
        "curl -H 'X-Api-Key: §' https://example.com",
        "line one\ndb_password: §\nline three",
        "my API key: § is new",
        "send Bearer § along",
        "Cookie: §",
        "<password>§</password>",
        "Server=db;Password=§;Port=1",
        "https://example.com/token/§/v1?a=1",
        "https://example.com/x?key=§&a=1",
        "https://example.com/x?a=1#token=§",
        "https://example.com/?next=%2Fcb%3Ftoken%3D§%26a%3D1",
        "https://hooks.slack.com/services/T0/B0/§",
        r#"body was {"client_secret":"§","a":1}"#,
        r#"body was {\"client_secret\":\"§\",\"a\":1}"#,
    ] {
        let input = template.replace('§', UNKNOWN);
        assert_eq!(
            Scrubber::default().scrub(&input),
            template.replace('§', "[REDACTED]")
        );
    }
    for (input, expected) in [
        ("Authorization: Bearer abc", "Authorization: [REDACTED]"),
        (
            "Authorization: Digest username=\"b\", response=\"c\"\nHost: h",
            "Authorization: [REDACTED]\nHost: h",
        ),
        (
            "-H 'Authorization: AWS4-HMAC-SHA256 Credential=x, Signature=y' -v",
            "-H 'Authorization: [REDACTED]' -v",
        ),
        (
            "a: 1\npassword: correct horse # why\nb: 2",
            "a: 1\npassword: [REDACTED] # why\nb: 2",
        ),
        ("postgres://u:p/s#s@db.example/x", "postgres://db.example/x"),
        (
            "https://example.com/token/sk-abcdef12/x",
            "https://example.com/token/[REDACTED]/x",
        ),
        (
            r#"{"pwd":"S3cr3t!pw","password":"{xK9mQ2vLp7}","psk":"abc"}"#,
            "{}",
        ),
        (
            r#"["--token","-FAKEq7Lm2XvEXAMPLE9","-u","bob:hunter22"]"#,
            r#"["--token","[REDACTED]","-u","[REDACTED]"]"#,
        ),
        (
            r#"["-----BEGIN PRIVATE KEY-----","FAKE","-----END PRIVATE KEY-----","a"]"#,
            r#"["[REDACTED]","[REDACTED]","[REDACTED]","a"]"#,
        ),
        ("Cookie: a=1; sid=2", "Cookie: [REDACTED]"),
        ("db_password: abc", "db_password: [REDACTED]"),
        ("Basic Ym9iOmh1bnRlcjI=", "Basic [REDACTED]"),
        ("postgres://u:p@ss@db.example/x", "postgres://db.example/x"),
        (
            r#"{"byok":{"openai":"plain"},"a":1}"#,
            r#"{"byok":{},"a":1}"#,
        ),
        ("x ZEc5clpXNDlZV0pq y", "x [REDACTED] y"),
        (
            "a -----BEGIN RSA PRIVATE KEY-----\nFAKE\n-----END RSA PRIVATE KEY----- b",
            "a [REDACTED] b",
        ),
    ] {
        assert_eq!(Scrubber::default().scrub(input), expected);
    }
}

#[test]
fn vendor_tokens_go_by_their_form() {
    for prefix in "perm- sk- sk-ant-api03- sk-or-v1- AIza xai- ghs_ github_pat_ xoxb-".split(' ') {
        let input = format!("use {prefix}{UNKNOWN}.");
        assert_eq!(Scrubber::default().scrub(&input), "use [REDACTED].");
    }
}

#[test]
fn ordinary_config_stays_byte_for_byte() {
    let config = r#"{ "z": 1.0, "a": 1e3, "big": 123456789012345678901234567890, "s": "\u00e9\ud83d",
        "maxTokens": 4096, "max_tokens": "1000000", "tokenLimit": 5, "useAuth": true, "password": null,
        "apiKeyEnv": "MY_VAR", "tokenizer": "cl100k_base", "eos_token": "</s>", "apiKey": "${OPENAI_API_KEY}",
        "token": "", "auth": {"type": "oauth", "scopes": ["read"]}, "credentials": "same-origin",
        "cookie": "^0.5.0", "js-tokens": "^3.0.0 || ^4.0.0", "./auth": "./dist/auth.js",
        "publicKey": "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE", "keywords": ["auth", "token"],
        "secret": {"type": "string", "description": "The secret to sign with", "minLength": 8},
        "prose": "Never share a password: it is yours. Bearer tokens expire. Use sk-learn-compatible-estimators.",
        "hook": "TOKEN=$(cat file) run --token $TOKEN --max-tokens 4096 -H 'Authorization: Bearer $KEY'",
        "url": "https://example.com:8443/oauth/token?max_tokens=5&sort_key=name#auth",
        "Unexpected_token_1012": "Token inesperado.", "test:cookies": "borp -p 'test/cookie/*.js'",
        "guard": "grep -q 'password=' && exit 2; grep -rn \"api_key:\" src && echo \"found\"",
        "help": ["Use --token to sign in", "Pass the --password flag.", "Unexpected token: '}'", "token = lexer.next()"],
        "1password": {"command": "op-mcp"}, "next-auth": "latest", "test:auth": "jest auth", "PWD": "/srv/app2",
        "args": ["-u", "script2.py", "-u", "1000:1000"], "sig": "3046022100e04c9706299be5d8c2b14fb5",
        "urls": ["http://[::1]/a@b", "http://localhost:${PORT}/@scope", "http://h:80/@scope"],
        "cert": "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----" }"#;
    assert_eq!(scrub_json(config), config);
    assert_eq!(scrub_json(&format!("\u{feff}{config}")), config);
}

#[test]
fn variable_names() {
    for name in [
        "GITHUB_TOKEN",
        "AWS_SECRET_ACCESS_KEY",
        "STRIPE_KEY",
        "MYSQL_PWD",
        "GH_PAT",
    ] {
        assert!(is_credential_name(name), "{name}");
    }
    for name in [
        "JAVA_HOME",
        "GIT_AUTHOR_NAME",
        "SSH_AUTH_SOCK",
        "PWD",
        "GRADLE_USER_HOME",
    ] {
        assert!(!is_credential_name(name), "{name}");
    }
}

#[test]
fn the_report_and_errors_hold_no_value() {
    let input = json!({"a/b": [1, format!("x {KEY}")], KEY: 1, "token": "abc"});
    let report = Scrubber::new(known(KEY))
        .scrub_value(&input)
        .unwrap()
        .report;
    let lines: Vec<_> = report
        .iter()
        .map(|r| format!("{} {}", r.pointer, r.rule))
        .collect();
    assert_eq!(
        lines,
        [
            "/a~1b/1 known-value",
            "/[REDACTED] known-value",
            "/token credential-name"
        ]
    );

    let error = Scrubber::default()
        .scrub_json(&format!("{{\n\"a\": {KEY}}}"))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "the input is not valid JSON at line 2, column 6; correct it, or scrub it as text"
    );
    assert_eq!(format!("{:?}", known(KEY)), "KnownSecrets(1 values)");
}

#[test]
fn what_is_too_deep_is_removed() {
    let deep = "[".repeat(50_000) + "\"inner\"" + &"]".repeat(50_000);
    assert!(!scrub_json(&deep).contains("inner"));

    let twenty_layers = format!("%{}46{}", "25".repeat(19), &KEY[1..]);
    assert_eq!(known(KEY).scrub(&twenty_layers), "[REDACTED]");
}

#[test]
fn short_values_are_ignored_and_overlaps_merge() {
    assert_eq!(known("abc1234").scrub("id abc1234"), "id abc1234");
    let both = known("abcdefgh").union(&known("efghijkl"));
    assert_eq!(both.scrub("<abcdefghijkl>"), "<[REDACTED]>");
    assert_eq!(
        known("plum/9+Zq 77x").scrub("v=plum%2F9%2BZq+77x"),
        "v=[REDACTED]"
    );
}

#[test]
fn a_run_longer_than_the_window_is_searched_whole() {
    for position in [(15 << 18) - 9, (4 << 20) - 9] {
        let text = "=".repeat(position) + KEY + &"=".repeat(1 << 20);
        assert!(known(KEY).scrub(&text) == text.replace(KEY, "[REDACTED]"));
    }
}

#[test]
fn what_is_left_beside_a_key_is_judged_as_a_second_scrub_would() {
    let key = "plum/FAKE+9Zq77xW3";
    let tangle =
        r"&&&&&&;&&&&&&&&&&&&;&&&%25&&&&&&&&&&&&&&&&&&&plum/\\\\\\\\\\\FAKE+9Zq77xW3&&#x41;l&com/";
    let encoded: String = key.bytes().map(|byte| format!("%{byte:02x}")).collect();
    let once = known(key).scrub(&format!("{tangle}{encoded}")).into_owned();
    assert_eq!(known(key).scrub(&once), once);
}

#[test]
fn a_key_amid_binary_noise_is_found_at_every_offset() {
    use base64::prelude::{BASE64_STANDARD, Engine};

    for (length, offset) in
        (8..=KEY.len()).flat_map(|length| (0..40).map(move |offset| (length, offset)))
    {
        let bytes = [&[0xff; 40][..offset], &KEY.as_bytes()[..length], &[0xff; 7]].concat();
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        for text in [BASE64_STANDARD.encode(&bytes), hex] {
            let text = format!("{}{text}", &"=a=b=z"[..offset % 7]);
            assert!(known(&KEY[..length]).found_in(&text), "{text}");
        }
    }
}
