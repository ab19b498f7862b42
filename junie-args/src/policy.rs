//! Judges the options that a user wants passed on to a CLI.

use crate::Error;

/// Decides which extra options may reach a CLI.
pub trait ArgPolicy: Send + Sync {
    /// Why `option` is refused and what to do instead, or `None` if it may pass.
    /// The answer must not repeat the option's value.
    fn objection(&self, option: &str) -> Option<String>;
}

/// Extra options that a policy has let through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExtraOptions(Vec<String>);

impl ExtraOptions {
    /// Refuses the first option that holds a secret, since other users can read a command line,
    /// or to which `policy` objects.
    ///
    /// # Errors
    ///
    /// [`Error::OptionRefused`], with the option's position and never its value.
    pub fn new(
        options: impl IntoIterator<Item = impl Into<String>>,
        policy: &dyn ArgPolicy,
        is_secret: impl Fn(&str) -> bool,
    ) -> Result<Self, Error> {
        let options: Vec<String> = options.into_iter().map(Into::into).collect();
        for (option, position) in options.iter().zip(1..) {
            let objection = policy.objection(option).filter(|reason| !is_secret(reason));
            let secret = || {
                let name = plain_name(option)
                    .filter(|name| !is_secret(name))
                    .unwrap_or("it");
                format!("{name} holds a secret; credentials come from environment variables")
            };
            if let Some(reason) = objection.or_else(|| is_secret(option).then(secret)) {
                return Err(Error::OptionRefused { position, reason });
            }
        }
        Ok(Self(options))
    }

    /// The options, in their order.
    pub fn as_slice(&self) -> &[String] {
        &self.0
    }
}

/// A policy that lets through only `-x` and `--flag[=value]`, and no reserved flag.
///
/// A reserved flag is refused in any case, with one dash or two, with `_` for `-`, negated with
/// `no-`, abbreviated, and as a letter in a cluster. A value must be joined by `=`: nobody knows
/// whether an unknown flag takes one, and a bare word could be a task or a subcommand.
#[derive(Clone, Debug, Default)]
pub struct ReservedFlags {
    /// Lower-case names without their dashes, each with its advice.
    reserved: Vec<(String, String)>,
}

impl ReservedFlags {
    /// Reserves `names`, given without dashes. One letter is a short flag, and `*-key` is every
    /// flag that ends so. A refusal ends with `advice`.
    pub fn reserve(mut self, names: &[&str], advice: &str) -> Self {
        let entries = names
            .iter()
            .map(|name| (canonical(name), advice.to_owned()));
        self.reserved.extend(entries);
        self
    }

    fn advice_for_long(&self, name: &str) -> Option<&str> {
        let name = canonical(name);
        let positive = name.strip_prefix("no-").unwrap_or(&name);
        let is_named = |reserved: &str| match reserved.strip_prefix('*') {
            Some(ending) => name.ends_with(ending),
            None => reserved == name || reserved == positive,
        };
        self.advice(is_named)
            .or_else(|| self.advice(|reserved| reserved.starts_with(&name)))
    }

    fn advice(&self, matches: impl Fn(&str) -> bool) -> Option<&str> {
        let entry = self.reserved.iter().find(|(name, _)| matches(name));
        entry.map(|(_, advice)| advice.as_str())
    }
}

impl ArgPolicy for ReservedFlags {
    fn objection(&self, option: &str) -> Option<String> {
        let Some(flag) = plain_name(option).filter(|_| !option.contains('\0')) else {
            return Some(shape_objection(option).to_owned());
        };
        if let Some(name) = flag.strip_prefix("--") {
            return Some(format!(
                "{flag} is reserved; {}",
                self.advice_for_long(name)?
            ));
        }
        // What follows a short flag may be its value, so only the letter is named.
        let letters = canonical(flag);
        let by_letter = letters.chars().find_map(|letter| {
            let advice = self.advice(|reserved| reserved.chars().eq([letter]))?;
            Some(format!("-{letter} is reserved; {advice}"))
        });
        by_letter.or_else(|| {
            let advice = self.advice(|reserved| reserved == letters)?;
            Some(format!("{flag} is reserved; {advice}"))
        })
    }
}

fn canonical(name: &str) -> String {
    name.to_ascii_lowercase()
        .replace('_', "-")
        .trim_start_matches('-')
        .to_owned()
}

/// The part before `=`, if it is dashes and an ASCII name.
fn plain_name(option: &str) -> Option<&str> {
    let flag = option.split('=').next()?;
    let is_plain = flag
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    (flag.starts_with('-') && is_plain && !canonical(flag).is_empty()).then_some(flag)
}

fn shape_objection(option: &str) -> &'static str {
    match option {
        "--" => "`--` would turn the options after it into a task; leave it out",
        _ if option.starts_with('@') => "`@file` would read unchecked options; list them instead",
        _ => "it is not a plain flag; write each option as one `--flag` or `--flag=value`",
    }
}
