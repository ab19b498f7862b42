//! Reads Junie's payload in bounded memory.

use serde_json::Value;

use crate::error::Error;
use crate::handler::input::HookEvent;
use crate::native::events::Kind;
use crate::relay::wire::MAX_PAYLOAD_BYTES;

/// A parsed value takes up to a hundred times the room of its text.
const MAX_VALUES: usize = 50_000;
const TOO_LARGE: &str = "Junie's hook payload is over 16 MiB";

/// The real event, keys and all. `bytes` is `None` if the payload was too large to receive.
pub(crate) fn read(kind: Kind, bytes: Option<Vec<u8>>) -> Result<HookEvent, String> {
    let json = parse(bytes.ok_or(TOO_LARGE)?)?;
    HookEvent::from_native(kind.name(), &json).map_err(|error| error.to_string())
}

fn parse(bytes: Vec<u8>) -> Result<Value, String> {
    if count_values(&bytes) > MAX_VALUES {
        return Err(format!(
            "Junie's hook payload has over {MAX_VALUES} keys and values; split the call"
        ));
    }
    // Each byte that is not UTF-8 becomes three.
    let text = String::from_utf8_lossy(&bytes);
    if text.len() > MAX_PAYLOAD_BYTES {
        return Err(TOO_LARGE.to_owned());
    }
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|_| Error::PayloadInvalid.to_string())
}

/// Each key and value but the outermost follows one of four marks.
fn count_values(json: &[u8]) -> usize {
    let (mut count, mut is_in_string) = (0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b'[' | b'{' | b',' | b':' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}
