//! What holds of every line.

use junie_shell::{Action, CommandPattern, Match};
use proptest::prelude::*;

use crate::support::read;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", "\n", ";", "&&", "|", "(", ")", "{ ", "}", "'", "\"", "\\", "$", "$(", "#", ">", "<<E",
    "\nE\n", "*", "~", "..", "/", "é", "a", "ls ", "echo ", "cd ", "rm ", "git ", "push ", "-f ",
    "sh -c ", "xargs ", "if ", "then ", "fi",
];

fn line() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..10).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn a_command_after_a_readable_line_is_never_lost(line in line()) {
        let is_unreadable = |action: &Action| action.unreadable.is_some();
        prop_assume!(!read(&line).iter().any(is_unreadable));
        let actions = read(&format!("{line}\ngit push"));
        prop_assert!(actions.iter().any(|action| action.risk.is_some() || is_unreadable(action)));
    }

    #[test]
    fn quoted_text_is_one_argument(text in line()) {
        let actions = read(&format!("echo '{}'", text.replace('\'', r"'\''")));
        prop_assert_eq!(actions.len(), 1);
        let args = actions[0].command.iter().flat_map(|command| &command.args);
        prop_assert_eq!(args.map(|arg| &arg.text).collect::<Vec<_>>(), [&text]);
    }

    #[test]
    fn every_path_is_normalized(line in line()) {
        for file in read(&line).iter().flat_map(|action| &action.files) {
            prop_assert!(file.location.names().all(|name| name != "." && name != ".."));
        }
    }

    #[test]
    fn a_pattern_catches_all_that_it_covers(line in line()) {
        let pattern = CommandPattern::parse("git push").unwrap();
        for action in read(&format!("git push {line}")) {
            prop_assert!(!pattern.covers(&action, false) || pattern.catches(&action) == Match::Yes);
        }
    }
}
