//! The archive route: lock, download, unpack, rename.

use std::path::{Path, PathBuf};

use crate::download::Download;
use crate::layout::{Scratch, beside, move_into_place};
use crate::locks::OsLock;
use crate::store::executable_in;
use crate::unpack::unpack;
use crate::{Error, Progress};

pub(crate) async fn install(
    download: &Download<'_>,
    target: &Path,
    report: impl Fn(Progress),
) -> Result<PathBuf, Error> {
    let lock = OsLock::acquire(target, || report(Progress::Waiting)).await?;
    if let Some(executable) = executable_in(target) {
        return Ok(executable);
    }
    // One fixed name, so that the next installer clears what a killed one left.
    let scratch = Scratch::new(beside(target, ".partial"))?;
    download
        .save_to(&scratch.0.join("archive.zip"), |done, total| {
            report(Progress::Downloading { done, total })
        })
        .await?;

    report(Progress::Unpacking);
    let target = target.to_owned();
    // The task owns the lock, since it runs on even if this future is dropped.
    let task = tokio::task::spawn_blocking(move || {
        let executable = finish(scratch, &target);
        drop(lock);
        executable
    });
    task.await
        .map_err(|_| Error::Archive("unpacking was cut short".to_owned()))?
}

fn finish(scratch: Scratch, target: &Path) -> Result<PathBuf, Error> {
    let no_executable = || Error::Archive("it holds no Junie executable".to_owned());
    let unpacked = scratch.0.join("unpacked");
    unpack(&scratch.0.join("archive.zip"), &unpacked)?;
    executable_in(&unpacked).ok_or_else(no_executable)?;
    move_into_place(&unpacked, target)?;
    executable_in(target).ok_or_else(no_executable)
}
