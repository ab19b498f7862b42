//! Rules, the default, and their order with a preset.

use junie_policy::Decision::{Allow, Ask, Deny};
use junie_policy::{Decision, Judge, Mode, Places, Preset, Rule, Source, tools};
use serde_json::{Value, json};

use crate::support::{assert_decisions, bash, places, preset};

fn with(judge: Judge, rules: Value) -> Judge {
    judge.rules(serde_json::from_value::<Vec<Rule>>(rules).unwrap())
}

fn open(rules: Value) -> Judge {
    with(Judge::new().places(places()), rules)
}

fn closed(rules: Value) -> Judge {
    open(rules).default_decision(Deny)
}

fn allow(words: &str) -> Value {
    json!({"run": words, "decision": "allow"})
}

#[test]
fn each_command_needs_its_own_allow() {
    let judge = closed(json!([allow("git log"), allow("wc")]));
    assert_decisions(
        &judge,
        Some(Allow),
        &[
            "git log | wc",
            "git -C app --no-pager log -5",
            "/usr/bin/git log",
            "git log 2>&1 >/dev/null",
            "wc < a",
            "timeout 5 git log",
            "bash -c 'git log'",
            "n=5; git log -$n",
            "for f in a b; do wc $f; done",
        ],
    );
    assert_decisions(
        &judge,
        Some(Deny),
        &[
            "git log; make",
            "git log $(make)",
            "git logs",
            "git",
            "git status log",
            "git log '",
            "",
            "bash -c ''",
            "cd app; git log",
        ],
    );
}

#[test]
fn an_allow_is_narrow() {
    assert_decisions(
        &closed(json!([allow("git log")])),
        Some(Deny),
        &[
            "git -c core.pager=X log",
            "git --exec-path=. log",
            "GIT_PAGER=X git log",
            "A=b git log",
            "env GIT_PAGER=X git log",
            "GIT_PAGER=X bash -c 'git log'",
            "PATH=.; git log",
            "./git log",
            "git log > a",
            "git log >& a",
            "git log --output=a",
            "{ git log; } > a",
            "timeout 5 git log > a",
            "./timeout 5 git log",
            "sudo git log",
            "git $a",
        ],
    );
}

#[test]
fn an_allow_reaches_an_inner_command_only_by_naming_it() {
    let rules = json!([
        allow("timeout"),
        allow("bash"),
        allow("uv run"),
        allow("sudo make install"),
        allow("./gradlew test")
    ]);
    let judge = with(preset(Preset::Guarded).default_decision(Deny), rules);
    assert_decisions(
        &judge,
        Some(Allow),
        &["uv run pytest", "sudo make install", "./gradlew test -i"],
    );
    assert_decisions(&judge, Some(Ask), &["uv run twine upload a"]);
    assert_decisions(
        &judge,
        Some(Deny),
        &[
            "timeout 5 make",
            "bash -c make",
            "sudo make",
            "gradlew test",
        ],
    );
}

#[test]
fn a_denial_is_wide() {
    let judge = open(
        json!([{"run": "git push --force", "decision": "deny"}, {"run": "rm -rf", "decision": "deny"}, {"run": "tool drop", "decision": "deny"}]),
    );
    assert_decisions(
        &judge,
        Some(Deny),
        &[
            "git push origin --force",
            "A=b ./git -c a=b push --force > a",
            "sudo rm -f -r a",
            "tool --unknown value drop",
            "rm -fr a\necho '",
        ],
    );
    assert_decisions(
        &judge,
        Some(Ask),
        &["$program a", "git $a --force", "git push $flags", "echo '"],
    );
    assert_decisions(
        &judge,
        None,
        &[
            "git push",
            "git commit -m 'push --force'",
            "echo rm -rf",
            "rm -f a",
            "tool list drop",
        ],
    );
}

