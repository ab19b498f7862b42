//! Unpacks a checked archive.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use zip::ZipArchive;

use crate::Error;
use crate::entries::{entry_path, link_stays_inside};
use crate::layout::create_dir;

const MAX_TARGET_BYTES: u64 = 4096;

type Archive = ZipArchive<BufReader<File>>;

enum Kind {
    Folder,
    File,
    Link { target: String },
}

pub(crate) fn unpack(file: &Path, folder: &Path) -> Result<(), Error> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(file).map_err(Error::io(file))?))
        .map_err(unreadable)?;
    let entries = check(&mut archive)?;
    create_dir(folder)?;
    if cfg!(target_os = "macos") {
        return ditto(file, folder);
    }
    for (index, (path, kind)) in entries.iter().enumerate() {
        let path = folder.join(path);
        create_dir(path.parent().unwrap_or(folder))?;
        match kind {
            Kind::Folder => create_dir(&path)?,
            Kind::File => write_file(&mut archive.by_index(index).map_err(unreadable)?, &path)
                .map_err(Error::io(&path))?,
            Kind::Link { target } => link(target, &path).map_err(Error::io(&path))?,
        }
    }
    Ok(())
}

/// Judges every entry before one is written.
fn check(archive: &mut Archive) -> Result<Vec<(PathBuf, Kind)>, Error> {
    let escape =
        |index: usize| Error::Archive(format!("entry {} leads outside its folder", index + 1));
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(unreadable)?;
        let path = entry_path(entry.name()).ok_or_else(|| escape(index))?;
        let kind = if entry.is_symlink() {
            let target = io::read_to_string(entry.take(MAX_TARGET_BYTES)).map_err(unreadable)?;
            if !link_stays_inside(&path, &target) {
                return Err(escape(index));
            }
            Kind::Link { target }
        } else if entry.is_dir() {
            Kind::Folder
        } else {
            Kind::File
        };
        entries.push((path, kind));
    }

    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let links = entries
        .iter()
        .filter(|(_, kind)| matches!(kind, Kind::Link { .. }));
    let links: HashSet<String> = links.map(|(path, _)| folded(path)).collect();
    let is_behind_link = |path: &Path| {
        path.ancestors()
            .skip(1)
            .any(|parent| links.contains(&folded(parent)))
    };
    match entries.iter().position(|(path, _)| is_behind_link(path)) {
        Some(index) => Err(escape(index)),
        None => Ok(entries),
    }
}

fn unreadable(error: impl std::error::Error) -> Error {
    Error::Archive(error.to_string())
}

/// Every file is executable, as after JetBrains' own install script.
fn write_file(content: &mut impl Read, path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
    let mut file = options.write(true).create_new(true).open(path)?;
    io::copy(content, &mut file)?;
    file.sync_all()
}

#[cfg(unix)]
fn link(target: &str, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(windows)]
fn link(target: &str, path: &Path) -> io::Result<()> {
    let target = target.replace('/', "\\");
    match path.with_file_name(&target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, path)?,
        false => std::os::windows::fs::symlink_file(target, path)?,
    }
    // Wine reports success, and makes no link.
    path.symlink_metadata().map(drop)
}

/// Any other tool breaks the app's signature.
fn ditto(file: &Path, folder: &Path) -> Result<(), Error> {
    let output = Command::new("/usr/bin/ditto")
        .args(["-x", "-k"])
        .args([file, folder])
        .env_clear()
        .output()
        .map_err(Error::io(folder))?;
    match output.status.success() {
        true => Ok(()),
        false => Err(Error::Archive(
            String::from_utf8_lossy(output.stderr.trim_ascii()).into_owned(),
        )),
    }
}
