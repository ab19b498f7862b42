//! From words to their values. The commands inside them are walked on the way.

use super::braces;
use super::walker::{WORD_COST, Walked, Walker};
use crate::action::Action;
use crate::arg::{Arg, Origin, UNKNOWN};
use crate::parse::syntax::{Dialect, Part, Script, Word, is_name};
use crate::programs::output::{Stream, is_downloaded};
use crate::risk::Risk;

/// The values that one word splits into.
#[derive(Default)]
struct Fields {
    finished: Vec<Arg>,
    open: Option<Arg>,
}

impl Fields {
    fn append(&mut self, value: &Arg) {
        self.open.get_or_insert_default().append(value);
    }

    fn end(&mut self) {
        self.finished.extend(self.open.take());
    }

    /// The result of an expansion. Outside quotes, it is split at blanks and its wildcards count.
    fn append_result(&mut self, value: &Arg, is_quoted: bool) {
        let value = Arg {
            origin: value.origin.max(Origin::Resolved),
            ..value.clone()
        };
        // A home or a project may have a blank in its path; that is no reason to see two paths.
        if is_quoted
            || (value.text.starts_with('/')
                && value.origin == Origin::Resolved
                && !value.text.contains(" /"))
        {
            return self.append(&value);
        }
        for (number, piece) in value.text.split([' ', '\t', '\n']).enumerate() {
            if number > 0 {
                self.end();
            }
            if !piece.is_empty() {
                self.append(&Arg {
                    is_pattern: has_wildcard(piece),
                    ..value.with_text(piece)
                });
            }
        }
    }
}

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

impl Walker<'_> {
    pub(super) fn values(&mut self, words: &[Word]) -> Walked<Vec<Arg>> {
        let mut fields = Fields::default();
        for word in words {
            for parts in braces::expand(word)? {
                self.expand(&parts, &mut fields, false)?;
                fields.end();
            }
        }
        self.spend_on(&fields.finished)?;
        self.refuse_hidden_commands(&fields.finished);
        Ok(fields.finished)
    }

    /// The value of an assignment or a here-document, which is not split.
    pub(super) fn single_value(&mut self, word: &[Part]) -> Walked<Arg> {
        let mut fields = Fields::default();
        self.expand(&word.iter().collect::<Vec<_>>(), &mut fields, true)?;
        fields.end();
        Ok(Arg::joined(&fields.finished))
    }

    /// Bash runs the substitution in `name[$(…)]` wherever it takes the text for a variable.
    pub(super) fn refuse_hidden_commands(&mut self, values: &[Arg]) {
        let hides_command = |value: &&Arg| {
            let subscript = value.text.split_once('[').filter(|(name, _)| is_name(name));
            subscript.is_some_and(|(_, index)| index.starts_with("$(") || index.starts_with('`'))
        };
        let hidden = values.iter().find(hides_command);
        self.actions
            .extend(hidden.map(|value| Action::unreadable(&value.text, Risk::Computed)));
    }

    fn expand(&mut self, parts: &[&Part], fields: &mut Fields, is_whole: bool) -> Walked<()> {
        for (index, part) in parts.iter().enumerate() {
            self.spend(WORD_COST / 4)?;
            match part {
                Part::Bare(text) => {
                    self.spend(text.len())?;
                    let text = if index == 0 {
                        self.with_home(text)?
                    } else {
                        Arg::literal(text)
                    };
                    fields.append(&Arg {
                        is_pattern: has_wildcard(&text.text),
                        ..text
                    });
                }
                Part::Quoted(text) => {
                    self.spend(text.len())?;
                    fields.append(&self.quoted(text, index));
                }
                Part::Brace(letter) => fields.append(&Arg::literal(*letter)),
                Part::Variable {
                    name,
                    is_quoted,
                    fallback,
                } => {
                    let fallback = self.single_value(fallback)?;
                    let mut value = self.state.value(name, self.shell);
                    // `${OUT:-dist}` says what its writer expects.
                    if value.text.is_empty()
                        || (value.origin == Origin::Inherited && !fallback.text.is_empty())
                    {
                        value = Arg {
                            origin: fallback.origin.max(value.origin),
                            ..fallback
                        };
                    }
                    self.spend(value.text.len())?;
                    fields.append_result(&value, *is_quoted || is_whole);
                }
                Part::Substitution { script, is_quoted } => {
                    for (number, value) in self.output_of(script)?.iter().enumerate() {
                        if number > 0 {
                            fields.end();
                        }
                        fields.append_result(
                            &value.with_text(value.text.trim_end_matches('\n')),
                            *is_quoted || is_whole,
                        );
                    }
                }
                Part::Process(script) => {
                    let origin = if is_downloaded(&self.output_of(script)?) {
                        Origin::Download
                    } else {
                        Origin::Resolved
                    };
                    fields.append(&Arg {
                        origin,
                        ..Arg::literal(format!("/dev/fd/{UNKNOWN}"))
                    });
                }
                Part::Opaque(inner) => {
                    let inner = self.single_value(inner)?;
                    fields.append(&Arg::unknown(inner.origin.max(Origin::Computed)));
                }
            }
        }
        Ok(())
    }

    fn output_of(&mut self, script: &Script) -> Walked<Stream> {
        // A block of PowerShell runs in the same shell, or not at all.
        let output = self.nested(|walker| match walker.context.dialect {
            Dialect::Bash => walker.apart(|walker| walker.script(script, &[])),
            Dialect::PowerShell => {
                let before = walker.snapshot()?;
                let output = walker.script(script, &[]);
                walker.state.merge(&before);
                output
            }
        })?;
        self.spend_on(&output)?;
        Ok(output)
    }

    /// PowerShell's cmdlets expand `~` and wildcards themselves, so quotes do not stop that.
    fn quoted(&self, text: &str, index: usize) -> Arg {
        match (self.context.dialect, text.strip_prefix('~')) {
            (Dialect::Bash, _) => Arg::literal(text),
            (_, Some(rest)) if index == 0 => {
                Arg::pattern(format!("{}{rest}", self.shell.home.text()))
            }
            _ => Arg {
                is_pattern: has_wildcard(text),
                ..Arg::literal(text)
            },
        }
    }

    /// Expands `~` at the start of a word, or after its `name=`.
    fn with_home(&mut self, text: &str) -> Walked<Arg> {
        let start = if text.starts_with('~') {
            0
        } else {
            text.find("=~/").map_or(0, |sign| sign + 1)
        };
        let Some(rest) = text[start..].strip_prefix('~') else {
            return Ok(Arg::literal(text));
        };
        let (user, path) = rest.split_at(rest.find(['/', '\\']).unwrap_or(rest.len()));
        let folder = match user {
            "" => self.state.value("HOME", self.shell),
            "+" => self.state.folder(),
            _ => Arg::literal(format!("/home/{user}")),
        };
        self.spend(folder.text.len())?;
        Ok(folder.with_text(format!("{}{}{path}", &text[..start], folder.text)))
    }
}
