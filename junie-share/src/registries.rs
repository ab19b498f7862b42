//! The registries and mirrors that the user's own settings name.

use std::path::Path;

use junie_env::{ChildEnv, Vars};
use roxmltree::Document;

use crate::home::Entry;
use crate::ini::{self, Dialect, Line};
use crate::settings::Shared;
use crate::table::Share;

/// A setting names something to download from if its name holds one of these.
#[rustfmt::skip]
const NAME_PARTS: [&str; 10] = [
    "registry", "index", "mirror", "findlinks", "disturl", "distserver", "updateroot", "repourl",
    "goproxy", "gosumdb",
];
const MAX_FILE_BYTES: usize = 4 << 20;
/// pip reads these by itself, so no share copies them.
const SYSTEM_PIP_FILES: [&str; 2] = ["/etc/pip.conf", "/etc/xdg/pip/pip.conf"];

impl Shared {
    /// The URLs of the registries and mirrors that the session's tools are set to use. One may hold
    /// a login. It blocks.
    ///
    /// They come only from the user's own settings. A file in the project could be Junie's work.
    pub fn registries(&self, child: &ChildEnv, ambient: &Vars) -> Vec<String> {
        let mut values = self.in_variables(child, ambient);
        for (place, entry) in &self.entries {
            if let Entry::File(content) = entry {
                values.extend(in_file(place, &String::from_utf8_lossy(content)));
            }
        }
        // Cargo's settings are copied only if they have to be changed.
        let cargo = self.sources.iter().map(|file| file.as_path());
        let cargo =
            cargo.filter(|file| file.ends_with("config.toml") || file.ends_with(".cargo/config"));
        let pip = SYSTEM_PIP_FILES.map(Path::new).into_iter();
        for file in cargo.chain(pip.filter(|_| self.tools.contains(&Share::Python))) {
            let text = junie_document::read_text_file(file, MAX_FILE_BYTES).unwrap_or_default();
            values.extend(in_file(file, &text));
        }
        let urls = values.iter().flat_map(|value| urls_in(value));
        urls.map(str::to_owned).collect()
    }

    fn in_variables(&self, child: &ChildEnv, ambient: &Vars) -> Vec<String> {
        // npm hands a program that it starts all its settings, those of the project's `.npmrc` too.
        let is_started_by_npm = ambient.non_blank("npm_config_user_agent").is_some();
        let is_npms = |name: &str| is_started_by_npm && name.starts_with("npm_config_");
        let shared = self.variables.iter();
        let shared = shared.map(|(name, value)| (name.as_str(), value.as_str()));
        let passed = ambient.iter().filter(|(name, _)| child.passes(name));
        named(shared.chain(passed).filter(|(name, _)| !is_npms(name)))
    }
}

/// The values that name a registry, in a file of the kind that `path` says.
fn in_file(path: &Path, text: &str) -> Vec<String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match name.rsplit_once('.').map_or(&*name, |(_, ending)| ending) {
        "npmrc" | "rc" => named(ini::settings(text, Dialect::Npm)),
        "env" => named(ini::settings(text, Dialect::Go)),
        "yarnrc" => named(text.lines().filter_map(|line| line.trim().split_once(' '))),
        "conf" | "ini" => in_pip(text),
        "toml" | "config" => in_tree("", &toml::from_str(text).unwrap_or_default()),
        "yml" => in_tree("", &serde_json::from_str(text).unwrap_or_default()),
        "xml" => in_maven(text),
        "gradle" | "kts" => in_gradle(text),
        _ => Vec::new(),
    }
}

fn named<'s>(settings: impl Iterator<Item = (&'s str, &'s str)>) -> Vec<String> {
    let settings = settings.filter(|(name, _)| names_registry(name));
    settings.map(|(_, value)| value.to_owned()).collect()
}

fn names_registry(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['-', '_'], "");
    name == "url" || NAME_PARTS.iter().any(|part| name.contains(part))
}

fn urls_in(value: &str) -> impl Iterator<Item = &str> {
    // A comma or a bar separates the entries of `GOPROXY`, and Cargo writes `sparse+https://`.
    let words = value.split(|letter: char| letter.is_whitespace() || ",|\"'()".contains(letter));
    let urls = words.map(|word| word.trim_start_matches("sparse+"));
    urls.filter(|url| url.starts_with("https://") || url.starts_with("http://"))
}

/// An init script is a program, so this finds only the usual ways to write a repository.
fn in_gradle(text: &str) -> Vec<String> {
    let names_repository = |line: &&str| {
        let before = line
            .split("http")
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        !before.contains(['/', '*']) && (before.contains("url") || before.contains("maven"))
    };
    text.lines()
        .filter(names_repository)
        .map(str::to_owned)
        .collect()
}

fn in_pip(text: &str) -> Vec<String> {
    named(
        ini::lines(text, Dialect::Pip)
            .into_iter()
            .filter_map(|line| match line {
                Line::Setting { name, value } | Line::More { name, value } => Some((name, value)),
                Line::Other(_) => None,
            }),
    )
}

fn in_tree(name: &str, value: &serde_json::Value) -> Vec<String> {
    use serde_json::Value::{Array, Object, String};
    match value {
        String(text) => named([(name, text.as_str())].into_iter()),
        Array(items) => items.iter().flat_map(|item| in_tree(name, item)).collect(),
        Object(fields) => fields
            .iter()
            .flat_map(|(name, value)| in_tree(name, value))
            .collect(),
        _ => Vec::new(),
    }
}

fn in_maven(text: &str) -> Vec<String> {
    let Ok(document) = Document::parse(text) else {
        return Vec::new();
    };
    let urls = document
        .descendants()
        .filter(|node| node.has_tag_name("url"));
    urls.filter_map(|node| node.text())
        .map(str::to_owned)
        .collect()
}
