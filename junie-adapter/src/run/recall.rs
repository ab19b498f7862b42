//! Finds the session that `run` continues, and fills in what it remembers: its folder and its flags.

use std::path::{self, Path, PathBuf};

use junie_env::{EnvSource, ProcessEnv, SessionName};
use junie_protocol::PermissionMode;
use junie_session::{Continuation, Error};
use junie_store::{SessionSettings, StoredSession};

use crate::cli::{FlagKeys, RunArgs};

/// What [`recall`] could not put into the arguments.
pub(super) struct Recalled {
    /// `None` for a new session with a random name.
    pub(super) name: Option<SessionName>,
    pub(super) continuation: Continuation,
    pub(super) state_dir: PathBuf,
    /// The config keys that flags set for this turn, given now or remembered.
    pub(super) keys: FlagKeys,
    /// What the session is to remember from now on.
    pub(super) settings: SessionSettings,
    /// The session's folder, if it is not the current one and `--project` did not name it.
    pub(super) other_folder: Option<PathBuf>,
}

/// Afterwards `args` are as if the user had typed the remembered flags again.
pub(super) fn recall(args: &mut RunArgs) -> Result<Recalled, Error> {
    let state_dir = args.place.state_dir()?;
    let continuation = match (args.recover, args.resume) {
        (true, _) => Continuation::Recover,
        (false, true) => Continuation::Resume,
        (false, false) => Continuation::Auto,
    };
    let session = match &args.session {
        Some(name) => Some(StoredSession::new(&state_dir, name.parse()?)),
        None if continuation == Continuation::Auto => None,
        None => {
            let home = junie_env::real_home(&ProcessEnv.vars())?;
            Some(StoredSession::latest(
                &state_dir,
                &args.place.project(),
                &home,
            )?)
        }
    };

    let mut settings = SessionSettings::default();
    let mut other_folder = None;
    if let Some(session) = &session {
        other_folder = recall_folder(args, session)?;
        if !args.reset_settings {
            settings = session.settings()?;
        }
    }
    let keys = args.settings.keys()?.over(&mut settings)?;
    recall_files(args, &mut settings)?;
    recall_modes(args, &mut settings)?;
    Ok(Recalled {
        name: session.map(|session| session.name().clone()),
        continuation,
        state_dir,
        keys,
        settings,
        other_folder,
    })
}

fn recall_folder(args: &mut RunArgs, session: &StoredSession) -> Result<Option<PathBuf>, Error> {
    let Some(folder) = session.project().filter(|_| args.place.project.is_none()) else {
        return Ok(None);
    };
    let Some(real) = folder.canonicalize().ok().filter(|real| real.is_dir()) else {
        let message = format!(
            "this session works in {}, which is gone; name its new folder with `--project`, or start another session",
            folder.display()
        );
        return Err(Error::new(junie_codes::PROJECT_NOT_FOUND, message));
    };
    if Path::new(".").canonicalize().is_ok_and(|here| here == real) {
        return Ok(None);
    }
    args.place.project = Some(folder.clone());
    Ok(Some(folder))
}

fn recall_files(args: &mut RunArgs, settings: &mut SessionSettings) -> Result<(), Error> {
    let single = [
        ("config", &mut args.setup.config),
        ("junie", &mut args.setup.junie),
        ("system-prompt-file", &mut args.system_prompt_file),
    ];
    for (flag, given) in single {
        match given {
            Some(file) => settings.name_files(flag, vec![absolute(file)]),
            None => *given = settings.files_of(flag)?.first().cloned(),
        }
    }
    let repeatable = [
        ("mcp-config", &mut args.mcp_config),
        ("skill", &mut args.skill),
        ("agent", &mut args.agent),
    ];
    for (flag, given) in repeatable {
        if given.is_empty() {
            *given = settings.files_of(flag)?.to_vec();
        } else {
            settings.name_files(flag, given.iter().map(|file| absolute(file)).collect());
        }
    }
    Ok(())
}

fn recall_modes(args: &mut RunArgs, settings: &mut SessionSettings) -> Result<(), Error> {
    match &args.permission_mode {
        Some(mode) => settings.name_permission_mode(mode.parse::<PermissionMode>()?),
        None => args.permission_mode = settings.permission_mode.map(|mode| mode.to_string()),
    }
    settings.no_user_config |= args.setup.no_user_config;
    args.setup.no_user_config = settings.no_user_config;
    if !args.extra_options.is_empty() {
        settings.junie_options.clone_from(&args.extra_options);
    }
    args.extra_options.clone_from(&settings.junie_options);
    Ok(())
}

/// `-` is stdin, and stays as it is.
fn absolute(file: &Path) -> PathBuf {
    let whole = path::absolute(file).ok().filter(|_| file != Path::new("-"));
    whole.unwrap_or_else(|| file.to_owned())
}
