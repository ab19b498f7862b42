//! Goes through what a command would destroy, file by file.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use junie_snapshot::git::{PlainGit, Repository, blob_id};
use junie_snapshot::{Content, Digest, Node, Provenance, Snapshot, TreePath};

use super::discard::Discard;
use super::listing::{Blob, blobs, list};
use crate::archive;
use crate::git::{Head, open_operation};
use crate::recording::{Opening, Recording};

/// More could not be saved in the time that a tool call waits.
const MAX_FILES: usize = 5000;
const MAX_BYTES: u64 = 256 << 20;

impl Recording {
    /// What `discard` would destroy, if that is something and all of it is the turn's.
    pub(super) fn own_work(&self, discard: &Discard) -> Option<BTreeSet<TreePath>> {
        let opening = self.opening.get()?;
        require(self.timeline.overlaps(self.record.position).is_empty())?;
        let _contents = self.timeline.archive.use_contents().ok()?;
        let mut judge = Judge::new(self, opening);
        match discard {
            Discard::Delete(paths) => judge
                .inside(paths)?
                .into_iter()
                .try_for_each(|it| judge.delete(it)),
            Discard::RevertToIndex(paths) => judge.revert(&judge.inside(paths)?, false),
            Discard::RevertToHead(paths) => judge.revert(&judge.inside(paths)?, true),
            Discard::ResetHard(folder) => {
                require(
                    Repository::around(&fs::canonicalize(folder).ok()?)?.top == self.record.root,
                )?;
                judge.revert(&[TreePath::default()], true)
            }
            Discard::Clean { paths, ignored } => judge.clean(&judge.inside(paths)?, *ignored),
        }?;
        (!judge.own.is_empty()).then_some(judge.own)
    }
}

/// Each method gives `None` as soon as it meets something that is not the turn's.
struct Judge<'a> {
    recording: &'a Recording,
    root: &'a Path,
    start: &'a Snapshot,
    start_head: Option<&'a Head>,
    /// The files that had each content at the start.
    originals: HashMap<Digest, Vec<&'a TreePath>>,
    own: BTreeSet<TreePath>,
    bytes: u64,
}

impl<'a> Judge<'a> {
    fn new(recording: &'a Recording, opening: &'a Opening) -> Self {
        let mut originals: HashMap<_, Vec<_>> = HashMap::new();
        for (path, node) in opening.snapshot.nodes() {
            if let Some(digest) = digest(Some(node)) {
                originals.entry(digest).or_default().push(path);
            }
        }
        originals.remove(&Digest::of([]));
        Self {
            recording,
            root: &recording.record.root,
            start: &opening.snapshot,
            start_head: opening.git.head.as_ref(),
            originals,
            own: BTreeSet::new(),
            bytes: 0,
        }
    }

    /// Where the paths really are in the checkout. `rm -r link/` empties the folder behind a link.
    fn inside(&self, paths: &[PathBuf]) -> Option<Vec<TreePath>> {
        let inside = |path: &PathBuf| {
            let plain: PathBuf = path.components().collect();
            require(!(plain.is_symlink() && plain.is_dir()))?;
            let mut folders = plain.ancestors().skip(usize::from(!plain.is_dir()));
            let folder = folders.find(|folder| folder.exists())?;
            let real = fs::canonicalize(folder)
                .ok()?
                .join(plain.strip_prefix(folder).ok()?);
            TreePath::below(self.root, &real)
        };
        paths.iter().map(inside).collect()
    }

    fn delete(&mut self, top: TreePath) -> Option<()> {
        let mut pending = vec![top];
        while let Some(path) = pending.pop() {
            let on_disk = path.under(self.root);
            // A repository holds commits.
            require(!path.is_root() && path.name() != b".git" && self.was_created(&path))?;
            if on_disk.symlink_metadata().ok()?.is_dir() {
                fs::read_dir(&on_disk).ok()?;
                pending.extend(
                    archive::paths_in(&on_disk).filter_map(|it| TreePath::below(self.root, &it)),
                );
            } else if self.start.ignores(&path) {
                require(self.was_created(&path.parent()?))?;
            }
            self.claim(path)?;
        }
        Some(())
    }

    fn clean(&mut self, paths: &[TreePath], with_ignored: bool) -> Option<()> {
        let git = self.git(paths)?;
        // Without the user's own ignore rules, which the agent's Git may lack.
        let args = ["ls-files", "--others", "--directory", "--exclude-standard"];
        let untracked = list(&git, &args[..args.len() - usize::from(with_ignored)], paths)?;
        let mut untracked = untracked
            .iter()
            .map(|it| it.strip_suffix(b"/").unwrap_or(it));
        untracked.try_for_each(|path| self.delete(TreePath::new(path)?))
    }

