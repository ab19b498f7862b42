//! A path inside a tree.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

/// A path below a tree's folder, as bytes with `/` between the names. It need not be UTF-8, and it
/// cannot lead out of the tree. The default is the tree's folder itself.
///
/// A folder sorts before everything in it.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TreePath(Vec<u8>);

impl TreePath {
    /// `None` for a path that is absolute, or that has an empty name, `.` or `..` in it.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Option<Self> {
        let bytes = bytes.into();
        let is_valid = bytes.is_empty() || bytes.split(|&byte| byte == b'/').all(is_plain_name);
        is_valid.then_some(Self(bytes))
    }

    /// Where `path` lies below `root`, going by their names alone.
    pub fn below(root: &Path, path: &Path) -> Option<Self> {
        let mut components = path.strip_prefix(root).ok()?.components();
        components.try_fold(Self::default(), |so_far, component| match component {
            Component::Normal(name) => Some(so_far.child(name.as_encoded_bytes())),
            _ => None,
        })
    }

    /// The path's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Whether this is the tree's folder itself.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The last name.
    pub fn name(&self) -> &[u8] {
        self.0.rsplit(|&byte| byte == b'/').next().unwrap_or(&[])
    }

    /// The folder that holds it. The root has none.
    pub fn parent(&self) -> Option<Self> {
        let end = self.0.iter().rposition(|&byte| byte == b'/').unwrap_or(0);
        (!self.is_root()).then(|| Self(self.0[..end].to_vec()))
    }

    /// The folders that hold it, the nearest first and the root last.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(self.parent(), Self::parent)
    }

    /// Whether this is `folder`, or lies in it.
    pub fn is_within(&self, folder: &Self) -> bool {
        self.after(folder).is_some()
    }

    /// `rest` below this folder.
    pub fn join(&self, rest: &Self) -> Self {
        match rest.is_root() {
            true => self.clone(),
            false => self.child(&rest.0),
        }
    }

    /// The path on disk, for a tree whose folder is `root`.
    pub fn under(&self, root: &Path) -> PathBuf {
        let mut path = root.to_owned();
        path.extend(self.names().map(os_str));
        path
    }

    /// The way here from `folder`, with `..` where it is needed, as text.
    pub fn seen_from(&self, folder: &Self) -> String {
        let pairs = self.names().zip(folder.names());
        let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
        let up = folder.names().skip(shared).map(|_| Cow::Borrowed(".."));
        let down = self.names().skip(shared).map(String::from_utf8_lossy);
        up.chain(down).collect::<Vec<_>>().join("/")
    }

    pub(crate) fn child(&self, name: &[u8]) -> Self {
        match self.is_root() {
            true => Self(name.to_vec()),
            false => Self([&self.0, &b"/"[..], name].concat()),
        }
    }

    /// What follows `folder` and its slash.
    pub(crate) fn after(&self, folder: &Self) -> Option<&[u8]> {
        match self.0.strip_prefix(folder.as_bytes())? {
            rest if rest.is_empty() || folder.is_root() => Some(rest),
            rest => rest.strip_prefix(b"/"),
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        let names = self.0.split(|&byte| byte == b'/');
        names.filter(|name| !name.is_empty())
    }
}

/// The items of `sorted` that lie in `folder`, without the folder itself.
pub(crate) fn inside<'a, T>(
    sorted: &'a [T],
    folder: &TreePath,
    path_of: impl Fn(&T) -> &TreePath,
) -> &'a [T] {
    let prefix = folder.child(b"");
    let rest = &sorted[sorted.partition_point(|item| *path_of(item) < prefix)..];
    &rest[..rest.partition_point(|item| path_of(item).0.starts_with(&prefix.0))]
}

fn is_plain_name(name: &[u8]) -> bool {
    let is_special = |byte: &u8| *byte == 0 || (cfg!(windows) && matches!(byte, b'\\' | b':'));
    !matches!(name, b"" | b"." | b"..") && !name.iter().any(is_special)
}

/// Windows has no names of raw bytes.
pub(crate) fn os_str(bytes: &[u8]) -> Cow<'_, OsStr> {
    #[cfg(unix)]
    return Cow::Borrowed(std::os::unix::ffi::OsStrExt::from_bytes(bytes));
    #[cfg(not(unix))]
    return Cow::Owned(String::from_utf8_lossy(bytes).into_owned().into());
}

impl fmt::Display for TreePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&String::from_utf8_lossy(&self.0))
    }
}

impl fmt::Debug for TreePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\"{}\"", self.0.escape_ascii())
    }
}

/// In a text format such as JSON, bytes outside ASCII are percent-encoded.
impl Serialize for TreePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.collect_str(&percent_encode(&self.0, ESCAPED)),
            false => serializer.serialize_bytes(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for TreePath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes: Vec<u8> = match deserializer.is_human_readable() {
            true => percent_decode_str(&String::deserialize(deserializer)?).collect(),
            false => <&[u8]>::deserialize(deserializer)?.to_vec(),
        };
        Self::new(bytes).ok_or_else(|| de::Error::custom("a path leads out of its tree"))
    }
}
