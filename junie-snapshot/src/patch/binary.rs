//! Git's binary patch: each content whole, deflated and in base 85.

use std::io::Read;

use flate2::Compression;
use flate2::read::ZlibEncoder;

const DIGITS: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/// A line begins with the letter for its number of bytes.
const LENGTHS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// The old content comes second, for `git apply --reverse`.
pub(super) fn write(before: &[u8], after: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(b"GIT binary patch\n");
    for content in [after, before] {
        out.extend(format!("literal {}\n", content.len()).bytes());
        let mut deflated = Vec::new();
        // Reading from memory into memory cannot fail.
        let _ = ZlibEncoder::new(content, Compression::fast()).read_to_end(&mut deflated);
        for line in deflated.chunks(LENGTHS.len()) {
            out.push(LENGTHS[line.len() - 1]);
            out.extend(line.chunks(4).flat_map(base85));
            out.push(b'\n');
        }
        out.push(b'\n');
    }
}

fn base85(group: &[u8]) -> [u8; 5] {
    let mut padded = [0; 4];
    padded[..group.len()].copy_from_slice(group);
    let value = u32::from_be_bytes(padded);
    [4, 3, 2, 1, 0].map(|place| DIGITS[(value / 85_u32.pow(place) % 85) as usize])
}
