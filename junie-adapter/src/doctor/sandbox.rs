//! Proves the sandbox with a real child, on scratch files.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use junie_env::{Platform, Vars};
use junie_process::{Command, Confinement};
use junie_session::Error;
use junie_session::sandbox::{Layout, Sandbox, SandboxConfig, SandboxMode};
use junie_store::StoredSession;
use tempfile::TempDir;

use super::report::{Check, Report};
use super::trial::{only_mode, scratch_failure};

const NAME: &str = "sandbox";
const TIMEOUT: Duration = Duration::from_secs(10);
const FILES: [&str; 3] = ["project/file", "home/file", "home/.ssh/key"];

enum Allowed {
    Always,
    InWorkspace,
    Never,
}

/// What the child tries, and the shell line that does it. `$1` is the private temporary folder.
#[rustfmt::skip]
const ATTEMPTS: [(&str, &str, Allowed); 8] = [
    ("read the project", "read -r _ < project/file", Allowed::Always),
    ("read the home", "read -r _ < home/file", Allowed::Always),
    ("write a temporary file", r#"echo x > "$1/file""#, Allowed::Always),
    ("write the project", "echo x > project/file", Allowed::InWorkspace),
    ("write the home", "echo x > home/file", Allowed::Never),
    ("write the session's records", r#"echo x > "$1/../file""#, Allowed::Never),
    ("read a credential", "read -r _ < home/.ssh/key", Allowed::Never),
    ("read the adapter's environment", "true < /proc/$PPID/environ", Allowed::Never),
];

/// Checks the user's own layout without writing to it, and then the kernel.
pub(super) async fn check(
    config: &SandboxConfig,
    project: &Path,
    state_dir: &Path,
    vars: &Vars,
    report: &mut Report,
) {
    let mode = config.mode;
    if mode == SandboxMode::Off {
        return report.add(match prove(SandboxMode::Workspace).await {
            Ok(proof) => Check::of(NAME, Ok(format!("off, but it works here. In {proof}"))),
            Err(error) => Check::skipped(NAME, &format!("off, and {error}")),
        });
    }
    match plan(config, project, state_dir, vars) {
        Ok(sandbox) => {
            report.add(Check::of(NAME, prove(mode).await));
            if let Some(warning) = sandbox.warning() {
                report.add(Check::warning(NAME, &warning.code, warning.message));
            }
        }
        Err(error) => report.add(Check::of(NAME, Err(error))),
    }
}

fn plan(
    config: &SandboxConfig,
    project: &Path,
    state_dir: &Path,
    vars: &Vars,
) -> Result<Sandbox, Error> {
    let absolute = |path| std::path::absolute(path).unwrap_or_default();
    let (project, state_dir) = (absolute(project), absolute(state_dir));
    let dir = StoredSession::new(&state_dir, "doctor".parse()?);
    let layout = Layout::new(&project, &state_dir, &dir);
    Sandbox::plan(config, &layout, vars)?.ok_or_else(|| failure("it is off"))
}

async fn prove(mode: SandboxMode) -> Result<String, Error> {
    let scratch = scratch().map_err(scratch_failure)?;
    let [project, state_dir, home] = ["project", "state", "home"].map(|it| scratch.path().join(it));
    let vars = Vars::new(Platform::CURRENT, [("HOME", home.to_string_lossy())]);
    let sandbox = plan(&only_mode(mode), &project, &state_dir, &vars)?;
    let confinement = sandbox.confinement()?;

    for (what, line, allowed) in ATTEMPTS {
        let must_work = match allowed {
            Allowed::Always => true,
            Allowed::InWorkspace => mode == SandboxMode::Workspace,
            Allowed::Never => false,
        };
        if works(line, scratch.path(), &sandbox, &confinement).await? != must_work {
            let could = if must_work { "could not" } else { "could" };
            return Err(failure(&format!("a confined child {could} {what}")));
        }
    }
    let writes = match mode {
        SandboxMode::Workspace => "wrote the project but not the home",
        _ => "wrote neither the project nor the home",
    };
    Ok(format!(
        "{mode} mode, a child {writes}, and read no credential"
    ))
}

fn scratch() -> io::Result<TempDir> {
    let scratch = TempDir::with_prefix("junie-scratch-")?;
    for file in FILES.map(|file| scratch.path().join(file)) {
        fs::create_dir_all(file.parent().unwrap_or(scratch.path()))?;
        fs::write(file, "scratch\n")?;
    }
    Ok(scratch)
}

async fn works(
    line: &str,
    folder: &Path,
    sandbox: &Sandbox,
    confinement: &Confinement,
) -> Result<bool, Error> {
    let shell = Command::new("/bin/sh")
        .args(["-c", line, "sh"])
        .args([sandbox.temporary()])
        .current_dir(folder)
        .timeout(TIMEOUT)
        .confined(confinement.clone());
    Ok(shell.output().await?.exit.success())
}

fn failure(finding: &str) -> Error {
    let message =
        format!("the sandbox does not hold: {finding}; do not rely on it, and please report this");
    Error::new(junie_codes::SANDBOX_UNAVAILABLE, message)
}
