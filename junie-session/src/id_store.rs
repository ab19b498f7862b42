//! Where a session's native id is kept between turns.

use async_trait::async_trait;
use junie_env::SessionDir;
use junie_protocol::{ConfirmedId, NativeId};
use junie_store::StoredSession;

use crate::Error;

/// Why a store could not do its work.
pub type StoreError = Box<dyn std::error::Error + Send + Sync>;

/// Keeps native ids.
#[async_trait]
pub trait SessionStore: Send + Sync {
    /// The id that was last committed for the session.
    ///
    /// # Errors
    ///
    /// Any error refuses the turn.
    async fn load(&self, session: &SessionDir) -> Result<Option<NativeId>, StoreError>;

    /// Replaces it, atomically. Only a successful turn yields a [`ConfirmedId`].
    ///
    /// # Errors
    ///
    /// Any error fails the turn.
    async fn commit(&self, session: &SessionDir, id: &ConfirmedId) -> Result<(), StoreError>;
}

/// Keeps each id in the cache file that One Works would use.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileStore;

#[async_trait]
impl SessionStore for FileStore {
    async fn load(&self, session: &SessionDir) -> Result<Option<NativeId>, StoreError> {
        Ok(StoredSession::from(session.clone()).read_id()?)
    }

    async fn commit(&self, session: &SessionDir, id: &ConfirmedId) -> Result<(), StoreError> {
        let (session, id) = (StoredSession::from(session.clone()), id.clone());
        Ok(tokio::task::spawn_blocking(move || session.write_id(&id)).await??)
    }
}

pub(crate) fn store_failure(error: StoreError) -> Error {
    match error.downcast::<junie_store::Error>() {
        Ok(own) => (*own).into(),
        Err(other) => Error::new(
            junie_codes::STORE_FAILED,
            format!("the session store failed: {other}; check it and try again"),
        )
        .caused_by(other),
    }
}
