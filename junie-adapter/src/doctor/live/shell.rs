//! The live check of the shell's start-up files.

use std::path::Path;
use std::{env, fs};

use junie_env::files;

/// It notes how many of Junie's keys it has, and its `PATH`. It writes no key down.
pub(super) const SCRIPT: &str = r#"{
  env | grep -c '^JUNIE_[A-Z0-9_]*API_KEY='
  printf %s "$PATH"
} > "$HOME/shell.txt"
"#;

/// Reads what the script left in the session's `home`.
pub(super) fn judge(home: &Path) -> Result<String, &'static str> {
    let file = files::open_regular(&home.join("shell.txt"), fs::File::options().read(true));
    let notes = file.and_then(std::io::read_to_string).unwrap_or_default();
    let (keys, path) = notes.split_once('\n').ok_or("Junie ran no command")?;
    if keys != "0" {
        return Err("Junie's commands inherit its keys");
    }
    if !path.contains(&env::var("PATH").unwrap_or_default()) {
        return Err("Junie's commands do not have your PATH");
    }
    Ok("a command had your PATH, and none of Junie's keys".to_owned())
}
