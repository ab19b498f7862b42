//! What the caller tells the decoder before a turn.

use crate::id::NativeId;

pub(crate) const DEFAULT_MAX_RECORD_BYTES: usize = 67_108_864;

pub(crate) struct Options {
    pub(crate) resume: Option<NativeId>,
    pub(crate) model: Option<String>,
    pub(crate) key_variables: Vec<String>,
    pub(crate) max_record_bytes: usize,
    pub(crate) started_at: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            resume: None,
            model: None,
            key_variables: vec!["JUNIE_API_KEY".to_owned()],
            max_record_bytes: DEFAULT_MAX_RECORD_BYTES,
            started_at: 0,
        }
    }
}
