//! The boundary: a policy rules on each extra option, and only a list that passed has a type.

use std::borrow::Cow;
use std::fmt;

use crate::Error;
use crate::spelling::{Spelling, printable_flag};

/// Decides which of a user's extra options may reach a CLI.
///
/// [`TablePolicy`](crate::TablePolicy) is the ready-made implementation.
pub trait ArgPolicy: Send + Sync {
    /// Rules on one argument.
    fn check(&self, option: &str) -> Result<(), Refusal>;

    /// Whether `flag` is known to take the next argument as its value.
    fn takes_value(&self, _flag: &str) -> bool {
        false
    }

    /// Accepts the whole list, or refuses its first bad option.
    ///
    /// Whatever `is_secret` says yes to is refused too, and stays out of the message. A flag
    /// that [takes a value](Self::takes_value) is joined with it as `--flag=value`.
    fn judge(
        &self,
        options: &[String],
        is_secret: &dyn Fn(&str) -> bool,
    ) -> Result<ExtraOptions, Error> {
        let bytes = options.iter().map(String::len).sum();
        if bytes > ExtraOptions::MAX_BYTES {
            return Err(Error::OptionsTooLarge { bytes });
        }

        let mut accepted = Vec::new();
        let mut remaining = options.iter().zip(1..).peekable();
        while let Some((option, position)) = remaining.next() {
            let value =
                remaining.next_if(|(next, _)| self.takes_value(option) && !next.starts_with('-'));
            let option = match value {
                Some((value, _)) => format!("{option}={value}"),
                None => option.clone(),
            };
            guard_secrets(&option, self.check(&option), is_secret)
                .map_err(|refusal| Error::OptionRefused { position, refusal })?;
            accepted.push(option);
        }
        Ok(ExtraOptions(accepted))
    }
}

/// Refuses an option that holds a secret, and keeps any part of a secret out of the refusal.
fn guard_secrets(
    option: &str,
    ruling: Result<(), Refusal>,
    is_secret: &dyn Fn(&str) -> bool,
) -> Result<(), Refusal> {
    let (name, value) = option.split_once('=').unwrap_or((option, ""));
    let secret_value = !value.is_empty() && is_secret(value);
    let secret_name = is_secret(name);
    if !secret_value && !secret_name && !is_secret(option) {
        return ruling;
    }

    let refusal = Refusal::new(
        "holds a secret, and other processes can read a command line; \
         pass secrets in the environment",
    );
    // Unless the secret is in the value alone, the name may be a piece of it.
    let name_is_safe = secret_value && !secret_name;
    match (ruling, Spelling::of(option)) {
        (Err(ruling), _) if name_is_safe => Err(ruling),
        (Ok(()), Spelling::Long(name)) if name_is_safe => Err(refusal.naming(&format!("--{name}"))),
        _ => Err(refusal),
    }
}

/// A policy's reason for refusing one option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    flag: Option<String>,
    reason: Cow<'static, str>,
}

impl Refusal {
    /// `reason` completes a sentence that starts with the flag, and says what to use instead:
    /// `"is reserved; set the colour in the config"`. It must not quote the option.
    pub fn new(reason: impl Into<Cow<'static, str>>) -> Self {
        Self {
            flag: None,
            reason: reason.into(),
        }
    }

    /// Names the flag in the message. Text that is not a plain flag without a value is left out.
    #[must_use]
    pub fn naming(mut self, flag: &str) -> Self {
        self.flag = printable_flag(flag).then(|| flag.to_owned());
        self
    }

    /// The flag that was refused, where it is safe to show.
    pub fn flag(&self) -> Option<&str> {
        self.flag.as_deref()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.flag {
            Some(flag) => write!(formatter, "`{flag}` {}", self.reason),
            None => write!(formatter, "it {}", self.reason),
        }
    }
}

/// Extra options that passed [`ArgPolicy::judge`]. The default is none.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct ExtraOptions(Vec<String>);

impl ExtraOptions {
    /// The most that the options may hold together: 16 KiB.
    pub const MAX_BYTES: usize = 16 * 1024;

    /// The arguments, in order.
    pub fn as_slice(&self) -> &[String] {
        &self.0
    }
}

impl fmt::Debug for ExtraOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ExtraOptions({})", self.0.len())
    }
}
