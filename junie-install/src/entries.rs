//! Which names and links in an archive are safe, on every platform alike.

use std::path::{Path, PathBuf};

/// The relative path for an entry's name, unless it could lead out of the folder.
pub fn entry_path(name: &str) -> Option<PathBuf> {
    let segments = segments(name)?;
    segments
        .iter()
        .all(|segment| is_name(segment))
        .then(|| segments.iter().collect())
}

/// Whether a link at `link`, whose parents are real folders, points inside the folder.
///
/// `..` may only lead the target: after a name that is itself a link, it could go anywhere.
pub fn link_stays_inside(link: &Path, target: &str) -> bool {
    segments(target).is_some_and(|segments| {
        let climbs = segments
            .iter()
            .take_while(|segment| **segment == "..")
            .count();
        climbs < link.components().count()
            && segments[climbs..].iter().all(|segment| is_name(segment))
    })
}

fn segments(path: &str) -> Option<Vec<&str>> {
    let is_relative = !path.starts_with('/') && !path.contains(['\\', ':', '\0']);
    is_relative.then(|| {
        path.split('/')
            .filter(|segment| !matches!(*segment, "" | "."))
            .collect()
    })
}

/// Windows drops trailing dots and spaces, which would make `.. ` a parent.
fn is_name(segment: &str) -> bool {
    !segment.trim_end_matches(['.', ' ']).is_empty()
}
