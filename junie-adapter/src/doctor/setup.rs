//! The checks that download nothing and cost nothing.

use std::path::Path;

use junie_assets::ProjectAssets;
use junie_env::{EnvSource, ProcessEnv, Vars, key_variables};
use junie_install::Cli;
use junie_protocol::CliVersion;
use junie_session::{Config, Error};
use junie_store::StoredSession;

use super::report::{Check, Report};
use super::{commands, hooks};
use crate::cli::DoctorArgs;

/// Gives what a live check needs, if both could be had.
pub(super) async fn check(args: &DoctorArgs, report: &mut Report) -> Option<(Config, Cli)> {
    let vars = ProcessEnv.vars();
    let project = args.place.project();
    let config = config(args, report);
    let mut cli = None;
    if let Some(config) = &config {
        let subject = commands::Subject::new(args, config, &project, &vars);
        let installer = args.setup.installer(config, &project);
        let installer = installer.outside(subject.distrusted(args).await);
        cli = junie(installer.inspect(&vars).await, report);
        report.add(Check::of("credentials", credentials(config, &vars)));
    } else {
        for name in ["cli", "version", "credentials"] {
            report.add(Check::skipped(name, "it depends on the config"));
        }
    }
    report.add(Check::of(
        "state",
        args.place.state_dir().and_then(|folder| state(&folder)),
    ));
    report.add(hooks::check(&project, &vars).await);
    if let Some(config) = &config {
        if let Ok(state_dir) = args.place.state_dir() {
            let subject = commands::Subject::new(args, config, &project, &vars);
            commands::check(&subject, &state_dir, report).await;
        }
        project_assets(config, &project, report);
    }
    config.zip(cli)
}

fn project_assets(config: &Config, project: &Path, report: &mut Report) {
    let assets = ProjectAssets::find(project);
    if assets.is_empty() {
        return;
    }
    report.add(match config.project_assets {
        true => Check::of("assets", Ok(format!("from the project's .junie: {assets}"))),
        false => Check::skipped(
            "assets",
            &format!("not loaded from the project's .junie: {assets}; if you trust them, pass `--project-assets` or set `projectAssets: true`"),
        ),
    });
}

fn config(args: &DoctorArgs, report: &mut Report) -> Option<Config> {
    let loaded = crate::trust::check_user_config(&args.setup, &args.place.project())
        .and_then(|()| args.setup.load_config());
    let files = args.setup.config_files();
    let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    let source = match files.join(", then ") {
        files if files.is_empty() => "there is no config file, so the defaults apply".to_owned(),
        files => files,
    };
    report.add(Check::of(
        "config",
        loaded.as_ref().map(|_| source).map_err(Error::clone),
    ));
    let config = loaded.ok()?;
    for warning in config.warnings() {
        report.add(Check::warning("config", &warning.code, &warning.message));
    }
    Some(config)
}

fn junie(inspected: Result<Cli, junie_install::Error>, report: &mut Report) -> Option<Cli> {
    let found = |path: &Path| Check::of("cli", Ok(path.to_string_lossy().into_owned()));
    let cli = match inspected {
        Ok(cli) => cli,
        Err(error) => {
            if let junie_install::Error::Unsupported { path, .. } = &error {
                report.add(found(path));
                report.add(Check::of("version", Err(error.into())));
            } else {
                report.add(Check::of("cli", Err(error.into())));
                report.add(Check::skipped("version", "Junie is not installed"));
            }
            return None;
        }
    };
    report.add(found(&cli.executable));
    report.add(if cli.version.is_verified() {
        Check::of("version", Ok(cli.version.to_string()))
    } else {
        let detail = format!(
            "{} is unverified; if turns fail, use {}",
            cli.version,
            CliVersion::verified_builds()
        );
        Check::warning("version", junie_codes::CLI_UNVERIFIED, detail)
    });
    Some(cli)
}

fn credentials(config: &Config, vars: &Vars) -> Result<String, Error> {
    let is_set = |name: &&str| vars.non_blank(name).is_some();
    let wanted: Vec<_> = key_variables(config.provider).collect();
    let (used, unused): (Vec<_>, Vec<_>) = junie_env::AUTH_VARIABLES
        .iter()
        .copied()
        .filter(is_set)
        .filter(|name| is_selectable(name))
        .partition(|name| wanted.contains(name));
    let aside = match unused.join(", ").as_str() {
        "" => String::new(),
        names => format!("; Junie gets {names} only if `provider` selects it"),
    };
    let model = config.model.as_deref().unwrap_or_default();
    if used.is_empty() && model.starts_with("custom:") {
        return Ok(format!(
            "{model} needs no key besides the one in its profile"
        ));
    }
    if used.is_empty() {
        let message = format!(
            "no key is set for Junie; set {}{aside}",
            wanted.join(" or ")
        );
        return Err(Error::new(junie_codes::CREDENTIALS_MISSING, message));
    }
    Ok(format!("{} set{aside}", used.join(", ")))
}

/// Whether some value of `provider` gives this key to Junie.
fn is_selectable(name: &str) -> bool {
    let mut providers = junie_protocol::Provider::ALL.iter();
    providers.any(|&provider| key_variables(Some(provider)).any(|key| key == name))
}

/// It tries a write where the folder is or would be, and leaves nothing.
fn state(folder: &Path) -> Result<String, Error> {
    let absolute = std::path::absolute(folder).unwrap_or_default();
    let nearest = absolute
        .ancestors()
        .find(|path| path.exists())
        .unwrap_or(folder);
    tempfile::tempfile_in(nearest).map_err(|cause| {
        let message = format!(
            "cannot write in {}: {cause}; check its permissions and free space, or pass `--state-dir`",
            nearest.display()
        );
        Error::new(junie_codes::STATE_IO, message)
    })?;
    let sessions = StoredSession::list(folder)?;
    for session in &sessions {
        session.dir.read_id()?;
    }
    Ok(format!(
        "{} is writable; sessions: {}",
        absolute.display(),
        sessions.len()
    ))
}
