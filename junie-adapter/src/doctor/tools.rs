//! Runs the project's tools as a session would, and finds the word that mends each.

use std::path::{Path, PathBuf};
use std::time::Duration;

use junie_env::Vars;
use junie_process::{Command, Confinement};
use junie_session::sandbox::{Layout, Sandbox};
use junie_session::{Config, Error};
use junie_share::{Share, Shared};
use junie_store::StoredSession;

use super::report::{Check, Report};
use crate::status::out_of_resources;

const TIMEOUT: Duration = Duration::from_secs(30);
const CODE: &str = junie_codes::TOOL_UNREADY;

/// Keeps version managers from downloading, and Git's answer the same from one second to the next.
const QUIET: [(&str, &str); 7] = [
    ("RUSTUP_AUTO_INSTALL", "0"),
    ("GOTOOLCHAIN", "local"),
    ("COREPACK_ENABLE_NETWORK", "0"),
    ("COREPACK_ENABLE_AUTO_PIN", "0"),
    ("MISE_OFFLINE", "1"),
    ("NO_UPDATE_NOTIFIER", "1"),
    ("GIT_COMMITTER_DATE", "@0 +0000"),
];

/// Otherwise a batch file that starts `node` would prefer one in the project, maybe Junie's work.
const PATH_ONLY: (&str, &str) = ("NoDefaultCurrentDirectoryInExePath", "1");

/// What a tool printed, or why it failed.
type Answer = Result<String, String>;

/// Reports on each tool that the project uses, and on what the shares leave out.
pub(super) async fn check(config: &Config, project: &Path, vars: &Vars, report: &mut Report) {
    let examiner = Examiner {
        config,
        project,
        vars,
    };
    if let Err(error) = examiner.check_all(report).await {
        report.add(Check::skipped("tools", &error.to_string()));
    }
}

struct Examiner<'a> {
    config: &'a Config,
    project: &'a Path,
    vars: &'a Vars,
}

/// A session's surroundings, in a folder that goes when this is dropped.
struct Scratch {
    _folder: tempfile::TempDir,
    shared: Shared,
    vars: Vars,
    sandbox: Option<Sandbox>,
    confinement: Option<Confinement>,
}

