//! Repairs `\u` escapes that are half of a surrogate pair.
//!
//! The JVM writes them when it cuts a string inside an emoji, and Rust strings cannot hold them.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use memchr::memmem::Finder;

const ESCAPE_LEN: usize = r"\ud83d".len();
const HIGH: RangeInclusive<u16> = 0xD800..=0xDBFF;
const LOW: RangeInclusive<u16> = 0xDC00..=0xDFFF;

static ESCAPE_START: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(r"\u"));

/// `json` with `\ufffd` for each unpaired surrogate escape.
pub(crate) fn replace_unpaired(json: &str) -> Cow<'_, str> {
    let mut repaired = Cow::Borrowed(json);
    let mut end_of_pair = 0;
    for start in ESCAPE_START.find_iter(json.as_bytes()) {
        if start < end_of_pair || is_escaped(json, start) {
            continue;
        }
        let end = start + ESCAPE_LEN;
        let is_high = escapes_one_of(json, start, HIGH);
        if is_high && escapes_one_of(json, end, LOW) {
            end_of_pair = end + ESCAPE_LEN;
        } else if is_high || escapes_one_of(json, start, LOW) {
            repaired.to_mut().replace_range(start..end, r"\ufffd");
        }
    }
    repaired
}

/// Whether the backslash at `position` is itself the second half of `\\`.
fn is_escaped(json: &str, position: usize) -> bool {
    let before = json[..position].bytes().rev();
    before.take_while(|&byte| byte == b'\\').count() % 2 == 1
}

fn escapes_one_of(json: &str, start: usize, units: RangeInclusive<u16>) -> bool {
    json.get(start..start + ESCAPE_LEN)
        .and_then(|escape| escape.strip_prefix(r"\u"))
        .and_then(|digits| u16::from_str_radix(digits, 16).ok())
        .is_some_and(|unit| units.contains(&unit))
}