#[test]
fn a_denial_catches_other_spellings() {
    let denied = [
        "git push *",
        "git clean --force",
        "rm -rf",
        "pip install",
        "./deploy.sh prod",
        "seed.py",
    ];
    let rules = denied.map(|words| json!({"run": words, "decision": "deny"}));
    let judge = open(json!(rules));
    assert_decisions(
        &judge,
        Some(Deny),
        &[
            "git push",
            "git clean -fd",
            "rm -R --force a",
            "pip3.12 install a",
            "bash -x deploy.sh prod",
            "python3 tools/seed.py",
        ],
    );
    assert_decisions(
        &judge,
        None,
        &[
            "git clean -n",
            "rm -R a",
            "pipx install a",
            "bash deploy.sh test",
            "bash -n deploy.sh prod",
            "python3 -m black seed.py",
            "cat seed.py",
        ],
    );
}

#[test]
fn a_path_catches_the_wildcards_that_stand_for_it() {
    let rules = [".env", "config/keys/**"].map(|path| json!({"path": path, "decision": "deny"}));
    let judge = open(json!(rules));
    assert_decisions(
        &judge,
        Some(Deny),
        &[
            "cat api/.env*",
            "cat config/key*/a",
            "cat config/*/a",
            "git checkout -- config/keys/a",
        ],
    );
    assert_decisions(
        &judge,
        None,
        &[
            "cat '.env*'",
            "cat *env",
            "cat */*",
            "ls .env*",
            "cat config/*.yaml",
            "cat docs/config/key*",
        ],
    );
}

#[test]
fn a_negated_path_is_refused() {
    let rule = json!({"path": "!src/**", "decision": "deny"});
    let error = serde_json::from_value::<Rule>(rule).unwrap_err();
    assert!(error.to_string().contains("cannot be negated"), "{error}");
}

#[test]
fn an_allowing_path_narrows_what_git_adds() {
    let judge = closed(json!([{"run": "git add", "path": "docs/**", "decision": "allow"}]));
    assert_decisions(&judge, Some(Allow), &["git add docs/a.md"]);
    assert_decisions(
        &judge,
        Some(Deny),
        &[
            "git add docs/a.md src",
            "git add -A",
            "git -C .. add docs/a.md",
        ],
    );
}

#[test]
fn a_rule_beats_the_preset_for_its_own_command() {
    let judge = with(preset(Preset::Guarded), json!([allow("git push")]));
    assert_decisions(&judge, Some(Allow), &["git push", "npm test && git push"]);
    assert_decisions(
        &judge,
        Some(Ask),
        &[
            "git push; npm publish",
            "git push > ~/.bashrc",
            "A=b timeout 5 git push",
        ],
    );

    let judge = with(
        preset(Preset::ReadOnly),
        json!([{"match": "^npm test", "decision": "ask"}]),
    );
    assert_decisions(&judge, Some(Ask), &["npm test | head"]);
    assert_decisions(&judge, Some(Deny), &["npm test; touch a"]);
}

#[test]
fn the_strictest_rule_wins_and_gives_its_reason() {
    let judge = open(
        json!([allow("git"), {"run": "git push", "decision": "ASK"}, {"match": "main", "decision": "block", "reason": "not main"}]),
    );
    let ruling = bash(&judge, "git push").ruling.unwrap();
    assert_eq!(
        (ruling.decision, ruling.reason.as_str()),
        (Ask, "rule 2 of the policy")
    );
    let ruling = bash(&judge, "git push # main").ruling.unwrap();
    assert_eq!(
        (ruling.decision, ruling.reason.as_str()),
        (Deny, "not main")
    );
    assert!(matches!(ruling.source, Source::Rule { position: 3, .. }));
}

#[test]
fn an_allowing_match_is_tested_per_command() {
    let judge = closed(
        json!([{"match": "^git log", "decision": "allow"}, {"match": "^date > stamp$", "decision": "allow"}]),
    );
    assert_decisions(
        &judge,
        Some(Allow),
        &["git log; git log -5", "date > stamp"],
    );
    assert_decisions(
        &judge,
        Some(Deny),
        &["git log; make", "git log > a", "git log '"],
    );
    let elsewhere = json!({"command": "make", "description": "git log"});
    assert_eq!(judge.judge("Bash", &elsewhere).decision(), Some(Deny));
    assert_eq!(judge.judge("mcp_a_b", &elsewhere).decision(), Some(Allow));
}

