//! Asks an executable for its version, once.

use std::fs;
use std::path::Path;
use std::time::Duration;

use junie_env::Vars;
use junie_process::{Captured, Cause, Command};
use junie_protocol::CliVersion;

use crate::Error;
use crate::layout::{self, Layout};
use crate::search::Settings;

const MAX_QUOTED_BYTES: usize = 300;

pub(crate) fn cached(executable: &Path, layout: &Layout) -> Option<CliVersion> {
    let entry = fs::read_to_string(layout.probe_file(executable)).ok()?;
    CliVersion::find_in(entry.strip_prefix(&identity(executable)?)?)
}

pub(crate) async fn run(
    executable: &Path,
    layout: &Layout,
    vars: &Vars,
    settings: &Settings,
) -> Result<CliVersion, Error> {
    let timeout = settings.patience.probe;
    let failure = |reason: String, cause| Error::Probe {
        path: executable.to_owned(),
        reason,
        cause,
    };
    // Taken first, so that a file that changes meanwhile is probed again.
    let identity = identity(executable);
    // With a read-only home the probe still works, only without a cache.
    let _ = layout::create_dir(&layout.home());

    let env = vars.isolated(&layout.home(), &layout.store(), []);
    let command = Command::new(executable)
        .args(["--version"])
        .envs(settings.writable.environment(env.iter()))
        // In the project, a wrapper or a version manager's shim could pick up Junie's files.
        .current_dir("/")
        .timeout(timeout)
        .grace(Duration::ZERO);
    let captured = command
        .output()
        .await
        .map_err(|error| failure(error.to_string(), Some(Box::new(error))))?;
    let version = read(&captured, timeout).map_err(|reason| failure(reason, None))?;

    let file = layout.probe_file(executable);
    if let (Some(identity), Some(Ok(()))) = (identity, file.parent().map(layout::create_dir)) {
        // A torn entry holds no whole version, and so reads as none.
        let _ = fs::write(file, format!("{identity}Junie version: {version}\n"));
    }
    Ok(version)
}

fn read(captured: &Captured, timeout: Duration) -> Result<CliVersion, String> {
    let output = [&captured.stdout, &captured.exit.stderr]
        .map(|bytes| String::from_utf8_lossy(bytes))
        .join("\n");
    let said = output
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with("Picked up "));
    let said = said.map_or("nothing".to_owned(), |line| {
        format!("`{}`", &line[..line.floor_char_boundary(MAX_QUOTED_BYTES)])
    });
    match (captured.exit.cause, captured.exit.code) {
        (Cause::Itself, Some(0)) => {
            CliVersion::find_in(&output).ok_or(format!("it printed {said}"))
        }
        (Cause::Itself, Some(code)) => Err(format!("it exited with {code} and printed {said}")),
        (Cause::Itself, None) => Err(format!("it crashed and printed {said}")),
        _ => Err(format!("it gave no answer in {} s", timeout.as_secs())),
    }
}

fn identity(executable: &Path) -> Option<String> {
    let metadata = fs::metadata(executable).ok()?;
    let modified = metadata
        .modified()
        .ok()?
        .duration_since(std::time::UNIX_EPOCH)
        .ok()?;
    #[cfg(unix)]
    let instance = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(windows)]
    let instance = std::os::windows::fs::MetadataExt::creation_time(&metadata);
    Some(format!(
        "{} {} {instance}\n",
        metadata.len(),
        modified.as_nanos()
    ))
}
