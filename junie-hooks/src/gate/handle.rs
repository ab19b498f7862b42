//! The owner's handle on one turn's gate.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::sync::{oneshot, watch};
use tokio::task::JoinSet;

use crate::error::Error;
use crate::gate::connections::Connections;
use crate::gate::events::GateEvent;
use crate::gate::responder::Responder;
use crate::gate::server::serve;
use crate::native::events::Kind;
use crate::relay::endpoint::{Listener, SOCKET};
use crate::relay::program::Relay;

/// Answers the hooks of one turn. Once it is closed or dropped, every tool call is denied.
pub struct Gate {
    responder: Arc<Responder>,
    hooks: Map<String, Value>,
    folder: Option<PathBuf>,
    closing: oneshot::Sender<()>,
    server: JoinSet<()>,
    /// Dropping it withdraws the questions about connections.
    connections: watch::Sender<()>,
}

impl Gate {
    pub(crate) fn listen(
        responder: Responder,
        relay: &Relay,
        folder: Option<&Path>,
    ) -> Result<Self, Error> {
        let listener = Listener::bind(folder).map_err(Error::Endpoint)?;
        let hooks = relay.hooks(
            &listener.address,
            responder.needed_events(),
            responder.extra_time(),
        )?;
        let folder = listener.folder().map(Path::to_owned);
        let responder = Arc::new(responder);
        let (closing, closed) = oneshot::channel();
        let mut server = JoinSet::new();
        server.spawn(serve(listener, Arc::clone(&responder), closed));
        Ok(Self {
            responder,
            hooks,
            folder,
            closing,
            server,
            connections: watch::Sender::new(()),
        })
    }

    /// The value of `hooks` in Junie's config. It has only the events that something listens to.
    pub fn hooks(&self) -> &Map<String, Value> {
        &self.hooks
    }

    /// The folder of its socket, which goes when the gate closes. `None` on Windows.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The path that the socket gets in the folder that [`GateBuilder::folder`](crate::GateBuilder::folder) names.
    pub fn socket_in(folder: &Path) -> PathBuf {
        folder.join(SOCKET)
    }

    /// What a network sandbox uses to ask the same person, and to report to the same owner.
    pub fn connections(&self) -> Connections {
        Connections::new(&self.responder, self.connections.subscribe())
    }

    /// Whether a hook of any kind has arrived. If Junie works before one has, it skips its hooks.
    pub fn has_been_reached(&self) -> bool {
        self.responder.has_been_reached.load(Ordering::Relaxed)
    }

    /// Whether it has a policy or a limit on tool calls. If not, a Junie that skips its hooks
    /// gets past no guard.
    pub fn guards_tool_calls(&self) -> bool {
        self.responder.guards_tool_calls
    }

    /// Whether Junie's last call was its closing one, and it has not been sent back since.
    /// A Junie that reaches its step limit makes no such call.
    pub fn has_seen_closing_call(&self) -> bool {
        self.responder.is_closing.load(Ordering::Relaxed)
    }

    /// Waits for the next event. It is cancel-safe.
    ///
    /// The gate never waits for its owner. Past 1,024 unread events it drops the least important,
    /// never a fatal one, and says so with the notice `junie_notices_dropped`.
    pub async fn next_event(&mut self) -> GateEvent {
        self.responder.events.next().await
    }

    /// Ends every wait, for a person, a handler or a check, and denies each call from now on.
    ///
    /// Call it before you stop Junie. A hook that Junie abandons after it is no bypass.
    pub fn deny_all(&self) {
        self.responder.denies_all.send_replace(true);
    }

    /// Stops listening, gives the handlers their `SessionEnd`, and returns the unread events.
    ///
    /// The handlers get `patience` for it, and 8 s at most. Nothing else is waited for beyond 0.1 s.
    pub async fn finish(mut self, patience: Duration) -> Vec<GateEvent> {
        drop((self.closing, self.connections));
        self.server.join_next().await;
        let patience = patience.min(Kind::SessionEnd.handler_timeout());
        self.responder.end_session(patience).await;
        std::iter::from_fn(|| self.responder.events.pop()).collect()
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Gate").finish_non_exhaustive()
    }
}
