//! Git's index, in versions 2 to 4.

use std::path::Path;

use crate::digest::hex;
use crate::{TreePath, files};

const MAX_INDEX_BYTES: u64 = 256 << 20;
/// An entry begins with ten numbers of four bytes: times, device, inode, mode, owners and size.
const STAT_BYTES: usize = 40;
const HAS_MORE_FLAGS: u8 = 0x40;
/// No file system has longer paths. Version 4 could otherwise unfold to any size.
const MAX_PATH_BYTES: usize = 4096;

/// What can be read of the index in `git_dir`. A split index may give a path that is tracked no more.
pub(super) fn read(git_dir: &Path, id_bytes: usize) -> Vec<TreePath> {
    let mut entries = Vec::new();
    let mut read_file = |name: &str| {
        let bytes = files::read_regular(&git_dir.join(name), MAX_INDEX_BYTES).ok()?;
        let extensions = parse(&bytes, id_bytes, &mut entries)?;
        shared_index(extensions, id_bytes)
    };
    if let Some(shared) = read_file("index") {
        read_file(&shared);
    }
    entries
}

/// Gives the bytes that follow the entries.
fn parse<'a>(bytes: &'a [u8], id_bytes: usize, entries: &mut Vec<TreePath>) -> Option<&'a [u8]> {
    let mut rest = bytes.strip_prefix(b"DIRC")?;
    let (version, count) = (number(&mut rest)?, number(&mut rest)?);
    let mut path = Vec::new();
    for _ in 0..count {
        let length_before = rest.len();
        rest.split_off(..STAT_BYTES + id_bytes)?;
        if rest.split_off(..2)?[0] & HAS_MORE_FLAGS != 0 {
            rest.split_off(..2)?;
        }
        let kept = match version {
            4 => path.len().checked_sub(varint(&mut rest)?)?,
            _ => 0,
        };
        path.truncate(kept);
        let end = rest.iter().position(|&byte| byte == 0)?;
        path.extend_from_slice(&rest.split_off(..=end)?[..end]);
        if version < 4 {
            let length = length_before - rest.len();
            rest.split_off(..length.next_multiple_of(8) - length)?;
        }
        // A sparse index has folders, and a split one has entries without a name.
        let name = path.strip_suffix(b"/").unwrap_or(&path);
        if (1..=MAX_PATH_BYTES).contains(&name.len()) {
            entries.extend(TreePath::new(name));
        }
    }
    Some(rest)
}

/// The file that holds the other part of a split index.
fn shared_index(mut extensions: &[u8], id_bytes: usize) -> Option<String> {
    loop {
        let name = extensions.split_off(..4)?;
        let length = number(&mut extensions)?;
        let content = extensions.split_off(..usize::try_from(length).ok()?)?;
        if name == b"link" {
            return Some(format!("sharedindex.{}", hex(content.get(..id_bytes)?)));
        }
    }
}

fn number(rest: &mut &[u8]) -> Option<u32> {
    Some(u32::from_be_bytes(rest.split_off(..4)?.try_into().ok()?))
}

fn varint(rest: &mut &[u8]) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let byte = *rest.split_off_first()?;
        value = value.checked_add(usize::from(byte & 0x7f))?;
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(128)?;
    }
}
