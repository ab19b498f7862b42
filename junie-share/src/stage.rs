//! Plans each share of a turn, and stages the result.

use std::path::Path;

use junie_env::{ChildEnv, SessionDir, Vars};
use junie_protocol::Problem;

use crate::credentials::Credentials;
use crate::error::Error;
use crate::home::{self, Entries};
use crate::plan::Plan;
use crate::settings::{Sandboxing, Shared};
use crate::table::Share;
use crate::tools;
use crate::user::User;

/// The shares of one turn. Start from `default()` and set fields.
#[derive(Clone, Debug, Default)]
pub struct Sharing {
    /// Which tools. Order and repeats do not count.
    pub shares: Vec<Share>,
    /// The sandbox that they must work in.
    pub sandboxing: Sandboxing,
    /// Creates no missing cache, so that nothing outside the session changes.
    pub is_trial: bool,
}

impl Sharing {
    /// Stages the shares in the session's home, and removes those of an earlier turn.
    ///
    /// Call it before every turn, also with no share on, while holding the session's lock. It
    /// blocks, and for [`Share::Git`] runs `git config`. `child` says which variables are let
    /// through and which values are keys. It follows no link in the session's home, and outside
    /// the session it only creates missing caches. What is wrong on the user's side is a warning.
    ///
    /// # Errors
    ///
    /// [`Error::Home`], or [`Error::Io`] if the session's home cannot be written.
    pub fn stage(
        &self,
        child: &ChildEnv,
        ambient: &Vars,
        session: &SessionDir,
        project: &Path,
    ) -> Result<Shared, Error> {
        let Some(&first) = self.shares.first() else {
            home::update(session, &Entries::new())?;
            return Ok(Shared::default());
        };
        let mut plan = Plan {
            user: &User::new(ambient, project)?,
            credentials: &Credentials::new(child.secrets(ambient).known),
            child,
            sandboxing: self.sandboxing,
            may_create: !self.is_trial && self.sandboxing != Sandboxing::ReadOnly,
            session_home: session.home(),
            share: first,
            entries: Entries::new(),
            shared: Shared::default(),
            left_out: Vec::new(),
        };
        for &share in Share::ALL
            .iter()
            .filter(|share| self.shares.contains(share))
        {
            plan.share = share;
            tools::plan(&mut plan);
        }

        let mut shared = plan.shared;
        let unlinked = home::update(session, &plan.entries)?;
        shared.warnings.extend(unlinked.iter().map(|target| {
            let message = format!(
                "{} is not shared, since no link to it can be made; on Windows, turn on Developer Mode",
                target.display()
            );
            Problem::warning(junie_codes::SHARE_INCOMPLETE, message)
        }));
        shared.warnings.dedup_by(|a, b| a.message == b.message);
        for paths in [
            &mut shared.sources,
            &mut shared.read,
            &mut shared.write,
            &mut shared.hide,
        ] {
            paths.sort();
            paths.dedup();
        }
        Ok(shared)
    }
}
