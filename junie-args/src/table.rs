//! A policy made from a list of what the caller reserves.

use std::borrow::Cow;

use crate::spelling::{Spelling, fits, fold, readings};
use crate::{ArgPolicy, Refusal};

type Advice = Cow<'static, str>;

/// An [`ArgPolicy`] for any CLI: it passes plain flags, except those that are reserved.
///
/// Whatever the table holds, it refuses bare words, `--`, `@file`, NUL, and flags whose names
/// are not plain ASCII. Each `instead` tells the user what to do, as in `"set it in the config"`.
#[derive(Clone, Debug, Default)]
pub struct TablePolicy {
    flags: Vec<Reserved>,
    patterns: Vec<Reserved>,
    letters: Vec<(char, Advice)>,
    valued: Vec<String>,
}

#[derive(Clone, Debug)]
struct Reserved {
    folded: String,
    instead: Advice,
}

impl Reserved {
    fn new(name: &str, instead: Advice) -> Self {
        let folded = fold(name);
        Self { folded, instead }
    }
}

impl TablePolicy {
    /// A policy that reserves nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reserves a long flag such as `--model`: in any case, with any separators, abbreviated,
    /// or negated by `--no-`.
    #[must_use]
    pub fn reserve(mut self, flag: &str, instead: impl Into<Cow<'static, str>>) -> Self {
        self.flags.push(Reserved::new(flag, instead.into()));
        self
    }

    /// Reserves the long flags that fit a pattern such as `--*-api-key`. Case, separators and
    /// `--no-` make no difference here either, but abbreviations cannot be known.
    #[must_use]
    pub fn reserve_pattern(mut self, pattern: &str, instead: impl Into<Cow<'static, str>>) -> Self {
        self.patterns.push(Reserved::new(pattern, instead.into()));
        self
    }

    /// Reserves a short flag's letter, in either case and anywhere in a cluster.
    #[must_use]
    pub fn reserve_short(mut self, letter: char, instead: impl Into<Cow<'static, str>>) -> Self {
        self.letters.push((letter, instead.into()));
        self
    }

    /// Lets a long flag's value follow as the next argument. Others need `--flag=value`.
    #[must_use]
    pub fn with_value(mut self, flag: &str) -> Self {
        self.valued.push(flag.to_owned());
        self
    }

    fn find_flag(&self, name: &str) -> Option<&Reserved> {
        readings(name).find_map(|name| self.flags.iter().find(|flag| flag.folded == name))
    }

    fn find_pattern(&self, name: &str) -> Option<&Reserved> {
        readings(name).find_map(|name| self.patterns.iter().find(|row| fits(&row.folded, &name)))
    }

    fn find_abbreviated(&self, name: &str) -> Option<&Reserved> {
        readings(name).find_map(|name| self.flags.iter().find(|row| row.folded.starts_with(&name)))
    }

    fn check_whole_name(&self, dashes: &str, name: &str) -> Result<(), Refusal> {
        match self.find_flag(name).or_else(|| self.find_pattern(name)) {
            Some(row) => Err(reserved(&format!("{dashes}{name}"), &row.instead)),
            None => Ok(()),
        }
    }

    fn check_long(&self, name: &str) -> Result<(), Refusal> {
        self.check_whole_name("--", name)?;
        let Some(row) = self.find_abbreviated(name) else {
            return Ok(());
        };
        let reason = format!("could be short for a reserved flag; {}", row.instead);
        Err(Refusal::new(reason).naming(&format!("--{name}")))
    }

    fn check_short(&self, cluster: &str) -> Result<(), Refusal> {
        let reserved_letter = cluster.chars().find_map(|typed| {
            let mut letters = self.letters.iter();
            letters.find(|(letter, _)| letter.eq_ignore_ascii_case(&typed))
        });
        // Some parsers take a long flag after one dash. Only a whole name is shown: in a
        // cluster, the other letters may be a value.
        let name = cluster.split_once('=').map_or(cluster, |(name, _)| name);
        if let Some(row) = self.find_flag(name) {
            return Err(reserved(&format!("-{name}"), &row.instead));
        }
        if let Some((letter, instead)) = reserved_letter {
            return Err(reserved(&format!("-{letter}"), instead));
        }
        match self.find_pattern(name) {
            Some(row) => Err(Refusal::new(format!("is reserved; {}", row.instead))),
            None => Ok(()),
        }
    }
}

fn reserved(flag: &str, instead: &str) -> Refusal {
    Refusal::new(format!("is reserved; {instead}")).naming(flag)
}

impl ArgPolicy for TablePolicy {
    fn check(&self, option: &str) -> Result<(), Refusal> {
        if option.contains('\0') {
            return Err(Refusal::new("holds a NUL character; remove that character"));
        }
        match Spelling::of(option) {
            Spelling::Long(name) => self.check_long(name),
            Spelling::Short(cluster) => self.check_short(cluster),
            Spelling::Terminator => {
                Err(Refusal::new("would end the options; leave it out").naming("--"))
            }
            Spelling::ArgumentFile => Err(Refusal::new(
                "starts with `@`, which reads unchecked options from a file; \
                 list the options themselves",
            )),
            Spelling::Malformed(name) => {
                self.check_whole_name("--", name)?;
                Err(Refusal::new(
                    "is not a plain flag; retype it as `--flag` or `--flag=value`, \
                     with ASCII dashes and letters and no spaces around the name",
                ))
            }
            Spelling::Word => Err(Refusal::new(
                "is a bare word, which could be read as a task or a subcommand; \
                 join a value to its flag as `--flag=value`",
            )),
        }
    }

    fn takes_value(&self, flag: &str) -> bool {
        self.valued.iter().any(|valued| valued == flag)
    }
}
