//! Lists a tree without reading its files.

use std::borrow::Cow;
use std::fs::{self, DirEntry, Metadata};
use std::io;

use crate::rules::{Rules, Scope};
use crate::stamp::Stamp;
use crate::{Error, Snapshot, Tree, TreePath, files};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Folder,
    File,
    Link,
    /// It is not stored, but it is searched for secrets.
    IgnoredFile,
    /// Any other thing that is left out. A folder of this kind is not entered.
    LeftOut,
}

pub(super) struct Found {
    pub(super) path: TreePath,
    pub(super) kind: Kind,
    pub(super) stamp: Stamp,
}

pub(super) struct Walk<'a> {
    tree: &'a Tree,
    /// The snapshot whose rules decide. Without one, the rules are read on the way.
    decider: Option<&'a Snapshot>,
    excluded: Vec<TreePath>,
    pending: Vec<(TreePath, Scope)>,
    files: usize,
    bytes: u64,
    pub(super) rules: Cow<'a, Rules>,
    pub(super) found: Vec<Found>,
    pub(super) repositories: Vec<TreePath>,
    pub(super) unlisted: Vec<TreePath>,
}

impl<'a> Walk<'a> {
    pub(super) fn run(tree: &'a Tree, decider: Option<&'a Snapshot>) -> Result<Self, Error> {
        let excluded = tree.excluded.iter().map(|path| &**path);
        let excluded = excluded.chain([tree.store.folder()]);
        let mut walk = Self {
            tree,
            decider,
            excluded: excluded
                .filter_map(|path| TreePath::below(&tree.root, path))
                .collect(),
            pending: vec![Default::default()],
            files: 0,
            bytes: 0,
            rules: decider.map_or_else(Cow::default, |it| Cow::Borrowed(&it.rules)),
            found: Vec::new(),
            repositories: Vec::new(),
            unlisted: Vec::new(),
        };
        while let Some((folder, scope)) = walk.pending.pop() {
            walk.visit(folder, scope)?;
        }
        walk.found.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        walk.repositories.sort();
        Ok(walk)
    }

    fn visit(&mut self, folder: TreePath, outer: Scope) -> Result<(), Error> {
        let on_disk = folder.under(&self.tree.root);
        let listed = fs::read_dir(&on_disk).and_then(|entries| {
            let entries = entries.filter_map(|entry| entry.and_then(with_metadata).transpose());
            entries.collect::<io::Result<Vec<_>>>()
        });
        let entries = match listed {
            Ok(entries) => entries,
            Err(error) if files::is_absent(&error) => return Ok(()),
            Err(error) if folder.is_root() => return Err(Error::io("list", &on_disk)(error)),
            Err(_) => {
                self.unlisted.push(folder);
                return Ok(());
            }
        };

        let has = |wanted: &[u8]| entries.iter().any(|(name, _)| name == wanted);
        let has_git = has(b".git");
        if has_git {
            self.repositories.push(folder.clone());
        }
        let is_top = has_git || folder.is_root();
        if self.decider.is_none() && (is_top || has(b".gitignore")) {
            let Tree { root, user, .. } = self.tree;
            self.rules.to_mut().load(root, &folder, is_top, user);
        }
        let scope = outer.enter(&folder, &self.rules);
        for (name, metadata) in entries {
            self.add(folder.child(&name), &metadata, &scope)?;
        }
        Ok(())
    }

    fn add(&mut self, path: TreePath, metadata: &Metadata, scope: &Scope) -> Result<(), Error> {
        let is_ignored = scope.ignores(&path, metadata.is_dir());
        let kind = self.kind(&path, metadata, is_ignored);
        if kind == Kind::Folder {
            let mut inner = scope.clone();
            inner.ignores_all = is_ignored;
            self.pending.push((path.clone(), inner));
        }
        self.count(kind, metadata.len())?;
        let stamp = Stamp::of(metadata);
        self.found.push(Found { path, kind, stamp });
        Ok(())
    }

    fn kind(&self, path: &TreePath, metadata: &Metadata, is_ignored: bool) -> Kind {
        // The `.git` of a submodule or worktree is a file, without which it is none. That one is kept.
        let is_repository = path.name() == b".git" && metadata.is_dir();
        if is_repository || self.excluded.contains(path) {
            return Kind::LeftOut;
        }
        let was_recorded = || self.decider.is_some_and(|it| it.get(path).is_some());
        let is_kept = !is_ignored || self.rules.tracks(path) || was_recorded();
        match metadata.file_type() {
            kind if kind.is_file() && is_kept => Kind::File,
            kind if kind.is_file() => Kind::IgnoredFile,
            kind if kind.is_dir() && is_kept => Kind::Folder,
            kind if kind.is_symlink() && is_kept => Kind::Link,
            _ => Kind::LeftOut,
        }
    }

    fn count(&mut self, kind: Kind, size: u64) -> Result<(), Error> {
        let Tree { root, limits, .. } = self.tree;
        self.files += usize::from(matches!(kind, Kind::Folder | Kind::File | Kind::Link));
        if kind == Kind::File && size <= limits.file_bytes {
            self.bytes += size;
        }
        if self.files > limits.files {
            let (root, limit) = (root.clone(), limits.files);
            return Err(Error::TooManyFiles { root, limit });
        }
        if self.bytes > limits.total_bytes {
            let (root, limit) = (root.clone(), limits.total_bytes);
            return Err(Error::TooManyBytes { root, limit });
        }
        Ok(())
    }
}

/// `None` for an entry that has just gone.
fn with_metadata(entry: DirEntry) -> io::Result<Option<(Vec<u8>, Metadata)>> {
    // Windows lists the size and time that a file had when it was last closed.
    let metadata = match cfg!(windows) {
        true => fs::symlink_metadata(entry.path()),
        false => entry.metadata(),
    };
    match metadata {
        Ok(metadata) => Ok(Some((entry.file_name().into_encoded_bytes(), metadata))),
        Err(error) if files::is_absent(&error) => Ok(None),
        Err(error) => Err(error),
    }
}
