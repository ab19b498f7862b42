//! The glob of a `path` rule, or of a scoped entry such as `Read(.env)`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use junie_shell::wildcard::may_expand_to;
use junie_shell::{Arg, Location};

use crate::known_files;
use crate::places::Places;

/// The folder that a glob starts in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Anchor {
    Project,
    /// This many folders above the project. Such a glob is about what lies outside the project.
    Above(usize),
    Home,
    Root,
    /// A glob with no slash, or one that starts with `**`.
    Anywhere,
}

/// A glob that also covers what lies below the folders that it names.
#[derive(Clone)]
pub(crate) struct PathGlob {
    anchor: Anchor,
    exact: GlobSet,
    /// In any case, and with the folder `a` for `a/**`.
    wide: GlobSet,
    /// The names of that folder or file, to compare with the wildcards of a line.
    names: Vec<String>,
}

impl PathGlob {
    /// The glob of a host's entry, which may also start with `..` or name a whole folder by `.`.
    /// The error is advice, and does not quote the glob.
    pub(crate) fn parse_entry(glob: &str) -> Result<Self, &'static str> {
        let glob = glob.trim().replace('\\', "/");
        // `**/../**` is a common way to say "no step out of the project".
        let glob = match glob.trim_start_matches(['*', '/']) {
            rest if glob.starts_with('*') && rest.starts_with("../") => rest.to_owned(),
            _ => glob,
        };
        let rest = glob.trim_start_matches("./").trim_start_matches("../");
        let steps = (glob.trim_start_matches("./").len() - rest.len()) / "../".len();
        let (anchor, rest) = match (steps, rest) {
            (0, "" | ".") => (Anchor::Project, "**"),
            (0, "~" | "~/") => (Anchor::Home, "**"),
            (0, "/" | "//") => (Anchor::Root, "**"),
            (_, "..") => (Anchor::Above(steps + 1), "**"),
            (0, _) => return Self::parse(&glob),
            (_, "") => (Anchor::Above(steps), "**"),
            _ => (Anchor::Above(steps), rest),
        };
        Self::anchored(anchor, rest)
    }

    /// The glob of a rule, which is stricter about its form than a host's entry.
    pub(crate) fn parse(glob: &str) -> Result<Self, &'static str> {
        let glob = glob.trim().replace('\\', "/");
        if glob.starts_with('!') {
            return Err("a glob cannot be negated with `!`, so name the files that it is about");
        }
        let (anchor, rest) =
            if let Some(rest) = glob.strip_prefix("~/").or(glob.strip_prefix("$HOME/")) {
                (Anchor::Home, rest)
            } else if glob.starts_with('/') || glob.get(1..3) == Some(":/") {
                (Anchor::Root, glob.trim_start_matches('/'))
            } else if glob.starts_with("**/") || !glob.trim_end_matches('/').contains('/') {
                (Anchor::Anywhere, glob.trim_start_matches("**/"))
            } else {
                (Anchor::Project, glob.trim_start_matches("./"))
            };
        Self::anchored(anchor, rest)
    }

    fn anchored(anchor: Anchor, rest: &str) -> Result<Self, &'static str> {
        let rest = rest.trim_end_matches('/');
        if rest.split('/').any(|name| matches!(name, "" | "." | "..")) {
            return Err("write a glob such as `src/**`, with no `.` or `..` among its names");
        }
        let start = if anchor == Anchor::Anywhere {
            "**/"
        } else {
            ""
        };
        let folder = rest.trim_end_matches("/**");
        let (named, below) = (format!("{start}{rest}"), format!("{start}{folder}/**"));
        // `src/*` must not allow `src/a/b`.
        let is_folder = !rest
            .rsplit('/')
            .next()
            .is_some_and(|last| last.contains('*'));
        let exact = if is_folder {
            vec![&named, &below]
        } else {
            vec![&named]
        };
        Ok(Self {
            anchor,
            exact: compile(&exact, false)?,
            wide: compile(&[&format!("{start}{folder}"), &below], true)?,
            names: folder.split('/').map(str::to_owned).collect(),
        })
    }

    /// Whether the location is surely one of the glob's. This is the test of an allow.
    pub(crate) fn covers(&self, location: &Location, places: &Places) -> bool {
        let path = self.path_of(location, places);
        let Some(path) = path.filter(|_| location.path.is_known()) else {
            return false;
        };
        // The line's own wildcard can stand for anything, so only a `*` of the glob covers it.
        let is_narrower =
            location.path.is_pattern && self.names.iter().any(|name| name.contains(['?', '[']));
        let sure_part = match path.split_once(['*', '?', '[']).filter(|_| is_narrower) {
            Some((start, _)) => start.rsplit_once('/').map_or("", |(folder, _)| folder),
            None => path,
        };
        self.exact.is_match(path)
            && self.exact.is_match(sure_part)
            && (!known_files::is_protected(location, places) || self.spells_out(path))
    }

    /// Whether the glob names a protected file on purpose: `.git/**` does, and `**` does not.
    fn spells_out(&self, path: &str) -> bool {
        let is_spelled_out = |name: &str| {
            self.names.iter().any(|own| {
                let fixed = own.trim_matches('*');
                let is_telling = name.starts_with(fixed) || fixed == ".env";
                own.contains(name) || (fixed.len() > 2 && is_telling && may_expand_to(own, name))
            })
        };
        let mut hidden = path
            .split('/')
            .filter(|name| name.starts_with('.'))
            .peekable();
        match hidden.peek() {
            Some(_) => hidden.all(is_spelled_out),
            None => path.split('/').any(is_spelled_out),
        }
    }

    /// Whether the location may be one of the glob's. This is the test of a denial or a question.
    pub(crate) fn catches(&self, location: &Location, places: &Places) -> bool {
        let path = self.wide_path_of(location, places);
        path.is_some_and(|path| self.wide.is_match(path) || self.may_be_meant(location, path))
    }

    /// The same, with the wildcards of a line taken as letters.
    pub(crate) fn catches_as_written(&self, location: &Location, places: &Places) -> bool {
        let path = self.wide_path_of(location, places);
        path.is_some_and(|path| self.wide.is_match(path))
    }

    /// Whether a wildcard of the line stands for the glob's names, as `.env*` does for `.env`.
    /// A bare `*` does not count, or a search of the whole project would always be caught.
    fn may_be_meant(&self, location: &Location, path: &str) -> bool {
        let given: Vec<&str> = path.split('/').collect();
        let starts = match self.anchor {
            Anchor::Anywhere => given.len(),
            _ => 1,
        };
        let is_meant = |part: &[&str]| {
            let mut pairs = part.iter().zip(&self.names);
            part.iter().any(|name| !name.trim_matches('*').is_empty())
                && pairs.all(|(name, known)| location.may_name(name, known))
        };
        given.windows(self.names.len()).take(starts).any(is_meant)
    }

    fn wide_path_of<'l>(&self, location: &'l Location, places: &Places) -> Option<&'l str> {
        let anywhere = (self.anchor == Anchor::Anywhere).then(|| location.text());
        self.path_of(location, places).or(anywhere)
    }

    fn path_of<'l>(&self, location: &'l Location, places: &Places) -> Option<&'l str> {
        match self.anchor {
            Anchor::Project | Anchor::Anywhere => location.below(&places.project),
            Anchor::Above(_) if location.below(&places.project).is_some() => None,
            Anchor::Above(steps) => {
                location.below(&places.project.join(&Arg::literal("../".repeat(steps))))
            }
            Anchor::Home => location.below(places.first_home()),
            Anchor::Root => location.text().strip_prefix('/'),
        }
    }
}

fn compile(globs: &[&String], in_any_case: bool) -> Result<GlobSet, &'static str> {
    const ADVICE: &str = "check the brackets and braces of its glob";
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        let glob = GlobBuilder::new(glob)
            .literal_separator(true)
            .case_insensitive(in_any_case)
            .build();
        set.add(glob.map_err(|_| ADVICE)?);
    }
    set.build().map_err(|_| ADVICE)
}
