//! What a host or a person calls a session.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::error::Error;
use crate::platform::Platform;

const MAX_BYTES: usize = 1024;
const MAX_PLAIN_BYTES: usize = 128;

/// Any text that is not blank, up to 1,024 bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SessionName(String);

impl SessionName {
    /// The name as it was given.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Ten hexadecimal digits.
    pub fn random() -> Self {
        let bits = RandomState::new().hash_one(std::process::id()) >> 24;
        Self(format!("{bits:010x}"))
    }

    /// The session's folder name: the name itself if that is safe, else a hash of it.
    pub fn segment(&self, platform: Platform) -> String {
        let name = self.as_str();
        let is_plain_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
        let is_plain = name.len() <= MAX_PLAIN_BYTES && name.bytes().all(is_plain_byte);
        let is_special = matches!(name, "." | "..")
            || (platform == Platform::Windows && is_special_on_windows(name));
        if is_plain && !is_special {
            return name.to_owned();
        }
        format!("session-{}", &format!("{:x}", Sha256::digest(name))[..24])
    }
}

/// Windows drops a last dot, and takes `nul` or `com1.txt` for a device.
fn is_special_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    let is_port = matches!(
        stem.as_bytes(),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    name.ends_with('.') || is_port || ["con", "prn", "aux", "nul"].contains(&stem.as_str())
}

impl FromStr for SessionName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if name.trim().is_empty() || name.len() > MAX_BYTES {
            return Err(Error::SessionNameInvalid);
        }
        Ok(Self(name.to_owned()))
    }
}

impl fmt::Display for SessionName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}
