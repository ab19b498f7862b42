//! The checks that download nothing and cost nothing.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use junie_env::{EnvSource, ProcessEnv, ProjectAssets, SessionDir, Vars, key_variables};
use junie_hooks::{Gate, HookContext, Policy, Relay};
use junie_install::Cli;
use junie_process::Command;
use junie_protocol::CliVersion;
use junie_session::{Config, Error};
use serde_json::{Value, json};

use super::report::{Check, Report};
use super::{sandbox, tools};
use crate::cli::DoctorArgs;

const RELAY_TIMEOUT: Duration = Duration::from_secs(10);

/// Gives what a live check needs, if both could be had.
pub(super) async fn check(args: &DoctorArgs, report: &mut Report) -> Option<(Config, Cli)> {
    let vars = ProcessEnv.vars();
    let project = args.place.project();
    let config = config(args, report);
    let mut cli = None;
    if let Some(config) = &config {
        let inspected = args.setup.installer(config, &project).inspect(&vars).await;
        cli = junie(inspected, report);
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
    report.add(Check::of("hooks", relay(&project, &vars).await));
    if let Some(config) = &config {
        if let Ok(state_dir) = args.place.state_dir() {
            sandbox::check(&config.sandbox, &project, &state_dir, &vars, report).await;
        }
        tools::check(config, &project, &vars, report).await;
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
    let loaded = args.setup.load_config();
    let files = args.setup.config_files();
    let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    let source = match files.join(", then ") {
        files if files.is_empty() => "none is named, so the defaults apply".to_owned(),
        files => files,
    };
    report.add(Check::of(
        "config",
        loaded.as_ref().map(|_| source).map_err(Error::clone),
    ));
    let config = loaded.ok()?;
    for warning in config.warnings() {
        report.add(Check::warning("config", warning.code, &warning.message));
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
                report.add(Check::skipped("version", "there is no Junie to ask"));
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
        Check::warning("version", "junie_cli_unverified", detail)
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
        .partition(|name| wanted.contains(name));
    let aside = match unused.join(", ").as_str() {
        "" => String::new(),
        names => format!("; Junie gets {names} only if `provider` selects it"),
    };
    let model = config.model.as_deref().unwrap_or_default();
    if used.is_empty() && model.starts_with("custom:") {
        return Ok(format!("{model} needs none but its profile's"));
    }
    if used.is_empty() {
        let message = format!(
            "no key is set for Junie; set {}{aside}",
            wanted.join(" or ")
        );
        return Err(Error::new("junie_credentials_missing", message));
    }
    Ok(format!("{} set{aside}", used.join(", ")))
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
        Error::new("junie_state_io", message)
    })?;
    let sessions = SessionDir::list(folder)?;
    for session in &sessions {
        session.dir.read_id()?;
    }
    Ok(format!(
        "{} is writable; sessions: {}",
        absolute.display(),
        sessions.len()
    ))
}

/// Runs the real hook command through the shell, as Junie would, and expects a denial back.
async fn relay(project: &Path, vars: &Vars) -> Result<String, Error> {
    let policy = Arc::new(Policy::default().plan_mode(true));
    let secrets = vars.turn_secrets();
    let gate = Gate::open(
        policy,
        HookContext::new(project, "doctor"),
        secrets.clone(),
        &Relay::default(),
    )?;
    let hook = gate.hooks()["PreToolUse"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap_or_default();
    let payload =
        json!({ "hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {} });

    // `cmd` does not read its command line by the usual rules, so it gets the hook in a variable.
    let shell = if cfg!(windows) {
        Command::new("cmd")
            .args(["/c", "%JUNIE_HOOK%"])
            .envs([("JUNIE_HOOK", hook)])
    } else {
        Command::new("/bin/sh").args(["-c", hook])
    };
    let shell = shell
        .envs(vars.without_keys(&secrets).iter())
        .stdin(format!("{payload}\n").into());
    let output = shell.timeout(RELAY_TIMEOUT).output().await?;
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    if output.exit.success() && answer["decision"] == "deny" {
        return Ok("a denial came back through the relay".to_owned());
    }
    let cause = String::from_utf8_lossy(&output.exit.stderr);
    let message = format!(
        "the relay does not work, so a policy would deny every tool: {}; check that the temporary folder allows sockets",
        cause.trim()
    );
    Err(Error::new("junie_gate_unavailable", message))
}