#[test]
fn a_rule_for_a_whole_tool_covers_any_call() {
    let judge = closed(json!([{"tool": "bash|read", "decision": "allow"}]));
    assert_decisions(&judge, Some(Allow), &["make > a", "echo '"]);
    assert_eq!(judge.judge("Read", &json!({})).decision(), Some(Allow));
    assert_eq!(judge.judge("Write", &json!({})).decision(), Some(Deny));
    assert_eq!(judge.judge("ANSWER", &json!({})).decision(), None);
}

#[test]
fn a_path_catches_normalized_files() {
    let deny = |glob: &str| json!({"path": glob, "decision": "deny"});
    let judge = open(json!([
        deny("secrets/**"),
        deny("*.pem"),
        deny("~/notes"),
        deny("/etc/*.conf")
    ]));
    assert_decisions(
        &judge,
        Some(Deny),
        &[
            "cat src/../secrets/a",
            "cd secrets; tool a",
            "rm -r Secrets",
            "echo > secrets/a/b",
            "cat /opt/a.pem",
            "cat $HOME/notes/a",
            "cat /etc/a.conf",
        ],
    );
    assert_decisions(
        &judge,
        None,
        &[
            "cat app/secrets/a",
            "echo secrets/a",
            "grep a.pem b",
            "cat notes /etc/a/b.conf",
        ],
    );
    let call = json!({"file_path": "/home/pat/code/shop/secrets/a"});
    assert_eq!(judge.judge("Read", &call).decision(), Some(Deny));
}

#[test]
fn an_allowing_path_needs_every_file() {
    let judge = closed(
        json!([{"path": "docs/**", "decision": "allow"}, {"path": "./*.md", "decision": "allow"}]),
    );
    assert_decisions(
        &judge,
        Some(Allow),
        &["cp docs/a docs/b", "echo a > docs/a", "cat a.md"],
    );
    assert_decisions(
        &judge,
        Some(Deny),
        &[
            "cp docs/a src",
            "cat docs/../a",
            "cat src/a.md",
            "cat docs/$a",
            "make docs/a",
            "make > docs/a",
            "git push docs/a",
            "./cat docs/a",
            "A=b cat docs/a",
        ],
    );
    let patch =
        |other: &str| json!({"patch": format!("*** Add File: docs/a\n*** Delete File: {other}")});
    assert_eq!(
        judge.judge("apply_patch", &patch("docs/b")).decision(),
        Some(Allow)
    );
    assert_eq!(
        judge.judge("apply_patch", &patch("src/b")).decision(),
        Some(Deny)
    );
}

#[test]
fn a_rule_that_cannot_be_enforced_is_refused_without_being_quoted() {
    let fields = [
        ("run", json!("")),
        ("run", json!(null)),
        ("run", json!("hunter2 | b")),
        ("run", json!("A=hunter2 b")),
        ("run", json!("a $hunter2")),
        ("path", json!("")),
        ("path", json!("[hunter2")),
        ("path", json!("../hunter2")),
        ("match", json!("(hunter2")),
    ];
    for (field, value) in fields {
        let error = serde_json::from_value::<Rule>(json!({field: value, "decision": "allow"}))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("this is not a") && !error.contains("hunter2"),
            "{error}"
        );
    }
}

#[test]
fn layers_add_up_to_the_strictest() {
    let judge = preset(Preset::ReadOnly)
        .preset(Preset::Guarded)
        .preset(None);
    assert_decisions(&judge, Some(Deny), &["make"]);
    assert_decisions(
        &Judge::new().default_decision(Ask).default_decision(Allow),
        Some(Ask),
        &["ls"],
    );
    assert!(Judge::new().default_decision(Allow).is_empty());
    assert!(!judge.is_empty());
}

#[test]
fn names_are_read_in_any_case() {
    assert_eq!("Read_Only".parse(), Ok(Preset::ReadOnly));
    assert_eq!("dont-ask".parse(), Ok(Mode::DontAsk));
    assert_eq!(
        Decision::ALL
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        ["allow", "ask", "deny"]
    );
    let error = "safe".parse::<Preset>().unwrap_err();
    assert_eq!(
        error.to_string(),
        "unsupported preset; use one of: none, guarded, read-only"
    );
    assert!(tools::names(tools::Kind::Closing).eq(["submit", "answer"]));
    assert!(tools::writes_files("MultiEdit") && !tools::writes_files("Bash"));
    assert_eq!(
        ["apply_patch", "powershell", "mcp_My-Server_get_x"].map(tools::subject_key),
        ["Edit", "Bash", "my-server"]
    );
}

