//! `init`: writes a config file that shows the defaults, and the settings that people change most.

use std::io::{self, Write as _};
use std::path::Path;

use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;
use junie_share::Share;
use serde_json::json;

use crate::cli::{InitArgs, user_config_file};
use crate::status::Status;
use crate::view::print;
use crate::view::text::printable;

/// All of it is comments, since a guard that is written down is no longer a mere default.
const CONFIG: &str = include_str!("init.yaml");

pub(crate) fn init(args: &InitArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let project = args.place.project();
    if !project.is_dir() {
        let message = format!("{} is not a folder; check `--project`", project.display());
        return Err(Error::new(junie_codes::PROJECT_NOT_FOUND, message));
    }
    let file = user_config_file()?;
    let is_written = create(&file, CONFIG).map_err(|cause| {
        let message = format!(
            "cannot write {}: {cause}; check that folder, or set XDG_CONFIG_HOME",
            file.display()
        );
        Error::new(junie_codes::STATE_IO, message)
    })?;

    let file = file.to_string_lossy();
    let output = if args.json {
        let result = json!({ "file": file, "written": is_written, "config": CONFIG });
        format!("{}\n", secrets.scrub_strings(&result))
    } else if is_written {
        let file = printable(&file, secrets);
        format!("Wrote {file}\n{}", defaults(&project))
    } else {
        let file = printable(&file, secrets);
        format!("{file} exists already, and is left as it is. A new one would be:\n\n{CONFIG}")
    };
    Ok(Status::Success.after_writing(print(output)))
}

fn defaults(project: &Path) -> String {
    let mut tools = vec![Share::Git];
    tools.extend(Share::used_in(project));
    tools.dedup();
    let tools = Vec::from_iter(tools.into_iter().map(Share::as_str)).join(", ");
    let sandbox = match junie_sandbox::is_available() {
        true => "workspace",
        false => "off, since this system has none",
    };
    format!(
        "Until you edit it, the defaults apply:\n  preset:  guarded\n  sandbox: {sandbox}\n  \
         tools:   {tools}\nNext, check your set-up with `junie-adapter doctor`.\n"
    )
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
