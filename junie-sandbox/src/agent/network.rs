//! What the sandbox knows of a restricted network. `junie-network` enforces that.

use std::path::PathBuf;

use super::config::absolute_paths;
use super::{Refusal, Sandbox, SandboxConfig};
use crate::route::{real_path, route};

junie_words::words! {
    /// What Junie may connect to.
    #[derive(Default)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    NetworkMode, "network mode", junie_codes::CONFIG_INVALID {
        /// Anything that you can.
        #[default]
        Open = "open",
        /// Only its own hosts, your registries, and the hosts and sockets that you allow.
        Restricted = "restricted",
    }
}

impl Sandbox {
    /// The absolute paths of `allowSockets`.
    ///
    /// # Errors
    ///
    /// If an entry is no plain path, or leads through a link that the agent could have made.
    pub fn allowed_sockets(&self, config: &SandboxConfig) -> Result<Vec<PathBuf>, Refusal> {
        let (home, project) = (&self.layout.home, &self.layout.project);
        let paths = absolute_paths("allowSockets", &config.allow_sockets, home, project)?;
        // An earlier turn may have written the checkout, though this one cannot.
        let checkout = self.repository().checkout();
        let checkout = real_path(checkout.map_or(project, |checkout| &checkout.top))?;
        for path in &paths {
            let links = route(path)?.links;
            let is_agents = |link: &&PathBuf| {
                link.starts_with(&checkout) || self.plan.writable_around(link).is_some()
            };
            if let Some(link) = links.iter().find(is_agents) {
                return Err(Refusal::Conflict(format!(
                    "`sandbox.allowSockets` leads through the link {}, which Junie could have made; \
                     name the socket itself",
                    link.display()
                )));
            }
        }
        Ok(paths)
    }

    /// Adds rules to the end of its Seatbelt profile. Other systems ignore them.
    #[must_use]
    pub fn with_seatbelt_rules(mut self, rules: String) -> Self {
        self.plan.seatbelt_rules = rules;
        self
    }
}
