//! The start-up files that take the keys from Junie's commands, and give them their `PATH` back.
//!
//! Junie runs a command with `bash -lc`. That shell inherits the keys, and `/etc/profile` may reset
//! its `PATH`, but it then reads the profile in the session's home.

use std::path::{Path, PathBuf};

use super::child::ChildEnv;
use super::vars::Vars;
use crate::files::{self, Access, Durability, FileError, Grants};
use crate::platform::Platform;

/// A shell that finds this variable set leaves its keys alone. The first shell of a command sets
/// it, so that `OPENAI_API_KEY=dummy bash test.sh` works as it does anywhere else.
pub const KEEP_KEYS_VARIABLE: &str = "JUNIE_ADAPTER_SHELL";

/// Bash reads the file that this names, unless it is interactive.
const BASH_ENV: &str = "BASH_ENV";
/// Zsh looks for its files here, in place of the home.
const ZDOTDIR: &str = "ZDOTDIR";
const BASH_ENV_FILE: &str = ".bash_env";
const HEADER: &str = "# junie-adapter writes this file again before each turn.\n";

/// The start-up files of one turn. They hold names and paths, and no key.
#[derive(Clone, Debug)]
pub struct ShellStartup {
    home: PathBuf,
    /// Each file's name in the home, and its commands. Windows has none.
    files: Vec<(&'static str, String)>,
}

impl ChildEnv {
    /// Plans the start-up files for a Junie that has `vars`, from [`build`](Self::build), and is a
    /// child of the process `parent`. It changes `vars` so that shells find the files.
    pub fn shell_startup(&self, vars: &mut Vars, home: &Path, parent: u32) -> ShellStartup {
        let mut startup = ShellStartup {
            home: home.to_owned(),
            files: Vec::new(),
        };
        if vars.platform() == Platform::Windows {
            return startup;
        }
        let unset = unset_keys(&self.keys_for_junie_alone(vars), parent);
        let path = vars.get("PATH").map(|path| export("PATH", path));
        let path = path.unwrap_or_default();
        // `passEnv` can let the user's own start-up files through. They still run, after ours.
        let users_bash = vars.non_blank(BASH_ENV).map(|file| {
            let file = quoted(file);
            format!("if [ -r {file} ]; then . {file}; fi\n")
        });
        let users_zsh = vars.non_blank(ZDOTDIR).map(|folder| {
            export(ZDOTDIR, folder)
                + "if [ -r \"$ZDOTDIR/.zshenv\" ]; then . \"$ZDOTDIR/.zshenv\"; fi\n"
        });
        startup.files = vec![
            (".bash_profile", format!("{path}{unset}")),
            (".profile", format!("{path}{unset}")),
            // Only a login shell gets `PATH` back. Any other has the one that its caller chose.
            (".zprofile", path),
            (".zshenv", unset.clone() + &users_zsh.unwrap_or_default()),
            (BASH_ENV_FILE, unset + &users_bash.unwrap_or_default()),
        ];
        vars.remove(ZDOTDIR);
        vars.set(BASH_ENV, unexpandable(&home.join(BASH_ENV_FILE)));
        startup
    }
}

impl ShellStartup {
    /// Puts the files in the home, in place of whatever an earlier turn left under their names.
    ///
    /// # Errors
    ///
    /// If a file cannot be written.
    pub fn write(&self) -> Result<(), FileError> {
        let mut grants = Grants::default();
        grants.grant(&self.home, Access::ChangeFolder);
        grants.keep();
        for (name, commands) in &self.files {
            let file = self.home.join(name);
            files::remove(&file)?;
            files::write(&file, &format!("{HEADER}{commands}"), Durability::Scratch)?;
        }
        Ok(())
    }
}

/// Junie itself, or an MCP server, may be started by a shell script, which must keep its keys. Such
/// a shell is the adapter's own child, or it runs a file and lacks a command's `JUNIE_TMPDIR`.
fn unset_keys(names: &[&str], parent: u32) -> String {
    if names.is_empty() {
        return String::new();
    }
    let names = names.join(" ");
    format!(
        r#"junie_adapter_runs_file=${{ZSH_SCRIPT-}}
case "${{BASH_VERSION:+bash}}:$-" in
  bash:*[cs]*) ;;
  bash:*) junie_adapter_runs_file=yes ;;
esac
if [ -z "${{{KEEP_KEYS_VARIABLE}-}}" ] && [ "$PPID" != {parent} ] &&
  {{ [ -z "$junie_adapter_runs_file" ] || [ -n "${{JUNIE_TMPDIR-}}" ]; }}; then
  unset {names}
  export {KEEP_KEYS_VARIABLE}=1
fi
unset junie_adapter_runs_file
"#
    )
}

fn export(name: &str, value: &str) -> String {
    format!("export {name}={}\n", quoted(value))
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Bash expands the value of `BASH_ENV` as if it stood in double quotes.
fn unexpandable(path: &Path) -> String {
    let mut text = String::new();
    for character in path.to_string_lossy().chars() {
        if matches!(character, '$' | '`' | '\\' | '"') {
            text.push('\\');
        }
        text.push(character);
    }
    text
}
