//! Runs the project's tools as a turn would, and names the setting that each one lacks.

use std::path::Path;
use std::time::Duration;

use junie_process::Command;
use junie_session::Toolbox;
use junie_session::sandbox::Setup;
use junie_share::Share;

use super::commands::Subject;
use super::report::{Check, Report};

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
pub(super) async fn check(
    subject: &Subject<'_>,
    setup: &Setup,
    toolbox: &Toolbox,
    report: &mut Report,
) {
    let examiner = Examiner { subject, toolbox };
    for share in Share::used_in(subject.project) {
        report.add(examiner.check_tool(share).await);
        for (_, advice) in setup.shared.advice.iter().filter(|(of, _)| *of == share) {
            report.add(Check::warning(share.as_str(), CODE, advice));
        }
    }
    let secrets = subject.config.child_env().secrets(subject.vars);
    for warning in setup.shared.warnings.iter().chain(&secrets.warnings) {
        report.add(Check::warning("tools", &warning.code, &warning.message));
    }
}

struct Examiner<'a> {
    subject: &'a Subject<'a>,
    toolbox: &'a Toolbox,
}

impl Examiner<'_> {
    async fn check_tool(&self, share: Share) -> Check {
        let name = share.as_str();
        let Subject { project, vars, .. } = *self.subject;
        let program = share.program_for(vars, project);
        // A project's own wrapper, such as `gradlew`, would download. It needs a JVM, though.
        let Some(program) = program.or(has_wrapper(share, project).then_some("java")) else {
            return Check::skipped(name, "the project uses it, but it is not on PATH");
        };
        let line = [&[program], arguments(program)].concat();
        let version = match self.ask(&line).await {
            Ok(output) => headline(&output),
            Err(reason) => {
                let (line, remedy) = (line.join(" "), self.remedy(share));
                let detail = format!("`{line}` fails in a session: {reason}; {remedy}");
                return Check::warning(name, CODE, detail);
            }
        };
        if let Some(detail) = self.cargo_obstacle(share).await {
            return Check::warning(name, CODE, detail);
        }
        if is_maven_before_3_9(&version) && !self.subject.config.share.named.contains(&share) {
            let detail = format!(
                "{version} cannot read your local repository, and downloads everything again; \
                 use Maven 3.9, or set `share: [maven]`"
            );
            return Check::warning(name, CODE, detail);
        }
        match program != name && version.starts_with(|first: char| first.is_ascii_digit()) {
            true => Check::of(name, Ok(format!("{program} {version}"))),
            false => Check::of(name, Ok(version)),
        }
    }

    /// The tool is not tried again outside the sandbox, where it would run what Junie has written.
    fn remedy(&self, share: Share) -> String {
        let setup = self.toolbox.setup();
        match share {
            _ if !setup.shared.tools.contains(&share) => {
                format!("remove `share: none`, or add `share: [{share}]`")
            }
            Share::Git => "set user.name and user.email with `git config --global`".to_owned(),
            _ if setup.sandbox.is_some() => "if it works in your shell, name the folders that it \
                needs in `sandbox.read` or `sandbox.write`, and its variables in `passEnv`"
                .to_owned(),
            _ => "if it works in your shell, name its variables in `passEnv`".to_owned(),
        }
    }

    /// Cargo may need a hidden file, or build outside the project, as with `CARGO_TARGET_DIR`.
    async fn cargo_obstacle(&self, share: Share) -> Option<String> {
        let sandbox = self.toolbox.setup().sandbox.as_ref()?;
        if share != Share::Cargo || !sandbox.can_write(self.subject.project) {
            return None;
        }
        let line = [
            "cargo",
            "metadata",
            "--no-deps",
            "--offline",
            "--format-version=1",
        ];
        let metadata: serde_json::Value = match self.ask(&line).await {
            Ok(output) => output.parse().ok()?,
            Err(reason) if reason.contains("configuration") => {
                return Some(format!(
                    "it fails in a session: {reason}; {}",
                    self.remedy(share)
                ));
            }
            // The manifest may be broken, or lie deeper in the project.
            Err(_) => return None,
        };
        let folders = ["target_directory", "build_directory"].map(|key| metadata[key].as_str());
        let mut folders = folders.into_iter().flatten();
        let folder = folders.find(|folder| !sandbox.can_write(Path::new(folder)))?;
        Some(format!(
            "it builds in {folder}, which the sandbox does not let it write; add that folder to `sandbox.write`"
        ))
    }

    async fn ask(&self, line: &[&str]) -> Answer {
        let Subject { project, vars, .. } = *self.subject;
        // On Windows most of these tools are batch files, which only a whole path starts.
        let file = Share::find_program(line[0], vars, project).filter(|_| cfg!(windows));
        let command = Command::new(file.unwrap_or_else(|| line[0].into()))
            .args(&line[1..])
            .current_dir(project)
            .timeout(TIMEOUT);
        let command = self.toolbox.around(command);
        let command = command.envs(QUIET.into_iter().chain([PATH_ONLY]));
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

fn is_maven_before_3_9(version: &str) -> bool {
    let rest = version.strip_prefix("Apache Maven 3.");
    let minor = rest.and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
    minor.is_some_and(|minor| minor < 9)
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