impl Examiner<'_> {
    async fn check_all(&self, report: &mut Report) -> Result<(), Error> {
        let session = self.scratch(&self.config.share)?;
        for &share in Share::ALL {
            if share.is_in_project(self.project) {
                report.add(self.check_tool(share, &session).await?);
            }
        }
        let secrets = self.config.child_env().secrets(self.vars);
        for warning in session.shared.warnings.iter().chain(&secrets.warnings) {
            report.add(Check::warning("tools", &warning.code, &warning.message));
        }
        Ok(())
    }

    async fn check_tool(&self, share: Share, session: &Scratch) -> Result<Check, Error> {
        let name = share.as_str();
        let program = share.installed(self.vars, self.project);
        // A project's own wrapper, such as `gradlew`, would download. It needs a JVM, though.
        let Some(program) = program.or(has_wrapper(share, self.project).then_some("java")) else {
            return Ok(Check::skipped(
                name,
                "the project uses it, but it is not on PATH",
            ));
        };
        let line = [&[program], arguments(program)].concat();
        let shown = line.join(" ");
        let answer = self.ask(session, &line, session.confinement.clone()).await;
        let warn = |detail: String| Ok(Check::warning(name, CODE, detail));

        if !self.config.share.contains(&share) {
            let with = self.scratch(&[share])?;
            let better = self.ask(&with, &line, with.confinement.clone()).await;
            let fix = format!("add `share: [{name}]`, or pass `--share {name}`");
            let missed = with.shared.sources.iter().chain(&with.shared.write);
            match (&answer, &better, listed(missed)) {
                (Err(reason), Ok(_), _) => {
                    return warn(format!("`{shown}` fails in a session: {reason}; {fix}"));
                }
                (Ok(_), _, Some(missed)) => {
                    return warn(format!("a session lacks {missed}; {fix}"));
                }
                (Ok(now), Ok(better), None) if now != better => {
                    return warn(format!(
                        "a session has {}, not your own; {fix}",
                        headline(now)
                    ));
                }
                _ => {}
            }
        }
        let reason = match answer {
            Ok(output) => {
                return match self.closed_build_folder(share, session).await {
                    Some(folder) => warn(format!(
                        "it builds in {folder}, which the sandbox closes; run from the workspace's root, or add that folder to `sandbox.write`"
                    )),
                    None => Ok(Check::of(name, Ok(headline(&output)))),
                };
            }
            Err(reason) => reason,
        };
        let is_sandbox =
            session.confinement.is_some() && self.ask(session, &line, None).await.is_ok();
        let fix = match share {
            _ if is_sandbox => {
                "name the folder that it needs in `sandbox.read` or `sandbox.write`".to_owned()
            }
            Share::Git => {
                "set user.name and user.email with `git config --global`, and have `share: [git]`"
                    .to_owned()
            }
            _ => format!(
                "if it works in your shell, have `share: [{name}]` and name the variables that it needs in `passEnv`"
            ),
        };
        warn(format!("`{shown}` fails in a session: {reason}; {fix}"))
    }

    /// Cargo builds outside the project in a workspace's member, and with `CARGO_TARGET_DIR`.
    async fn closed_build_folder(&self, share: Share, session: &Scratch) -> Option<String> {
        let sandbox = session.sandbox.as_ref()?;
        if share != Share::Cargo || !sandbox.can_write(self.project) {
            return None;
        }
        let line = [
            "cargo",
            "metadata",
            "--no-deps",
            "--offline",
            "--format-version=1",
        ];
        let answer = self.ask(session, &line, session.confinement.clone()).await;
        let metadata: serde_json::Value = answer.ok()?.parse().ok()?;
        let folder = metadata["target_directory"].as_str()?;
        (!sandbox.can_write(Path::new(folder))).then(|| folder.to_owned())
    }

    fn scratch(&self, shares: &[Share]) -> Result<Scratch, Error> {
        let folder = tempfile::tempdir().map_err(out_of_resources)?;
        let dir = StoredSession::new(folder.path(), "doctor".parse()?);
        std::fs::create_dir_all(dir.home()).map_err(out_of_resources)?;
        let mut child = self.config.child_env();
        let mut sharing = self.config.sharing();
        sharing.shares = shares.to_vec();
        sharing.is_trial = true;
        let shared = sharing.stage(&child, self.vars, &dir, self.project)?;

        let mut layout = Layout::new(self.project, folder.path(), &dir);
        layout.shared_read = shared.read.clone();
        layout.shared_write = shared.write.clone();
        layout.shared_hide = shared.hide.clone();
        let sandbox = Sandbox::plan(&self.config.sandbox, &layout, self.vars)?;
        child.shared = shared.variables.clone();
        child.temp_dir = sandbox.as_ref().map(|it| it.temporary().to_owned());
        Ok(Scratch {
            vars: child.build_without_keys(self.vars, &dir, self.project),
            confinement: sandbox.as_ref().map(Sandbox::confinement).transpose()?,
            sandbox,
            shared,
            _folder: folder,
        })
    }

    async fn ask(
        &self,
        session: &Scratch,
        line: &[&str],
        confinement: Option<Confinement>,
    ) -> Answer {
        // On Windows most of these tools are batch files, which only a whole path starts.
        let file = Share::find_program(line[0], self.vars, self.project).filter(|_| cfg!(windows));
        let command = Command::new(file.unwrap_or_else(|| line[0].into()))
            .args(&line[1..])
            .envs(session.vars.iter().chain(QUIET).chain([PATH_ONLY]))
            .current_dir(self.project)
            .timeout(TIMEOUT);
        let command = confinement.into_iter().fold(command, Command::confined);
        let output = command.output().await.map_err(|error| error.to_string())?;
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        match output.exit.success() {
            true => Ok(stdout),
            false => Err(headline(&format!(
                "{}\n{stdout}",
                String::from_utf8_lossy(&output.exit.stderr)
            ))),
        }
    }
}

/// What makes a program find its toolchain, or Git its identity, and do nothing else.
fn arguments(program: &str) -> &'static [&'static str] {
    match program {
        "git" => &["var", "GIT_COMMITTER_IDENT"],
        "go" => &["version"],
        _ => &["--version"],
    }
}

fn has_wrapper(share: Share, project: &Path) -> bool {
    match share {
        Share::Maven => project.join("mvnw").exists(),
        Share::Gradle => project.join("gradlew").exists(),
        _ => false,
    }
}

/// The first line that says something.
fn headline(output: &str) -> String {
    let plain = console::strip_ansi_codes(output);
    let mut lines = plain.lines().map(str::trim);
    let line =
        lines.find(|line| line.contains(char::is_alphanumeric) && !line.starts_with("Picked up "));
    let line = line
        .unwrap_or("it printed nothing")
        .trim_end_matches(" 0 +0000");
    line.trim_end_matches('.').chars().take(200).collect()
}

fn listed<'p>(paths: impl Iterator<Item = &'p PathBuf>) -> Option<String> {
    let is_lock = |path: &&PathBuf| path.to_string_lossy().contains(".package-cache");
    let shown: Vec<_> = paths
        .filter(|path| !is_lock(path))
        .take(3)
        .map(|path| path.to_string_lossy())
        .collect();
    (!shown.is_empty()).then(|| shown.join(", "))
}
