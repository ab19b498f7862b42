//! Proves with a real confined child that this system enforces a plan.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use junie_process::{Cause, Command};
use tempfile::TempDir;

use crate::{Backend, Error, Profile};

const TIMEOUT: Duration = Duration::from_secs(60);

/// What the child tries, the shell line that does it, and whether it must work.
const ATTEMPTS: [(&str, &str, bool); 5] = [
    ("read a file", "read -r _ < closed/file", true),
    ("write a writable folder", "echo x > open/new", true),
    ("write a closed folder", "echo x > closed/file", false),
    ("read a hidden file", "read -r _ < hidden/file", false),
    (
        "read its parent's environment",
        "true < /proc/$PPID/environ",
        false,
    ),
];

/// Has a confined shell try to read and write scratch files. It takes a few milliseconds.
///
/// # Errors
///
/// [`Error::Unsupported`] if the child cannot be confined, or can do more or less than it should.
/// [`Error::Rule`] if the test itself could not be run, which says nothing about the system.
pub async fn self_test(backend: &dyn Backend) -> Result<(), Error> {
    let temp_dir = std::env::temp_dir();
    let scratch = scratch(&temp_dir).or_else(|_| scratch("/var/tmp".as_ref()));
    let scratch = scratch.map_err(|cause| Error::rule(&temp_dir, cause))?;
    let plan = Profile::new()
        .write([scratch.path().join("open")])
        .hide([scratch.path().join("hidden")])
        .plan()?;
    let script = ATTEMPTS.map(|(_, line, _)| format!("{line} && printf y || printf n"));
    let shell = Command::new("/bin/sh")
        .args(["-c", &script.join("\n")])
        .current_dir(scratch.path())
        .timeout(TIMEOUT)
        .confined(backend.confine(&plan)?);
    let output = shell.output().await;
    let output = output.map_err(|cause| failure(&format!("did not start ({cause})")))?;
    if output.exit.cause != Cause::Itself {
        return Err(Error::rule(scratch.path(), io::ErrorKind::TimedOut));
    }
    if output.stdout.len() != ATTEMPTS.len() {
        return Err(failure("did not run its script"));
    }
    for ((what, _, must_work), answer) in ATTEMPTS.into_iter().zip(output.stdout) {
        if (answer == b'y') != must_work {
            let could = if must_work { "could not" } else { "could" };
            return Err(failure(&format!("{could} {what}")));
        }
    }
    Ok(())
}

fn scratch(parent: &Path) -> io::Result<TempDir> {
    let scratch = TempDir::with_prefix_in("sandbox-self-test-", parent)?;
    for folder in ["open", "closed", "hidden"].map(|name| scratch.path().join(name)) {
        fs::create_dir(&folder)?;
        fs::write(folder.join("file"), "scratch\n")?;
    }
    Ok(scratch)
}

fn failure(finding: &str) -> Error {
    Error::unsupported(format!(
        "the self-test failed, because a confined shell {finding}; please report this"
    ))
}
