//! Junie's version line, and the builds whose wire format is known.

use std::fmt;

const LINE_PREFIX: &str = "Junie version:";

/// Year, month and build of each release whose json-stream this crate was written against.
const VERIFIED: &[([u32; 2], [u32; 2])] = &[([26, 8], [2651, 4])];

/// What `junie --version` reported. It prints as `26.8.10 (2651.4)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CliVersion {
    release: [u32; 3],
    build: [u32; 2],
}

impl CliVersion {
    /// Finds the first `Junie version: A.B.C (X.Y)` in a probe's output.
    ///
    /// A channel word such as `eap` may stand before or after the build.
    pub fn find_in(output: &str) -> Option<Self> {
        output.split(LINE_PREFIX).skip(1).find_map(Self::parse)
    }

    /// Whether this build's wire format is the one that the decoder was written against.
    pub fn is_verified(&self) -> bool {
        let [year, month, _] = self.release;
        VERIFIED.contains(&([year, month], self.build))
    }

    /// The verified builds, as messages name them: `26.8.x (2651.4)`.
    pub fn verified_builds() -> String {
        let names: Vec<String> = VERIFIED
            .iter()
            .map(|([year, month], [build, fix])| format!("{year}.{month}.x ({build}.{fix})"))
            .collect();
        names.join(", ")
    }

    fn parse(after_prefix: &str) -> Option<Self> {
        let (release, rest) = after_prefix.lines().next()?.split_once('(')?;
        let (build, _) = rest.split_once(')')?;
        Some(Self {
            release: dotted(release.split_whitespace().next()?)?,
            build: dotted(build.split_whitespace().next()?)?,
        })
    }
}

/// Exactly `N` decimal numbers with dots between them.
fn dotted<const N: usize>(text: &str) -> Option<[u32; N]> {
    if !text
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'.')
    {
        return None;
    }
    let numbers: Option<Vec<u32>> = text.split('.').map(|part| part.parse().ok()).collect();
    numbers?.try_into().ok()
}

impl fmt::Display for CliVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [year, month, day] = self.release;
        let [build, fix] = self.build;
        write!(formatter, "{year}.{month}.{day} ({build}.{fix})")
    }
}
