//! Plans each share of a turn, and stages the result.

use std::path::{Path, PathBuf};

use junie_env::{ChildEnv, SessionDir, Vars};
use junie_protocol::Problem;

use crate::credentials::Credentials;
use crate::error::Error;
use crate::plan::Plan;
use crate::settings::{Sandboxing, Shared};
use crate::shares::Shares;
use crate::table::Share;
use crate::user::User;
use crate::{home, tools};

/// The shares of one turn. Start from `default()` and set fields.
#[derive(Clone, Debug, Default)]
pub struct Sharing {
    /// Which tools.
    pub shares: Shares,
    /// The sandbox that they must work in.
    pub sandboxing: Sandboxing,
    /// The folders that count as the project's besides its own, such as the checkout around it.
    pub also_project: Vec<PathBuf>,
    /// Creates no missing cache of the user's, so that planning changes nothing.
    pub is_trial: bool,
}

impl Sharing {
    /// Reads the user's settings, and works out what the session gets of them.
    ///
    /// It blocks, and for [`Share::Git`] runs `git config`. `child` says which variables are let
    /// through and which values are keys. The only thing that it writes is a missing cache of a
    /// named share. What is wrong on the user's side is a warning.
    ///
    /// # Errors
    ///
    /// [`Error::Home`] if the user's home is unknown.
    pub fn plan(
        &self,
        child: &ChildEnv,
        ambient: &Vars,
        session: &SessionDir,
        project: &Path,
    ) -> Result<Shared, Error> {
        if self.shares.is_none() && self.sandboxing == Sandboxing::Off {
            return Ok(Shared::default());
        }
        let mut user = User::new(ambient, project)?;
        user.add_to_project(&self.also_project);
        let mut plan = Plan {
            user: &user,
            credentials: &Credentials::new(child.secrets(ambient).known),
            child,
            sandboxing: self.sandboxing,
            may_create: !self.is_trial && self.sandboxing != Sandboxing::ReadOnly,
            session_home: session.home(),
            // A read-only turn must not change what a later turn builds with.
            cache_root: match self.sandboxing {
                Sandboxing::ReadOnly => session.root().join("tool-caches"),
                Sandboxing::Off | Sandboxing::Workspace => session.project_caches(),
            },
            share: Share::Git,
            is_named: false,
            shared: Shared::default(),
            left_out: Vec::new(),
        };
        if !self.shares.is_none() {
            tools::build_caches(&mut plan);
        }
        for share in self.tools(project) {
            (plan.share, plan.is_named) = (share, self.shares.named.contains(&share));
            plan.shared.tools.push(share);
            tools::plan(&mut plan);
        }
        tools::adapt_to_sandbox(&mut plan);

        let mut shared = plan.shared;
        shared.warnings.dedup_by(|a, b| a.message == b.message);
        for paths in [
            &mut shared.sources,
            &mut shared.searched,
            &mut shared.read,
            &mut shared.write,
            &mut shared.hide,
        ] {
            paths.sort();
            paths.dedup();
        }
        Ok(shared)
    }

    fn tools(&self, project: &Path) -> Vec<Share> {
        let mut tools = self.shares.named.clone();
        if self.shares.has_defaults {
            tools.push(Share::Git);
            tools.extend(Share::used_in(project));
        }
        tools.sort();
        tools.dedup();
        tools
    }
}

impl Shared {
    /// Writes the settings into the session's home, removes those of an earlier turn, and readies
    /// the caches. It returns a warning for each link that could not be made.
    ///
    /// Call it before every turn, also with no share on, while holding the session's lock. It
    /// blocks, and follows no link in the session's home.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the session's home or a cache cannot be written.
    pub fn stage(&self, session: &SessionDir) -> Result<Vec<Problem>, Error> {
        let mut unlinked = self.caches.stage()?;
        unlinked.extend(home::update(session, &self.entries)?);
        let warnings = unlinked.iter().map(|target| {
            let message = format!(
                "{} is not shared, since no link to it can be made; on Windows, turn on Developer Mode",
                target.display()
            );
            Problem::warning(junie_codes::SHARE_INCOMPLETE, message)
        });
        Ok(warnings.collect())
    }
}