    fn revert(&mut self, paths: &[TreePath], with_index: bool) -> Option<()> {
        let git = self.git(paths)?;
        let head = Head::of_checkout(&self.recording.timeline.archive, self.root)?.commit?;
        let index = blobs(list(&git, &["ls-files", "--stage", "-v"], paths)?)?;
        // Git hides the changes of a file that is marked as unchanged, and overwrites them all the same.
        require(index.values().all(|blob| !blob.is_assumed_unchanged))?;
        let tree = |commit: &str| blobs(list(&git, &["ls-tree", "-r", commit], paths)?);
        let (at_start, now) = (tree(self.start_head?.commit.as_ref()?)?, tree(&head)?);

        let diff = [
            "diff",
            "--name-only",
            "--no-renames",
            "--ignore-submodules=dirty",
        ];
        let mut changed = list(&git, &diff, paths)?;
        let mut staged = Vec::new();
        if with_index {
            staged = list(&git, &[&diff[..], &["--cached", &head]].concat(), paths)?;
            changed.extend(staged.iter().cloned());
        }
        for name in changed {
            let path = TreePath::new(&*name)?;
            let (before, current) = (
                self.start.get(&path),
                self.recording.tree.record_path(&path).ok()?,
            );
            // The user had no work in it if it was as committed, or as it stays in the index.
            let kept = [Some(&at_start), Some(&now), (!with_index).then_some(&index)];
            let was_clean = match before {
                Some(_) => kept
                    .into_iter()
                    .flatten()
                    .any(|blobs| self.is_blob(before, blobs.get(&name))),
                None => !at_start.contains_key(&name) && !self.start.has(&path),
            };
            // What is staged is known to be the turn's only if it is also what the turn left on disk.
            require(
                was_clean && (!staged.contains(&name) || self.is_blob(current, index.get(&name))),
            )?;
            require(
                current.is_none_or(|node| !node.is_folder()) && self.has_only_folders_above(&path),
            )?;
            require(current.is_none() || self.provenance(&path)? != Provenance::Older)?;
            self.claim(path)?;
        }
        Some(())
    }

    /// For paths that all belong to the checkout's own repository.
    fn git(&self, paths: &[TreePath]) -> Option<PlainGit> {
        let is_nested = |path: &TreePath| {
            let mut folders = path
                .ancestors()
                .chain([path.clone()])
                .filter(|it| !it.is_root());
            folders.any(|folder| folder.under(self.root).join(".git").exists())
        };
        require(
            !paths.is_empty()
                && !paths.iter().any(is_nested)
                && open_operation(self.root).is_none(),
        )?;
        PlainGit::new(
            &Repository::at(self.root)?,
            &self.recording.timeline.archive.scratch(),
        )
        .ok()
    }

    fn claim(&mut self, path: TreePath) -> Option<()> {
        let tree = &self.recording.tree;
        let node = tree.inspect(&path);
        require(
            node.and_then(|it| it.content())
                .is_none_or(|it| it.digest().is_some()),
        )?;
        // A copy whose original has since been deleted or changed is a move.
        let originals = digest(node).and_then(|digest| self.originals.get(&digest));
        require(originals.is_none_or(|paths| {
            paths
                .iter()
                .any(|it| digest(tree.inspect(it)) == digest(node))
        }))?;
        self.bytes += path
            .under(self.root)
            .symlink_metadata()
            .map_or(0, |it| it.len());
        self.own.insert(path);
        require(self.own.len() <= MAX_FILES && self.bytes <= MAX_BYTES)
    }

    fn provenance(&self, path: &TreePath) -> Option<Provenance> {
        Some(
            self.start
                .provenance(path, &path.under(self.root).symlink_metadata().ok()?),
        )
    }

    fn was_created(&self, path: &TreePath) -> bool {
        !path.is_root()
            && !self.start.has(path)
            && self.provenance(path) == Some(Provenance::Created)
    }

    /// Git deletes a file or link that is where it needs a folder.
    fn has_only_folders_above(&self, path: &TreePath) -> bool {
        let mut found = path
            .ancestors()
            .filter_map(|it| it.under(self.root).symlink_metadata().ok());
        found.all(|metadata| metadata.is_dir())
    }

    /// Git may have changed the line endings when it checked the file out.
    fn is_blob(&self, node: Option<Node>, blob: Option<&Blob>) -> bool {
        let (Some(node), Some(blob)) = (node, blob) else {
            return node.is_none() && blob.is_none();
        };
        let Some(Content::Stored(digest)) = node.content() else {
            return false;
        };
        let is_executable = matches!(node, Node::File { mode, .. } if mode & 0o100 != 0);
        let content = self.recording.tree.store.read(digest).unwrap_or_default();
        let with_plain_endings = || String::from_utf8_lossy(&content).replace("\r\n", "\n");
        (cfg!(windows) || is_executable == blob.is_executable)
            && (blob_id(&content) == blob.id || blob_id(with_plain_endings().as_bytes()) == blob.id)
    }
}

fn digest(node: Option<Node>) -> Option<Digest> {
    node?.content()?.digest()
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
