//! The command lines of GitHub, GitLab and their kind.

use crate::programs::arguments::Arguments;
use crate::programs::program::{Program, program};
use crate::risk::Risk::{self, Credentials, Discard, Live, Merge, Publish, Push};
use crate::wildcard::matches_any;

pub(super) const PROGRAMS: &[Program] = &[
    program("gh glab")
        .network()
        .valued("-R --repo -X --method -H --header -f --raw-field -F --field -q --jq -t --title -b --body -m --message --search")
        .inputs("--body-file --notes-file --input --env-file")
        .outputs("--dir --output")
        .asks(&[
            ("pr|mr merge|accept", Merge),
            ("release create|new|upload|edit|update|delete|delete-asset", Publish),
            ("gist|snippet create|new|edit|delete", Publish),
            ("pr close -d|--delete-branch", Discard),
            ("repo sync", Push),
            ("mr create --push|--fill", Push),
            ("repo create|new|delete|archive|rename|edit|transfer", Live),
            ("workflow run|enable|disable", Live),
            ("ci|pipeline run|trigger|delete", Live),
            ("secret|variable set|update|delete|remove", Live),
            ("ssh-key|gpg-key|deploy-key add|delete", Live),
            ("issue|label|cache|run|codespace|project delete", Live),
            ("auth token", Credentials),
            ("auth status -t|--show-token", Credentials),
        ])
        .asks_if(api_risk),
    program("hub").network().asks(&[("push", Push), ("merge", Merge), ("release create|edit|delete", Publish)]),
    program("tea").network().asks(&[("pr|pulls merge", Merge), ("release|releases create|delete", Publish)]),
];

/// A call with fields is a POST, unless it names another method or is a GraphQL query.
fn api_risk(arguments: &Arguments<'_>) -> Option<Risk> {
    if arguments.operand(0)?.text != "api" {
        return None;
    }
    let fields = "-f --raw-field -F --field --input";
    let changes = if arguments.operand(1)?.text == "graphql" {
        arguments
            .values(fields)
            .any(|field| is_mutation(&field.text))
    } else if let Some(method) = arguments.values("-X --method").last() {
        !matches_any("GET HEAD OPTIONS", &method.text)
    } else {
        arguments.has(fields)
    };
    // This one only renders text.
    (changes && !matches_any("markdown /markdown", &arguments.operand(1)?.text)).then_some(Live)
}

/// The word counts outside every bracket and string, where an operation begins.
fn is_mutation(field: &str) -> bool {
    let (mut outermost, mut depth, mut is_in_string) = (String::new(), 0_usize, false);
    let mut letters = field.strip_prefix("query=").unwrap_or_default().chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            '#' => drop(letters.find(|next| *next == '\n')),
            '{' | '(' => depth += 1,
            '}' | ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outermost.push(letter),
            _ => {}
        }
    }
    outermost.contains("mutation")
}
