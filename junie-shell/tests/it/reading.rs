//! What single forms of syntax mean.

use junie_shell::{CommandPattern, Match, Origin, Risk};

use crate::support::{commands, files, read, risk};

#[test]
fn a_line_that_does_not_parse_keeps_the_commands_before_the_fault() {
    let actions = read("git push\necho 'open");
    assert_eq!(actions[0].risk, Some(Risk::Push));
    assert_eq!(actions[1].unreadable, Some(Risk::Unparsed));
}

#[test]
fn a_wildcard_in_a_variable_counts_only_outside_quotes() {
    for (word, is_pattern) in [("$name", true), ("\"$name\"", false)] {
        let actions = read(&format!("name='*.txt'; cat {word}"));
        let path = &actions.last().unwrap().files[0].location.path;
        assert_eq!(path.is_pattern, is_pattern, "{word}");
    }
}

#[test]
fn braces_keep_a_variables_value_unless_they_change_it() {
    for word in ["${name}", "${name:-other}", "${name:?unset}"] {
        assert_eq!(commands(&format!("name=a; cat {word}")), ["cat a"]);
    }
    assert_ne!(commands("name=a; cat ${name%a}"), ["cat a"]);
}

#[test]
fn time_is_a_keyword_unless_it_has_a_programs_option() {
    for line in ["time ls", "time -p ls", "time { ls; }"] {
        assert_eq!(commands(line), ["ls"], "{line}");
    }
    assert_eq!(commands("time -v ls"), ["time -v ls", "ls"]);
}

#[test]
fn powershell_calls_the_word_after_an_ampersand_or_a_dot() {
    for line in ["PS> & 'git' push", "PS> . 'git' push"] {
        assert_eq!(commands(line), ["git push"], "{line}");
    }
    assert_eq!(commands("PS> git add . src"), ["git add . src"]);
    assert_eq!(commands("PS> (ls) && git push").last().unwrap(), "git push");
}

#[test]
fn only_the_word_right_after_a_bare_option_may_be_its_value() {
    let wraps_git = |line| commands(line).contains(&"git status".to_owned());
    assert!(wraps_git("retry -t 3 git status"));
    assert!(!wraps_git("retry --times=3 about git status"));
    assert!(!wraps_git("retry about git status"));
    let pattern = CommandPattern::parse("tool db drop").unwrap();
    let catches = |line| pattern.catches(&read(line)[0]);
    assert_eq!(catches("tool -n prod db drop"), Match::Yes);
    assert_eq!(catches("tool -n prod list db drop"), Match::No);
}

#[test]
fn prose_addresses_and_regexes_are_no_paths() {
    let line = r"tool 'two words' https://example.invalid/a '\d+' @body.json";
    assert_eq!(files(line), ["/home/pat/shop/body.json"]);
}

#[test]
fn quotes_in_a_fallback_are_read_as_bash_reads_them() {
    let pushes = |line| commands(line).contains(&"git push".to_owned());
    assert!(pushes("echo ${name:-$(git push)}"));
    assert!(pushes(r#"echo "${name:-"}$(git push)"}""#));
    assert!(!pushes("echo ${name:-'$(git push)'}"));
    assert_eq!(risk("echo ${name:-'$(git push)'}"), None);
}

#[test]
fn printf_prints_its_format_only_if_that_has_no_placeholder() {
    assert_eq!(commands("cat $(printf a)").last().unwrap(), "cat a");
    let actions = read("cat $(printf a%s)");
    assert!(!actions.last().unwrap().files[0].location.path.is_known());
}

#[test]
fn a_checkout_is_a_plain_revert_only_without_another_source() {
    let is_revert = |line| read(line)[0].discard.is_some();
    assert!(is_revert("git checkout -- a.txt"));
    assert!(is_revert("git checkout HEAD -- a.txt"));
    assert!(!is_revert("git checkout main -- a.txt"));
    assert!(!is_revert("git checkout --theirs a.txt"));
}

#[test]
fn a_pattern_after_checkout_means_files() {
    for line in ["git checkout '*'", "git checkout ma?n"] {
        assert!(risk(line).is_some(), "{line}");
    }
    assert_eq!(risk("git checkout main"), None);
}

#[test]
fn a_scripts_arguments_are_its_files_except_its_settings() {
    let mentions = |line| files(line).contains(&"/home/pat/shop/.env".to_owned());
    assert!(mentions("python app.py .env"));
    assert!(!mentions("python app.py --env-file .env"));
}

#[test]
fn a_value_keeps_the_origin_of_its_least_trusted_part() {
    let origin = |line| read(line).pop().unwrap().command.unwrap().args[0].origin;
    assert_eq!(origin("touch ${OUT:-dist}"), Origin::Inherited);
    assert_eq!(origin("touch $(ls src)"), Origin::Listing);
    assert_eq!(origin("touch $(ls $FOLDER)"), Origin::Inherited);
}

#[test]
fn quotes_stop_a_wildcard_in_bash_and_not_in_powershell() {
    let is_pattern = |line| read(line)[0].files[0].location.path.is_pattern;
    assert!(!is_pattern("cat '.en*'"));
    assert!(is_pattern("PS> Get-Content '.en*'"));
}
