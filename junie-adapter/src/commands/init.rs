//! `init`: writes the user's config file from what the project and the machine have.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::path::Path;

use junie_env::{EnvSource, ProcessEnv, Vars};
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;
use junie_session::sandbox::{Layout, Sandbox, SandboxConfig, SandboxMode};
use junie_share::Share;
use junie_store::StoredSession;
use serde_json::json;

use crate::cli::{InitArgs, user_config_file};
use crate::status::Status;
use crate::view::print;
use crate::view::text::printable;

/// What `init` has seen.
struct Findings {
    /// Every share, with the reason to turn it on if there is one.
    shares: Vec<(Share, Option<String>)>,
    /// Why the `workspace` sandbox does not work here, if it does not.
    sandbox_obstacle: Option<Error>,
}

pub(crate) fn init(args: &InitArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let (vars, project) = (ProcessEnv.vars(), args.place.project());
    if !project.is_dir() {
        let message = format!("{} is not a folder; check `--project`", project.display());
        return Err(Error::new(junie_codes::PROJECT_NOT_FOUND, message));
    }
    let reason = |share: Share| match share.installed(&vars, &project) {
        _ if share.is_in_project(&project) => Some("this project uses it".to_owned()),
        program => Some(format!("{} is installed", program?)),
    };
    let findings = Findings {
        shares: Share::ALL.iter().map(|&it| (it, reason(it))).collect(),
        sandbox_obstacle: try_sandbox(&vars, &project, &args.place.state_dir()?).err(),
    };

    let file = user_config_file()?;
    let text = findings.config();
    let is_written = create(&file, &text).map_err(|cause| {
        let message = format!(
            "cannot write {}: {cause}; check that folder, or set XDG_CONFIG_HOME",
            file.display()
        );
        Error::new(junie_codes::STATE_IO, message)
    })?;

    let file = file.to_string_lossy();
    let output = if args.json {
        let result = json!({ "file": file, "written": is_written, "config": text });
        format!("{}\n", secrets.scrub_strings(&result))
    } else if is_written {
        printable(&format!("Wrote {file}\n{}", findings.summary()), secrets) + "\n"
    } else {
        let file = printable(&file, secrets);
        format!("{file} exists already, and is left as it is. A new one would be:\n\n{text}")
    };
    Ok(Status::Success.after_writing(print(output)))
}

fn try_sandbox(vars: &Vars, project: &Path, state_dir: &Path) -> Result<(), Error> {
    let state_dir = std::path::absolute(state_dir).unwrap_or_else(|_| state_dir.to_owned());
    let dir = StoredSession::new(&state_dir, "init".parse()?);
    // The file is for every project. The home is none, so there only the system is in question.
    if junie_env::real_home(vars)?.starts_with(project) && junie_sandbox::is_available() {
        return Ok(());
    }
    let config = SandboxConfig {
        mode: SandboxMode::Workspace,
        ..SandboxConfig::default()
    };
    Sandbox::plan(&config, &Layout::new(project, &state_dir, &dir), vars).map(drop)
}

/// Makes the file whole or not at all. Returns false if anything is in its place.
fn create(file: &Path, text: &str) -> io::Result<bool> {
    if file.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    match draft.persist_noclobber(file) {
        Ok(_) => Ok(true),
        Err(refused) if refused.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(refused) => Err(refused.error),
    }
}

impl Findings {
    fn config(&self) -> String {
        let mut shares = String::new();
        for (share, reason) in &self.shares {
            let name = share.as_str();
            let _ = match reason {
                Some(reason) => writeln!(shares, "  - {name:<7} # {reason}"),
                None => writeln!(shares, "  # - {name}"),
            };
        }
        let sandbox = match self.sandbox_obstacle {
            None => "sandbox:\n  mode: workspace",
            Some(_) => "# It did not work where `init` ran.\n# sandbox:\n#   mode: workspace",
        };
        format!(
            "\
# Your settings for junie-adapter, in every project. `--config` and flags go on top of them.
# `junie-adapter schema` lists every key, and `junie-adapter doctor` checks the result.

# Junie has a home of its own. A shared tool gets your settings, toolchains and downloads
# there, but not your credentials.
share:
{shares}
# The way in for a credential. Junie gets the variable, and its value is masked like a key.
# passSecrets: [NPM_TOKEN]

# Stops the tool calls that do lasting harm.
policy:
  preset: guarded

# Junie and its commands may write the project and the download caches, and cannot read
# your credentials.
{sandbox}

# To use a provider's key, such as OPENAI_API_KEY, and not JUNIE_API_KEY:
# provider: openai
"
        )
    }

    fn summary(&self) -> String {
        let found = self.shares.iter().filter(|(_, reason)| reason.is_some());
        let names: Vec<_> = found.map(|(share, _)| share.as_str()).collect();
        let shares = match names.is_empty() {
            true => "none found".to_owned(),
            false => names.join(", "),
        };
        let sandbox = match &self.sandbox_obstacle {
            None => "workspace".to_owned(),
            Some(obstacle) => format!("off, since {obstacle}"),
        };
        format!(
            "  share:   {shares}\n  preset:  guarded\n  sandbox: {sandbox}\n\
             Next, check it with `junie-adapter doctor`."
        )
    }
}
