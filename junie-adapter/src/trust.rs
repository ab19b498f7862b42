//! What the commands must not trust before any sandbox is planned.

use std::path::Path;

use junie_env::{EnvSource, ProcessEnv, real_home};
use junie_session::sandbox::SandboxMode;
use junie_session::{Config, Error};
use junie_store::{StoredSession, state_folder};
use junie_trust::{Route, Writable};

use crate::cli::SetupArgs;

/// Refuses a user config that lies in `project` and chooses the sandbox.
///
/// A turn refuses any user config that its sandbox opens. But Junie could write one that turns the
/// sandbox off, and so vouches for itself. Call this unless a flag chooses the sandbox.
pub(crate) fn check_user_config(setup: &SetupArgs, project: &Path) -> Result<(), Error> {
    let writable = if_sandboxed([project]);
    for file in setup.user_configs() {
        if let Err(error) = writable.check("the user config", &file)
            && chooses_sandbox(&file)
        {
            let advice = "leave it out with `--no-user-config`, or give `--sandbox off` yourself";
            return Err(Error::new(error.code(), format!("{error}; {advice}")));
        }
    }
    Ok(())
}

fn chooses_sandbox(file: &Path) -> bool {
    let text = junie_document::read_text_file(file, Config::MAX_BYTES).ok();
    let config = text.and_then(|text| text.parse::<Config>().ok());
    config.is_some_and(|it| it.sandbox.mode.is_some() || it.permissions.mode.is_some())
}

/// Where Junie has worked in the repository of `folder`. It is for `prepare`, which has no project.
pub(crate) fn where_junie_worked(config: &Config, folder: &Path) -> Result<Writable, Error> {
    if config.sandbox.mode == Some(SandboxMode::Off) {
        return Ok(Writable::default());
    }
    let sessions = StoredSession::list(&state_folder(&ProcessEnv.vars(), folder)?);
    let sessions = sessions.unwrap_or_default().into_iter();
    Ok(if_sandboxed(sessions.filter_map(|session| session.project)))
}

/// Those of `projects` that a sandbox could open. None opens the whole home.
pub(crate) fn if_sandboxed(projects: impl IntoIterator<Item = impl AsRef<Path>>) -> Writable {
    let real = |path: &Path| Route::of(path).unwrap_or_default().real;
    let home = real(&real_home(&ProcessEnv.vars()).unwrap_or_default());
    let projects = projects.into_iter().map(|project| real(project.as_ref()));
    Writable::new(projects.filter(|it| junie_sandbox::is_available() && !home.starts_with(it)))
}