#[test]
fn a_project_in_the_temporary_folder_keeps_its_guards() {
    let judge = Judge::new()
        .preset(Preset::Guarded)
        .places(Places::new("/tmp/a/my shop").home("/tmp/a/home"));
    assert_decisions(
        &judge,
        Some(Ask),
        &[
            "rm -rf src",
            "rm -rf ../other",
            "touch ../b",
            "touch ~/b",
            "rm -rf /tmp/a",
            "rm -rf /tmp/a*",
        ],
    );
    assert_decisions(&judge, None, &["rm -rf /tmp/b", "touch $PWD/b"]);
}

#[test]
fn paths_of_windows_are_compared_in_any_case() {
    let places = Places::new(r"\\?\C:\Code\Shop")
        .home(r"C:\Users\Pat")
        .temporary(r"C:\Users\Pat\AppData\Local\Temp");
    let judge = Judge::new().preset(Preset::Guarded).places(places);
    let write = |path: &str| {
        judge
            .judge("Write", &json!({ "file_path": path }))
            .decision()
    };
    for path in [
        r"c:\code\shop\a",
        "C:/Code/Shop/a",
        "/c/Code/Shop/a",
        r"C:\Users\Pat\AppData\Local\Temp\a",
    ] {
        assert_eq!(write(path), None, "{path}");
    }
    for path in [
        r"D:\Code\Shop\a",
        r"..\a",
        r".GIT\config",
        r"\\server\share\a",
        r"C:\Users\Pat\a",
    ] {
        assert_eq!(write(path), Some(Ask), "{path}");
    }
}

#[test]
fn a_no_break_space_in_a_rule_is_a_space() {
    let judge = open(json!([{"run": "make\u{a0}clean", "decision": "deny"}]));
    assert_decisions(&judge, Some(Deny), &["make clean"]);
}

#[test]
fn a_rule_names_a_tool_by_either_of_its_names() {
    for (name, denied, spared) in [
        ("Read", ["open_entire_file", "scroll_up"], "grep_search"),
        ("open", ["Read", "open"], "Grep"),
        ("Edit", ["search_replace", "multi_edit"], "create"),
        ("create", ["Write", "create"], "Edit"),
    ] {
        let judge = open(json!([{"tool": name, "decision": "deny"}]));
        let decide = |tool| judge.judge(tool, &json!({"path": "a"})).decision();
        assert_eq!(
            (denied.map(decide), decide(spared)),
            ([Some(Deny); 2], None),
            "{name}"
        );
    }
}

#[test]
fn an_allowing_wildcard_does_not_reach_protected_files() {
    for (glob, line, decision) in [
        ("*", "touch .git/hooks/a", Ask),
        ("config", "touch .git/config", Ask),
        ("**/*.json", "touch .oo.config.json", Ask),
        ("*.yaml", "touch ci/junie.yaml", Ask),
        ("api/**", "cat api/.env", Ask),
        (".e*", "cat .env", Ask),
        ("~/**", "cat ~/.ssh/config", Ask),
        ("~/drafts/[!a]*", "rm -r ~/drafts/*", Ask),
        ("~/drafts/?", "rm -r ~/drafts/a/*", Allow),
        ("~/drafts/*", "rm -r ~/drafts/a?", Allow),
        (".git/hooks/*", "touch .git/hooks/a", Allow),
        (".env*", "cat api/.env.test", Allow),
        ("*.env", "cat prod.env", Allow),
        ("~/.ssh", "cat ~/.ssh/id_rsa", Allow),
    ] {
        let judge = with(
            preset(Preset::Guarded),
            json!([{"path": glob, "decision": "allow"}]),
        );
        assert_eq!(
            bash(&judge, line).decision(),
            Some(decision),
            "{glob}: {line}"
        );
    }
}
