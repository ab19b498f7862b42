//! Limits that a child is put under as it starts, and can never leave.

use std::ffi::OsString;
use std::path::PathBuf;
#[cfg(target_os = "linux")]
use std::{os::fd::OwnedFd, sync::Arc};

use tokio::process::Command;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod truncation;

/// A Landlock ruleset, and what else changes in the child as it enters it.
#[cfg(target_os = "linux")]
#[derive(Debug)]
pub struct Landlock {
    /// The ruleset, with all its rules added.
    pub ruleset: OwnedFd,
    /// Root keeps `CAP_DAC_OVERRIDE`, and so can work on another user's files wherever the
    /// ruleset allows. This process must have that capability.
    pub keeps_dac_override: bool,
    /// Refuses the calls that truncate a file without opening it for writing, on every path.
    /// Landlock before ABI 3 does not see them.
    pub blocks_truncation: bool,
}

/// What confines a child and its descendants; give it to [`Command::confined`]. Clones are cheap.
///
/// This crate only applies it. `junie-sandbox` makes one from lists of paths.
///
/// [`Command::confined`]: crate::Command::confined
#[derive(Clone, Debug)]
pub struct Confinement(Means);

#[derive(Clone, Debug)]
enum Means {
    #[cfg(target_os = "linux")]
    Landlock(Arc<Landlock>),
    Wrapper(Vec<OsString>),
    Setup(Setup),
}

#[derive(Clone)]
struct Setup(std::sync::Arc<dyn Fn(&mut std::process::Command) + Send + Sync>);

impl std::fmt::Debug for Setup {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

impl Confinement {
    /// Enforces a Landlock ruleset in the child, and in nothing else.
    ///
    /// The child also loses its capabilities, every descriptor but the standard three, and the
    /// means to gain privileges. If any of that fails, it does not start.
    #[cfg(target_os = "linux")]
    pub fn landlock(landlock: Landlock) -> Self {
        Self(Means::Landlock(Arc::new(landlock)))
    }

    /// Runs `program args…` with the whole command line as its last arguments, outside every
    /// wrapper that [`Command::wrapped_in`](crate::Command::wrapped_in) adds, before or after.
    pub fn wrapper(
        program: impl Into<PathBuf>,
        args: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        let args = args.into_iter().map(Into::into);
        let line = std::iter::once(program.into().into()).chain(args);
        Self(Means::Wrapper(line.collect()))
    }

    /// Lets `setup` prepare each command, for instance with a step between `fork` and `exec`.
    /// Such a step runs after the child has entered its Landlock rulesets.
    pub fn setup(setup: impl Fn(&mut std::process::Command) + Send + Sync + 'static) -> Self {
        Self(Means::Setup(Setup(std::sync::Arc::new(setup))))
    }
}

/// A command that starts `program` under all of `confinements`, the first outermost.
pub(crate) fn command(program: impl Into<OsString>, confinements: &[Confinement]) -> Command {
    let mut line = Vec::new();
    #[cfg(target_os = "linux")]
    let mut rulesets = Vec::new();
    for Confinement(means) in confinements {
        match means {
            #[cfg(target_os = "linux")]
            Means::Landlock(ruleset) => rulesets.push(Arc::clone(ruleset)),
            Means::Wrapper(words) => line.extend_from_slice(words),
            Means::Setup(_) => {}
        }
    }
    line.push(program.into());

    let mut command = Command::new(&line[0]);
    command.args(&line[1..]);
    #[cfg(target_os = "linux")]
    for ruleset in rulesets {
        linux::enter_before_exec(&mut command, ruleset);
    }
    for Confinement(means) in confinements {
        if let Means::Setup(Setup(setup)) = means {
            setup(command.as_std_mut());
        }
    }
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_wrapper_runs_inside_an_earlier_one() {
        let wrappers = ["outer", "inner"].map(|name| Confinement::wrapper(name, ["--"]));
        let command = command("program", &wrappers);
        assert_eq!(command.as_std().get_program(), "outer");
        let args: Vec<_> = command.as_std().get_args().collect();
        assert_eq!(args, ["--", "inner", "--", "program"]);
    }
}
