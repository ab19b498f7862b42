//! What a host selects for a session.

use std::fmt;
use std::path::Path;

use junie_protocol::Problem;
use junie_scrub::SecretString;

use crate::error::Error;
use crate::links::Link;
use crate::mcp::McpServers;
use crate::models::ModelProfile;
use crate::passed::Passed;
use crate::project::ProjectAssets;

/// The only prompts, servers, skills, agents and model profiles that Junie gets.
/// Start from `default()`.
#[derive(Clone, Default)]
pub struct Assets {
    /// Instructions for the whole session.
    pub system_prompt: String,
    /// MCP servers.
    pub mcp_servers: McpServers,
    /// Folders, each a skill or a folder of skills.
    pub skills: Vec<Link>,
    /// Files, one for each agent.
    pub agents: Vec<Link>,
    /// Model profiles. Of two with one name, the earlier counts.
    pub models: Vec<ModelProfile>,
    /// What was left out of a project's own assets.
    pub(crate) warnings: Vec<Problem>,
    /// The servers, and how many models there were, before a project's own were added.
    pub(crate) before_project: Option<(McpServers, usize)>,
}

impl Assets {
    /// Adds what the project keeps under `.junie`, as it is now. What is already here wins over an
    /// asset of the same name.
    ///
    /// # Errors
    ///
    /// If the project's MCP file or one of its model profiles is unreadable or invalid.
    pub fn add_project(&mut self, project: &Path) -> Result<(), Error> {
        let found = ProjectAssets::find(project);
        let (mut servers, models) = (found.read_mcp_servers(project)?, found.read_models()?);
        self.before_project
            .get_or_insert_with(|| (self.mcp_servers.clone(), self.models.len()));
        servers.merge(std::mem::take(&mut self.mcp_servers));
        self.mcp_servers = servers;
        self.models.extend(models);
        self.skills.extend(found.skills.iter().map(|s| Link::to(s)));
        self.agents.extend(found.agents.iter().map(|a| Link::to(a)));
        self.warnings.extend(found.warnings);
        Ok(())
    }

    /// The keys that the profiles held, each with the variable that its staged profile refers to.
    /// Set these in Junie's environment, and treat the values as known secrets.
    pub fn model_keys(&self) -> Vec<(String, SecretString)> {
        self.distinct_models()
            .flat_map(|(position, profile)| profile.keys(position))
            .collect()
    }

    /// Checks that a model named `custom:NAME` has its profile. Any other name passes.
    ///
    /// # Errors
    ///
    /// [`Error::ModelProfileMissing`], with the names that there are.
    pub fn check_model(&self, model: &str) -> Result<(), Error> {
        let names = || self.distinct_models().map(|(_, profile)| profile.name());
        match model.strip_prefix("custom:") {
            Some(wanted) if !names().any(|name| name == wanted) => Err(Error::ModelProfileMissing(
                names().map(str::to_owned).collect(),
            )),
            _ => Ok(()),
        }
    }

    /// The URLs that Junie needs for the MCP servers, and for `model` if that is a profile.
    ///
    /// Those of a project's own assets are left out, because Junie could have written them.
    pub fn urls(&self, model: Option<&str>, project: &Path, passed: &Passed) -> Vec<String> {
        let (servers, models) = match &self.before_project {
            Some((servers, count)) => (servers, *count),
            None => (&self.mcp_servers, self.models.len()),
        };
        let chosen = model.and_then(|model| model.strip_prefix("custom:"));
        let mut profiles = self.models.iter().take(models);
        let profile = profiles.find(|profile| Some(profile.name()) == chosen);
        let mut urls = servers.urls(project, passed);
        urls.extend(profile.into_iter().flat_map(ModelProfile::urls));
        urls
    }

    /// Each profile that is the first of its name, and its position among all.
    pub(crate) fn distinct_models(&self) -> impl Iterator<Item = (usize, &ModelProfile)> {
        let mut taken = std::collections::HashSet::new();
        let numbered = (1..).zip(&self.models);
        numbered.filter(move |(_, profile)| taken.insert(profile.name().to_lowercase()))
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Assets").finish_non_exhaustive()
    }
}
