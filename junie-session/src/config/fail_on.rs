//! The warnings that `failOn` can name.

use std::str::FromStr;

use serde::Deserialize;

use crate::Error;

/// The code of a warning that a turn can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WarningCode(&'static str);

impl WarningCode {
    /// Every such code.
    pub const ALL: &'static [&'static str] = &[
        "junie_asset_skipped",
        "junie_cli_unverified",
        "junie_config_key_dropped",
        "junie_config_secret_removed",
        "junie_config_unknown_key",
        "junie_direct_session_id_unobservable",
        "junie_empty_result",
        "junie_guard_dropped",
        "junie_history_failed",
        "junie_hook_failed",
        "junie_link_removed",
        "junie_mcp_field_dropped",
        "junie_mcp_secret_removed",
        "junie_notices_dropped",
        "junie_processes_ended",
        "junie_prompt_secret_removed",
        "junie_protocol_diagnostics_capped",
        "junie_protocol_duplicate_result",
        "junie_protocol_late_event",
        "junie_protocol_noise",
        "junie_protocol_unknown_event",
        "junie_proxy_incomplete",
        "junie_sandbox_git_closed",
        "junie_sandbox_off",
        "junie_secret_env_unset",
        "junie_secret_weak",
        "junie_session_moved",
        "junie_session_restarted",
        "junie_share_credential_left_out",
        "junie_share_incomplete",
        "junie_stdin_ignored",
        "junie_stop_blocked",
        "junie_summary_damaged",
        "junie_tool_ask",
        "junie_tool_denied",
        "junie_variable_not_passed",
    ];

    /// The code as events spell it.
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl FromStr for WarningCode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let code = Self::ALL
            .iter()
            .find(|code| code.eq_ignore_ascii_case(text.trim()));
        code.map(|code| Self(code)).ok_or_else(|| {
            Error::invalid_config("no warning has this code; give one such as junie_empty_result or junie_tool_denied")
        })
    }
}

impl<'de> Deserialize<'de> for WarningCode {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for WarningCode {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "WarningCode".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": Self::ALL })
    }
}
