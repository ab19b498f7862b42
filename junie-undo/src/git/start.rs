//! What is noted of Git when a turn begins.

use std::path::Path;

use junie_snapshot::git::Repository;
use junie_snapshot::{Digest, Error, Snapshot};
use serde::{Deserialize, Serialize};

use super::commits::History;
use super::head::Head;
use super::programs::Programs;
use crate::Archive;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GitStart {
    /// `None` without Git.
    pub(crate) head: Option<Head>,
    /// Of the checkout's repository, and of each one inside it.
    pub(crate) programs: Vec<Programs>,
    /// Only the process that runs the turn looks for secrets.
    #[serde(skip)]
    histories: Vec<History>,
}

impl GitStart {
    pub(crate) fn take(archive: &Archive, root: &Path, snapshot: &Snapshot) -> Result<Self, Error> {
        let tops = snapshot.repositories().iter();
        let repositories: Vec<_> = tops
            .filter_map(|top| Repository::at(&top.under(root)))
            .collect();
        Ok(Self {
            head: Head::of_checkout(archive, root),
            programs: Programs::of_all(&repositories, archive)?,
            histories: repositories
                .into_iter()
                .map(|it| History::of(it, archive))
                .collect(),
        })
    }

    /// Each commit since the start that has a new secret, with the file that holds it.
    pub(crate) fn commits_with_secrets(&self, archive: &Archive, root: &Path) -> Vec<String> {
        let is_new =
            |top: &Repository| self.histories.iter().all(|it| it.repository.top != top.top);
        let created = Repository::at(root).filter(is_new).map(History::empty);
        let histories = self.histories.iter().chain(&created);
        histories
            .flat_map(|history| history.new_secrets(archive))
            .collect()
    }

    pub(crate) fn digests(&self) -> impl Iterator<Item = Digest> {
        self.programs.iter().flat_map(Programs::digests)
    }
}
