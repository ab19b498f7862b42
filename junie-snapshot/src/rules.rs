//! Which files Git ignores. A snapshot keeps its rules, so that a later one can go by them.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::git::{Pattern, Repository, User};
use crate::path::inside;
use crate::{TreePath, files};

/// Git passes over a larger `.gitignore` too.
const MAX_RULE_BYTES: u64 = 100 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub(crate) folders: BTreeMap<TreePath, FolderRules>,
    /// Sorted. A tracked file is never ignored.
    pub(crate) tracked: Vec<TreePath>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FolderRules {
    /// Lines as in a `.gitignore`. At the top of a checkout, those of the user and of
    /// `info/exclude` come first.
    pub(crate) patterns: Vec<u8>,
    /// At the top of a checkout, where the rules of the folders above end.
    top: Option<Case>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Case {
    #[default]
    Counts,
    Ignored,
}

impl Rules {
    /// Adds the rules that `folder` has now. `is_top` is for the tree's root, and for a folder that
    /// has a `.git`.
    pub(crate) fn load(&mut self, root: &Path, folder: &TreePath, is_top: bool, user: &User) {
        let on_disk = folder.under(root);
        let repository = is_top.then(|| Repository::at(&on_disk)).flatten();
        let mut texts = Vec::new();
        let mut top = None;
        if repository.is_some() || folder.is_root() {
            let excludes = user.excludes(repository.as_ref());
            texts = excludes.texts;
            top = Some(match excludes.ignores_case {
                true => Case::Ignored,
                false => Case::Counts,
            });
        }
        if let Some(repository) = repository {
            let index = repository.tracked_paths().into_iter();
            self.tracked.extend(index.map(|path| folder.join(&path)));
            self.tracked.sort();
        }
        texts.extend(files::read_regular(&on_disk.join(".gitignore"), MAX_RULE_BYTES).ok());
        let texts = texts.iter();
        let texts: Vec<_> = texts
            .map(|text| text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text))
            .collect();
        let patterns = texts.join(&b'\n');
        self.folders
            .insert(folder.clone(), FolderRules { patterns, top });
    }

    /// Whether `path` is tracked, or is a folder that holds a tracked file.
    pub(crate) fn tracks(&self, path: &TreePath) -> bool {
        self.tracked.binary_search(path).is_ok()
            || !inside(&self.tracked, path, |tracked| tracked).is_empty()
    }
}

/// The patterns in force in one folder.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// With the folder that each list is relative to, the outermost first.
    lists: Vec<Rc<(TreePath, Vec<Pattern>)>>,
    case: Case,
    /// In an ignored folder, which is entered for the tracked files in it.
    pub(crate) ignores_all: bool,
}

impl Scope {
    /// The scope in `folder`, given that of its parent.
    pub(crate) fn enter(mut self, folder: &TreePath, rules: &Rules) -> Self {
        let Some(own) = rules.folders.get(folder) else {
            return self;
        };
        if let Some(case) = own.top {
            self = Self {
                case,
                ..Self::default()
            };
        }
        let patterns = Pattern::parse_lines(&own.patterns, self.case == Case::Ignored);
        self.lists.push(Rc::new((folder.clone(), patterns)));
        self
    }

    pub(crate) fn ignores(&self, path: &TreePath, is_folder: bool) -> bool {
        let name = path.name();
        let verdict = |list: &Rc<(TreePath, Vec<Pattern>)>| {
            let (base, patterns) = &**list;
            let relative = path.after(base)?;
            let last = patterns
                .iter()
                .rfind(|pattern| pattern.matches(relative, name, is_folder))?;
            Some(!last.is_negated)
        };
        self.ignores_all || self.lists.iter().rev().find_map(verdict).unwrap_or(false)
    }
}
