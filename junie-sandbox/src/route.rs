//! Where a path really leads.

use std::path::{Path, PathBuf};

use junie_trust::Route;

use crate::Error;

/// The absolute path without links, as a [`Plan`](crate::Plan) has them. Unlike `canonicalize`,
/// it also works for a path that does not exist yet.
///
/// # Errors
///
/// [`Error::Rule`] if the path is empty, or relative to a working folder that has gone.
pub fn real_path(path: &Path) -> Result<PathBuf, Error> {
    route(path).map(|route| route.real)
}

pub(crate) fn route(path: &Path) -> Result<Route, Error> {
    Route::of(path).map_err(|cause| Error::rule(path, cause))
}
