//! `diff`: a patch on stdout, and on stderr whatever the patch leaves out.

use std::io::{self, IsTerminal};

use console::{Style, style};
use junie_scrub::KnownSecrets;
use junie_session::{Error, changes};
use junie_undo::{Diff, Turns};

use super::which;
use crate::cli::DiffArgs;
use crate::status::Status;
use crate::view::changes::{change_lines, totals};
use crate::view::text::{is_control, printable, visible};
use crate::view::{print, report_refusal, say};

pub(crate) fn diff(args: &DiffArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let changes = which::changes(&which::session(&args.which)?, secrets);
    let turns = match args.turn {
        Some(number) => Turns::Number(number),
        None if args.all => Turns::All,
        None => Turns::Last,
    };
    let shown = changes.diff(turns).and_then(|diff| {
        let written = match args.stat {
            true => print_stat(&diff, secrets),
            false => print_patch(&diff, secrets)?,
        };
        if diff.files.is_empty() {
            say(&match turns {
                Turns::All => "The session has changed no files.".to_owned(),
                _ => format!("Turn {} changed no files.", diff.turn),
            });
        }
        diff.notes
            .iter()
            .for_each(|note| say(&printable(note, secrets)));
        Ok(Status::Success.after_writing(written))
    });
    Ok(shown.unwrap_or_else(|error| {
        report_refusal(&error, secrets);
        Status::Failed
    }))
}

fn print_stat(diff: &Diff, secrets: &KnownSecrets) -> io::Result<()> {
    let listed = changes::listed(diff);
    let lines = change_lines(&listed, &Style::new(), secrets).into_iter();
    let lines = lines.chain(totals(&listed));
    print(lines.map(|line| line + "\n").collect::<String>())
}

fn print_patch(diff: &Diff, secrets: &KnownSecrets) -> Result<io::Result<()>, Error> {
    let is_for_a_person = io::stdout().is_terminal() || console::colors_enabled();
    for file in &diff.files {
        if let Some(omission) = file.omission() {
            let path = visible(&printable(&file.path.to_string(), secrets));
            say(&format!("The patch leaves out {path}, because {omission}."));
        }
        let patch = diff.patch(file)?;
        let written = match is_for_a_person {
            true => print(coloured(&patch, secrets)),
            false => print(patch),
        };
        if written.is_err() {
            return Ok(written);
        }
    }
    Ok(Ok(()))
}

/// One file's patch, with nothing in it that a terminal would act on, and without binary data.
fn coloured(patch: &[u8], secrets: &KnownSecrets) -> String {
    let (mut shown, mut is_header) = (String::new(), true);
    for line in String::from_utf8_lossy(patch).split_terminator('\n') {
        if line == "GIT binary patch" {
            return shown + "The file is binary. Redirect the output to a file to get its patch.\n";
        }
        is_header = line.starts_with("diff ") || (is_header && !line.starts_with("@@"));
        let text = style(printable(&spelt_out(line), secrets));
        let text = match line.bytes().next() {
            _ if is_header => text.bold(),
            Some(b'@') => text.cyan(),
            Some(b'+') => text.green(),
            Some(b'-') => text.red(),
            _ => text,
        };
        shown += &format!("{text}\n");
    }
    shown
}

/// A carriage return or an escape code is part of the change, so it is shown and not dropped.
fn spelt_out(line: &str) -> String {
    let spelt = |character: char| match character != '\t' && is_control(character) {
        true => character.escape_debug().to_string(),
        false => character.to_string(),
    };
    line.chars().map(spelt).collect()
}
