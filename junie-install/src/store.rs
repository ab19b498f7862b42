//! JetBrains' own store of builds, in each layout that its installers have made.

use std::fs;
use std::path::{Path, PathBuf};

use junie_env::{Platform, Vars};

const PLACES: [&str; 5] = [
    "Applications/junie.app/Contents/MacOS/junie",
    "junie/bin/junie",
    "junie-app/bin/junie",
    "junie/junie",
    "junie",
];
/// Windows' comes first there, in case a shell script has its name without the suffix.
const SUFFIXES: [&str; 2] = if cfg!(windows) {
    [".exe", ""]
} else {
    ["", ".exe"]
};

/// The executable in one build's folder. A link that leads nowhere is none.
pub(crate) fn executable_in(folder: &Path) -> Option<PathBuf> {
    let candidates = SUFFIXES
        .into_iter()
        .flat_map(|suffix| PLACES.map(|place| folder.join(format!("{place}{suffix}"))));
    // On Windows the standard library gives the `\\?\` form, which not every program takes.
    candidates
        .filter(|path| path.is_file())
        .find_map(|path| dunce::canonicalize(path).ok())
}

pub(crate) fn in_home(home: &Path) -> PathBuf {
    home.join(".local").join("share").join("junie")
}

/// Where the user's launcher may keep its builds, the likeliest place first.
pub(crate) fn users_own(vars: &Vars) -> Vec<PathBuf> {
    let is_windows = vars.platform() == Platform::Windows;
    let [own, other] = match is_windows {
        true => ["JUNIE_DATA_DIR", "JUNIE_DATA"],
        false => ["JUNIE_DATA", "JUNIE_DATA_DIR"],
    };
    if let Some(folder) = vars.non_blank(own) {
        return vec![folder.into()];
    }
    // Git's shell on Windows may have a `HOME` that the launcher knows nothing of.
    let profile = vars.non_blank("USERPROFILE").filter(|_| is_windows);
    let homes = junie_env::real_home(vars)
        .into_iter()
        .chain(profile.map(PathBuf::from));
    let named = vars.non_blank(other).map(PathBuf::from);
    named
        .into_iter()
        .chain(homes.map(|home| in_home(&home)))
        .collect()
}

pub(crate) fn version(store: &Path, build: &str) -> PathBuf {
    store.join("versions").join(build)
}

/// The folder of the build in use. `current` is a link to it, or a text file with its name.
pub(crate) fn current(store: &Path) -> PathBuf {
    let pointer = store.join("current");
    let text = fs::read_to_string(&pointer).unwrap_or_default();
    let build = text.trim_start_matches('\u{feff}').trim();
    let is_name = build.starts_with(char::is_alphanumeric) && !build.contains(['/', '\\', ':']);
    if is_name {
        version(store, build)
    } else {
        pointer
    }
}
