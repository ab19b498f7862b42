//! Sees through Junie's launchers, which swallow signals and can switch builds.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::store::executable_in;

const HEAD_BYTES: u64 = 16 * 1024;

/// `path` itself, or if it is a launcher the executable in the first of `builds` that has one.
pub(crate) fn real_executable(path: &Path, builds: &[PathBuf]) -> Result<PathBuf, Error> {
    let mut head = Vec::new();
    if let Err(cause) =
        File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
    {
        return Err(Error::NotFound(format!(
            "Junie is not at {}: {cause}; correct the path",
            path.display()
        )));
    }
    if !is_launcher(&String::from_utf8_lossy(&head)) {
        return std::path::absolute(path).map_err(Error::io(path));
    }
    builds.iter().find_map(|folder| executable_in(folder)).ok_or_else(|| {
        let folder = builds.last().map_or(Path::new("its store"), PathBuf::as_path);
        Error::NotFound(format!(
            "{} is only Junie's launcher, and {} holds no build; reinstall Junie, set JUNIE_DATA (on Windows JUNIE_DATA_DIR), or use the managed build",
            path.display(),
            folder.display()
        ))
    })
}

/// The official shim for either shell, npm's script, or the batch file by which npm starts that on Windows.
fn is_launcher(head: &str) -> bool {
    head.contains("JUNIE_MANAGED_SHIM")
        || (head.contains("getExecutable")
            && (head.contains("Junie") || head.contains("spawnSync")))
        || head.contains(r"@jetbrains\junie\")
}
