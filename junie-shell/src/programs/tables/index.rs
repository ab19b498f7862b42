//! Finds a program's row by its name.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{
    builds, cloud, containers, data, files, forges, git, network, packages, shells, system, text,
    windows,
};
use crate::programs::program::{Program, Runs, program};
use crate::wildcard::is_listed;

const TABLES: [&[Program]; 13] = [
    builds::PROGRAMS,
    cloud::PROGRAMS,
    containers::PROGRAMS,
    data::PROGRAMS,
    files::PROGRAMS,
    forges::PROGRAMS,
    git::PROGRAMS,
    network::PROGRAMS,
    packages::PROGRAMS,
    shells::PROGRAMS,
    system::PROGRAMS,
    text::PROGRAMS,
    windows::PROGRAMS,
];

const UNKNOWN_PROGRAM: &Program = &program("").also_runs(Runs::Guess);

static ROWS: LazyLock<HashMap<&str, &Program>> = LazyLock::new(|| named_rows().collect());

fn named_rows() -> impl Iterator<Item = (&'static str, &'static Program)> {
    let rows = TABLES.into_iter().flatten();
    rows.flat_map(|row| {
        row.names
            .split_ascii_whitespace()
            .map(move |name| (name, row))
    })
}

/// The row for a name, or for the name without its version, as in `python3.12`.
pub(crate) fn find(name: &str) -> &'static Program {
    let unversioned =
        name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    ROWS.get(name)
        .or_else(|| ROWS.get(unversioned))
        .copied()
        .unwrap_or(UNKNOWN_PROGRAM)
}

pub(crate) fn is_known(name: &str) -> bool {
    !find(name).names.is_empty()
}

/// Even asked for its version, such a program may download a tool or run the project's code.
pub(crate) fn is_project_script(name: &str) -> bool {
    is_listed("gradlew mvnw", name)
}

pub(crate) fn is_file_utility(name: &str) -> bool {
    let mut rows = [files::PROGRAMS, text::PROGRAMS, windows::PROGRAMS]
        .into_iter()
        .flatten();
    rows.any(|row| is_listed(row.names, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_program_has_two_rows() {
        for (name, row) in named_rows() {
            assert_eq!(find(name).names, row.names, "{name}");
            assert_eq!(name, name.to_ascii_lowercase());
        }
    }
}
