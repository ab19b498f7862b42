//! Messages advise a flag of `run`, which a host's user cannot type. They get the config key.

use junie_protocol::Event;

use super::wire::Response;
use crate::cli::keys_of_flags;

/// The flags for which `start` has a field of its own.
const FIELDS: [(&str, &str); 3] = [
    ("mcp-config", "mcpServers"),
    ("permission-mode", "permissionMode"),
    ("recover", "continuation: recover"),
];

pub(super) fn name_config_keys(response: &mut Response) {
    let message = match response {
        Response::Refused(complaint) | Response::Error(complaint) => &mut complaint.message,
        Response::Event {
            event: Event::Error(problem),
        } => &mut problem.message,
        _ => return,
    };
    let fields = FIELDS.map(|(flag, field)| (flag, field.to_owned()));
    for (flag, key) in keys_of_flags().chain(fields) {
        *message = replace_flag(message, &format!("--{flag}"), &key);
    }
}

fn replace_flag(message: &str, flag: &str, key: &str) -> String {
    let (mut done, mut rest) = (String::new(), message);
    while let Some((before, after)) = rest.split_once(flag) {
        let quoted = before.strip_suffix('`').zip(after.split_once('`'));
        let is_whole = after.starts_with([' ', '`']);
        match (after_offer_of(key, after), quoted) {
            (Some(tail), _) if is_whole => {
                done += &format!("{}`{key}`", before.trim_end_matches('`'));
                rest = tail;
            }
            (None, Some((head, (value, tail)))) if is_whole => {
                let colon = if value.is_empty() { "" } else { ":" };
                done += &format!("{head}`{key}{colon}{value}`");
                rest = tail;
            }
            // Another flag, or a part of a command that the message quotes.
            _ => {
                done += &format!("{before}{flag}");
                rest = after;
            }
        }
    }
    done + rest
}

/// What follows the key, if the text after a flag goes straight on to offer that key instead.
fn after_offer_of<'t>(key: &str, text: &'t str) -> Option<&'t str> {
    let (value, tail) = [format!(" or `{key}`"), format!(" (`{key}`)")]
        .iter()
        .find_map(|offer| text.split_once(offer))?;
    (value.split_whitespace().count() <= 1).then_some(tail)
}

#[cfg(test)]
mod tests {
    use super::replace_flag;

    #[test]
    fn a_flag_becomes_its_key_and_a_quoted_command_stays() {
        let cases = [
            ("use `--add-dir`.", "use `sandbox.write`."),
            ("use `--add-dir /a`.", "use `sandbox.write: /a`."),
            ("`--add-dir` (`sandbox.write`).", "`sandbox.write`."),
            ("`--add-dir` or `sandbox.write`, or", "`sandbox.write`, or"),
            ("--add-dir D, or `sandbox.write` in", "`sandbox.write` in"),
            ("denied `x --add-dir /a`", "denied `x --add-dir /a`"),
            ("`--add-directory`", "`--add-directory`"),
        ];
        for (message, expected) in cases {
            assert_eq!(
                replace_flag(message, "--add-dir", "sandbox.write"),
                expected
            );
        }
    }
}
