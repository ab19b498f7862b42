//! Plans the sandbox as a turn would, and proves it with a real child.

use std::path::Path;
use std::time::Duration;

use junie_process::Command;
use junie_sandbox::{Refusal, Sandbox, SandboxMode, self_test, system_backend};
use junie_session::sandbox::Setup;
use junie_session::{Error, Toolbox};

use super::report::{Check, Report};

const NAME: &str = "sandbox";
const TIMEOUT: Duration = Duration::from_secs(30);
const READ_PROJECT: &str = "ls > /dev/null && mktemp \"$TMPDIR/XXXXXX\"";
const WRITE_PROJECT: &str = "file=$(mktemp ./.junie-doctor-XXXXXX) && rm \"$file\"";

/// `setup` is that of a real turn. The `toolbox` has the same project, and a scratch state folder.
pub(super) async fn check(setup: &Setup, toolbox: &Toolbox, project: &Path, report: &mut Report) {
    if let Some(warning) = setup.missing_sandbox() {
        return report.add(Check::warning(
            NAME,
            junie_codes::SANDBOX_OFF,
            warning.message,
        ));
    }
    let system = self_test(system_backend()).await;
    let Some(sandbox) = &setup.sandbox else {
        return report.add(match system {
            Ok(()) => Check::of(NAME, Ok("off, but it works here".to_owned())),
            Err(error) => Check::skipped(NAME, &format!("off, and {error}")),
        });
    };
    let proof = match system {
        Ok(()) => try_project(sandbox.mode(), toolbox, project).await,
        Err(error) => Err(Refusal::from(error).into()),
    };
    let proof = proof.map(|proof| proof + &closed_shared_folders(sandbox));
    report.add(Check::of(NAME, proof));
    let messages = [sandbox.git_warning(), closed_checkout(sandbox)];
    for message in messages.into_iter().flatten() {
        report.add(Check::warning(
            NAME,
            junie_codes::SANDBOX_GIT_CLOSED,
            message,
        ));
    }
}

/// The self-test says nothing about the project's own file system.
async fn try_project(
    mode: SandboxMode,
    toolbox: &Toolbox,
    project: &Path,
) -> Result<String, Error> {
    let is_writable = mode == SandboxMode::Workspace;
    for (what, line, must_work) in [
        (
            "read the project and write a temporary file",
            READ_PROJECT,
            true,
        ),
        ("write the project", WRITE_PROJECT, is_writable),
    ] {
        let shell = Command::new("/bin/sh").args(["-c", line]);
        let shell = toolbox.around(shell.current_dir(project).timeout(TIMEOUT));
        let output = shell.envs([("PATH", "/usr/bin:/bin")]).output().await?;
        if output.exit.success() != must_work {
            let could = if must_work { "could not" } else { "could" };
            let reason = format!(
                "a confined shell {could} {what}; check its permissions, or move it to a local disk"
            );
            return Err(Refusal::Unavailable(reason).into());
        }
    }
    let project = if is_writable {
        "wrote"
    } else {
        "could not write"
    };
    Ok(format!(
        "{mode}: a sandboxed shell {project} the project, and could not write outside it or read hidden files"
    ))
}

fn closed_shared_folders(sandbox: &Sandbox) -> String {
    let shared = ["/tmp", "/private/tmp", "/dev/shm"].map(Path::new);
    let closed = sandbox.closed().iter();
    closed
        .filter(|closed| shared.contains(&&*closed.folder))
        .map(|closed| {
            let (folder, cause) = (closed.folder.display(), closed.because_of.display());
            format!(". {folder} is not writable in the sandbox, since it holds {cause}")
        })
        .collect()
}

fn closed_checkout(sandbox: &Sandbox) -> Option<String> {
    let checkout = sandbox.repository().checkout()?;
    let mut closed = sandbox.closed().iter();
    let closed = closed.find(|it| it.folder == checkout.top || it.folder == checkout.common_dir)?;
    let (folder, cause) = (closed.folder.display(), closed.because_of.display());
    (!sandbox.can_write(&closed.folder)).then(|| {
        format!(
            "{folder} is not writable in the sandbox, since it holds {cause}, so `git switch` and the like can fail; \
             move that, or add the folder to `sandbox.write`"
        )
    })
}
