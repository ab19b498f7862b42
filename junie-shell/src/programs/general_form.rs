//! A command without what differs between harmless repeats, for "always allow this kind".

use super::command::Command;
use crate::arg::{Arg, Origin};
use crate::wildcard::matches;

/// The leading words after which the operands only name things, and the options that change
/// nothing of the risk. In any other command, every word counts.
const FORMS: &[(&str, &str)] = &[
    (
        "git push",
        "-u --set-upstream -q --quiet -v --verbose --progress",
    ),
    ("docker push", "-q --quiet"),
    ("podman push", "-q --quiet"),
    (
        "gh pr merge",
        "-m --merge -s --squash -r --rebase --auto -t --subject -b --body",
    ),
    (
        "gh release create",
        "-t --title --generate-notes -d --draft",
    ),
    ("gh release upload", ""),
    ("twine upload", "--verbose"),
    ("cargo publish", "-p --package -q --quiet --locked"),
    ("kubectl apply", "-f --filename -k --kustomize"),
    ("kubectl delete pod*", ""),
    ("kubectl rollout restart", ""),
    ("apt* install", "-y --yes -q"),
    ("brew install", ""),
];

impl Command {
    /// The kind of command that this is, such as `git push` for `git push -u origin main`.
    ///
    /// Options stay, so `git push --force` is another kind. It is `None` if a word is not known, or
    /// may hide a more dangerous form, as the `+` of `git push origin +main` does.
    pub fn general_form(&self) -> Option<String> {
        let is_plain = |arg: &Arg| arg.origin <= Origin::Listing && !arg.is_pattern;
        if !is_plain(&self.path) || !self.args.iter().all(is_plain) {
            return None;
        }
        let arguments = self.sort(&self.args);
        let mut words = vec![&self.path];
        words.extend(arguments.operands());
        let leads = |form: &str| {
            let mut given = words.iter();
            (form.split(' '))
                .all(|wanted| given.next().is_some_and(|word| matches(wanted, &word.text)))
        };
        let Some((form, harmless)) = FORMS.iter().find(|(form, _)| leads(form)) else {
            let whole = Arg::joined([&self.path].into_iter().chain(&self.args));
            return whole.is_known().then_some(whole.text);
        };
        let (leading, names) = words.split_at(form.split(' ').count());
        let is_special = |name: &&Arg| {
            name.text.starts_with(['+', ':'])
                || name.text.contains(['*', '@'])
                || name.text.contains("://")
        };
        if names.iter().any(is_special) {
            return None;
        }
        let mut form = Arg::joined(leading.iter().copied()).text;
        for flag in arguments.flags.iter().filter(|flag| !flag.is(harmless)) {
            // The next word may be the value of an option that the tables do not know.
            let next = arguments.positions.binary_search(&flag.end).ok();
            let next = next.and_then(|number| {
                arguments
                    .operand(number)
                    .filter(|_| number + 1 >= leading.len())
            });
            let is_switch = flag.is(SWITCHES);
            form.extend([" ", &flag.name]);
            if let Some(value) = flag.value.as_ref().or(next.filter(|_| !is_switch)) {
                form.extend([" ", &value.text]);
            }
        }
        Arg::literal(&form).is_known().then_some(form)
    }
}

/// Common options that are known to take no value.
const SWITCHES: &str =
    "-f --force --force-with-lease --tags --follow-tags --no-verify --delete-branch";
