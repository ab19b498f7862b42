//! The owner's handle on one turn's gate.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use crate::endpoint::Listener;
use crate::error::Error;
use crate::events::{GateEvent, Notice};
use crate::native::Kind;
use crate::relay::Relay;
use crate::responder::Responder;
use crate::server::serve;

/// Answers the hooks of one turn. Once it is closed or dropped, every tool call is denied.
pub struct Gate {
    responder: Arc<Responder>,
    hooks: Map<String, Value>,
    folder: Option<PathBuf>,
    closing: oneshot::Sender<()>,
    server: JoinSet<()>,
}

impl Gate {
    pub(crate) fn listen(responder: Responder, relay: &Relay) -> Result<Self, Error> {
        let listener = Listener::bind().map_err(Error::Endpoint)?;
        let hooks = relay.hooks(&listener.address, responder.extra_time())?;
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
        })
    }

    /// The value of `hooks` in Junie's config.
    pub fn hooks(&self) -> &Map<String, Value> {
        &self.hooks
    }

    /// The temporary folder of its socket, which goes when the gate closes. `None` on Windows.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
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

    /// Waits for something to tell the user, and skips other events. It is cancel-safe.
    pub async fn next_notice(&mut self) -> Notice {
        loop {
            if let Some(notice) = as_notice(self.next_event().await) {
                return notice;
            }
        }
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
        drop(self.closing);
        self.server.join_next().await;
        let patience = patience.min(Kind::SessionEnd.handler_timeout());
        self.responder.end_session(patience).await;
        std::iter::from_fn(|| self.responder.events.pop()).collect()
    }

    /// Stops listening, gives the handlers their `SessionEnd`, and returns the unread notices.
    pub async fn close(self) -> Vec<Notice> {
        let events = self.finish(Duration::MAX).await;
        events.into_iter().filter_map(as_notice).collect()
    }
}

/// An owner that reads only notices must still hear of a bypass.
fn as_notice(event: GateEvent) -> Option<Notice> {
    match event {
        GateEvent::Notice(notice) => Some(notice),
        GateEvent::Fatal { code, message } => Some(Notice { code, message }),
        _ => None,
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Gate").finish_non_exhaustive()
    }
}
