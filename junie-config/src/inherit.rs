//! How a host's config and a session's remembered guards go together.

use std::collections::BTreeMap;

use junie_policy::Preset;
use junie_sandbox::{NetworkMode, SandboxMode};
use serde_json::Value;

use crate::keys::Config;
use crate::limits::Limits;

impl Config {
    /// Takes each guard of `remembered` that this config does not set itself. Rules and lists add
    /// up. A guard that `remembered` switches off stays at its default.
    pub fn inherit_guards(&mut self, remembered: Self) {
        let Self {
            mut policy,
            sandbox,
            limits,
            verify,
            fail_on,
            permissions,
            ..
        } = remembered;

        let own = &self.policy;
        policy.preset =
            (policy.preset).filter(|preset| own.preset.is_none() && *preset != Preset::None);
        policy.default = policy.default.filter(|_| own.default.is_none());
        policy.on_ask = policy.on_ask.filter(|_| own.on_ask.is_none());
        self.policy.add_layer(policy);
        self.permissions.lists.ask.extend(permissions.lists.ask);
        self.permissions.lists.deny.extend(permissions.lists.deny);

        let mode = sandbox.mode.filter(|mode| *mode != SandboxMode::Off);
        self.sandbox.mode = self.sandbox.mode.or(mode);
        self.sandbox.hide.extend(sandbox.hide);
        if self.sandbox.network.is_none() && sandbox.network == Some(NetworkMode::Restricted) {
            self.sandbox.network = sandbox.network;
            self.sandbox.allow_hosts.extend(sandbox.allow_hosts);
            self.sandbox.allow_sockets.extend(sandbox.allow_sockets);
        }

        self.limits = self.limits.or(&limits);
        if self.verify.is_empty() {
            self.verify = verify;
        }
        self.fail_on.extend(fail_on);
    }

    /// Brings a session's remembered `keys` up to date with this config.
    ///
    /// A strict value is remembered, so that it holds for whoever resumes the session. A milder one
    /// ends that, and one that switches the guard off lasts for this config's turns alone.
    pub fn note_strict_guards(&self, keys: &mut BTreeMap<String, Value>) {
        match self.policy.preset {
            Some(Preset::ReadOnly) => keys.insert("policy.preset".into(), "read-only".into()),
            Some(Preset::Guarded) => keys.remove("policy.preset"),
            Some(Preset::None) | None => None,
        };
        match self.sandbox.mode {
            Some(SandboxMode::ReadOnly) => keys.insert("sandbox.mode".into(), "read-only".into()),
            Some(SandboxMode::Workspace | SandboxMode::Auto) => keys.remove("sandbox.mode"),
            Some(SandboxMode::Off) | None => None,
        };
        if self.sandbox.is_restricted() {
            keys.insert("sandbox.network".into(), "restricted".into());
        }
    }
}

impl Limits {
    fn or(&self, other: &Self) -> Self {
        Self {
            turn_timeout: self.turn_timeout.or(other.turn_timeout),
            idle_timeout: self.idle_timeout.or(other.idle_timeout),
            cancel_grace: self.cancel_grace.or(other.cancel_grace),
            max_record_bytes: self.max_record_bytes.or(other.max_record_bytes),
            approval_timeout: self.approval_timeout.or(other.approval_timeout),
            verify_timeout: self.verify_timeout.or(other.verify_timeout),
            max_tool_calls: self.max_tool_calls.or(other.max_tool_calls),
            max_session_cost_usd: self.max_session_cost_usd.or(other.max_session_cost_usd),
        }
    }
}
