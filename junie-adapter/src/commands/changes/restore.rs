//! `undo` and `redo`: the files on stdout, and all else on stderr.

use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;
use junie_undo::{Direction, Obstacle, Options, Restored};
use serde_json::json;

use super::which;
use crate::cli::RestoreArgs;
use crate::status::Status;
use crate::view::text::{inert_json, printable, visible};
use crate::view::{print, report_refusal, say};

pub(crate) fn restore(
    direction: Direction,
    args: &RestoreArgs,
    secrets: &KnownSecrets,
) -> Result<Status, Error> {
    let session = which::session(&args.which)?;
    let mut options = Options::default();
    (options.force, options.dry_run) = (args.force, args.dry_run);
    let restored = match which::changes(&session, secrets).restore(direction, options) {
        Ok(restored) => restored,
        Err(error) => {
            report_refusal(&error, secrets);
            return Ok(Status::Failed);
        }
    };

    let tell = |text: &str| say(&printable(text, secrets));
    tell(&headline(&restored, session.name().as_str()));
    let written = match args.json {
        true => print(inert_json(&secrets.scrub_strings(&json!(restored))) + "\n"),
        false => print(printable(&file_lines(&restored), secrets)),
    };
    restored.notes.iter().for_each(|note| tell(note));
    if let Some(folder) = &restored.saved_in {
        let reverse = match direction {
            Direction::Undo => "redo",
            Direction::Redo => "undo",
        };
        tell(&format!(
            "`junie-adapter {reverse}` reverses this. A copy of each file that was replaced is in {}",
            folder.display()
        ));
    }
    if args.force || restored.obstacles.is_empty() {
        restored
            .obstacles
            .iter()
            .for_each(|it| tell(&format!("Forced: {it}")));
        return Ok(Status::Success.after_writing(written));
    }
    let refusal = Error::new(
        junie_codes::UNDO_REFUSED,
        Obstacle::explain(&restored.obstacles),
    );
    report_refusal(&refusal, secrets);
    Ok(Status::Failed)
}

fn headline(restored: &Restored, session: &str) -> String {
    let verb = match (restored.direction, restored.dry_run) {
        (Direction::Undo, false) => "Undid",
        (Direction::Redo, false) => "Redid",
        (Direction::Undo, true) => "Would undo",
        (Direction::Redo, true) => "Would redo",
    };
    let (turn, folder) = (restored.turn, restored.folder.display());
    let end = match restored.files.is_empty() && restored.left_alone.is_empty() {
        true => ". No file needed to change.",
        false => ":",
    };
    format!("{verb} turn {turn} of the session {session} in {folder}{end}")
}

fn file_lines(restored: &Restored) -> String {
    let name = |path: &str| visible(path).replace('\n', "\\n");
    let files = restored.files.iter();
    let files = files.map(|file| format!("  {:<11}{}\n", file.action.as_str(), name(&file.path)));
    let skipped = restored.left_alone.iter();
    let skipped = skipped.map(|file| {
        format!(
            "  left alone {}, because {}\n",
            name(&file.path),
            file.reason
        )
    });
    files.chain(skipped).collect()
}
