//! Keeps the manual's page of codes, and the codes that the source uses, in step with their table.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, ensure};
use junie_codes::{ALL, Code, Kind};
use walkdir::WalkDir;

use crate::tools::root;

const PAGE: &str = "docs/codes.md";

const INTRODUCTION: &str = "\
# Error and warning codes

<!-- `cargo xtask codegen` writes this page from junie-codes/src/table.rs. -->

Every error and warning has a code, and a script can rely on it. The message beside the code says what
to do next, and its wording may change.
";

const SECTIONS: [(Kind, &str, &str); 4] = [
    (
        Kind::Refusal,
        "Refusals",
        "The turn was refused before Junie started, so nothing has changed.",
    ),
    (
        Kind::Failure,
        "Failures",
        "The turn started and then failed. Junie may have changed files.",
    ),
    (
        Kind::Warning,
        "Warnings",
        "The turn goes on. In events these have `fatal: false`, and `--fail-on CODE` makes one fail the turn.",
    ),
    (
        Kind::Other,
        "Outside a turn",
        "These come from the other commands, the libraries and the npm package.",
    ),
];

pub(crate) fn write_page() -> Result<()> {
    Ok(fs::write(root().join(PAGE), page())?)
}

pub(crate) fn check() -> Result<()> {
    ensure!(
        fs::read_to_string(root().join(PAGE))? == page(),
        "{PAGE} is out of date; run `cargo xtask codegen`"
    );
    let in_table: BTreeSet<String> = ALL.iter().map(|code| code.name.to_owned()).collect();
    let in_use = codes_in_use()?;
    let differences: Vec<_> = in_table.symmetric_difference(&in_use).collect();
    ensure!(
        differences.is_empty(),
        "these codes are unused, or missing from the table: {differences:?}"
    );
    Ok(())
}

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (kind, title, sentence) in SECTIONS {
        page += &format!("\n## {title}\n\n{sentence}\n\n| Code | Meaning |\n|---|---|\n");
        for Code { name, meaning, .. } in ALL.iter().filter(|code| code.can_be(kind)) {
            page += &format!("| `{name}` | {meaning} |\n");
        }
    }
    page
}

/// Rust names a code by its constant, and JavaScript by its text.
fn codes_in_use() -> Result<BTreeSet<String>> {
    let mut codes = BTreeSet::new();
    for package in fs::read_dir(root())? {
        let package = package?;
        let name = package.file_name().to_string_lossy().into_owned();
        if name == "junie-codes" || !(name.starts_with("junie-") || name == "oneworks") {
            continue;
        }
        for entry in WalkDir::new(package.path().join("src")) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let source = fs::read_to_string(entry.path())?;
                codes.extend(constants_in(&source));
                codes.extend(literals_in(&source));
            }
        }
    }
    Ok(codes)
}

fn constants_in(source: &str) -> impl Iterator<Item = String> {
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let paths = source.split("junie_codes::").skip(1);
    paths
        .filter_map(move |rest| rest.split(|character| !is_in_name(character)).next())
        .filter(|name| !["", "ALL", "Code", "Kind"].contains(name))
        .map(|name| format!("junie_{}", name.to_lowercase()))
}

fn literals_in(source: &str) -> impl Iterator<Item = String> {
    let is_in_code = |byte: u8| byte.is_ascii_lowercase() || byte == b'_';
    source
        .split(['"', '\''])
        .filter(move |word| word.starts_with("junie_") && word.bytes().all(is_in_code))
        .map(str::to_owned)
}
