//! Listens for one turn's relays.

use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fmt, io};

use junie_scrub::KnownSecrets;
use serde_json::{Map, Value};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::endpoint::Listener;
use crate::judge::Judge;
use crate::native::{Kind, MAX_PAYLOAD_BYTES};
use crate::{Error, HookContext, HookHandler, Notice, Relay};

const MAX_HEADER_BYTES: u64 = 64;
/// Running out of descriptors passes, and must not spin meanwhile.
const ACCEPT_PAUSE: Duration = Duration::from_millis(20);

/// Answers the hooks of one turn. Once it is closed or dropped, every tool call is denied.
pub struct Gate {
    judge: Arc<Judge>,
    hooks: Map<String, Value>,
    notices: mpsc::UnboundedReceiver<Notice>,
    server: JoinSet<()>,
}

impl Gate {
    /// Starts to listen. It must be called inside a tokio runtime.
    pub fn open(
        handler: Arc<dyn HookHandler>,
        context: HookContext,
        secrets: KnownSecrets,
        relay: &Relay,
    ) -> Result<Self, Error> {
        let listener = Listener::bind().map_err(Error::Endpoint)?;
        let hooks = relay.hooks(&listener.address)?;
        let (sender, notices) = mpsc::unbounded_channel();
        let judge = Arc::new(Judge {
            handler,
            context,
            secrets,
            notices: sender,
            session_end: OnceLock::new(),
        });
        let mut server = JoinSet::new();
        server.spawn(serve(listener, Arc::clone(&judge)));
        Ok(Self {
            judge,
            hooks,
            notices,
            server,
        })
    }

    /// The value of `hooks` in Junie's config.
    pub fn hooks(&self) -> &Map<String, Value> {
        &self.hooks
    }

    /// Waits for something to tell the user. It is cancel-safe.
    pub async fn next_notice(&mut self) -> Notice {
        match self.notices.recv().await {
            Some(notice) => notice,
            None => std::future::pending().await,
        }
    }

    /// Stops listening, gives the handler its `SessionEnd`, and returns the unread notices.
    pub async fn close(mut self) -> Vec<Notice> {
        self.server.shutdown().await;
        self.judge.end_session().await;
        std::iter::from_fn(|| self.notices.try_recv().ok()).collect()
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Gate").finish_non_exhaustive()
    }
}

async fn serve(mut listener: Listener, judge: Arc<Judge>) {
    let mut calls = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok(stream) => drop(calls.spawn(take_call(stream, Arc::clone(&judge)))),
            Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
        }
        while calls.try_join_next().is_some() {}
    }
}

/// After any error the relay sees the stream close, and denies.
async fn take_call(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    judge: Arc<Judge>,
) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let mut header = String::new();
    (&mut stream)
        .take(MAX_HEADER_BYTES)
        .read_line(&mut header)
        .await?;
    let (kind, length) = parse_header(&header).ok_or(io::ErrorKind::InvalidData)?;

    let mut payload = (length <= MAX_PAYLOAD_BYTES).then(|| vec![0; length]);
    if let Some(payload) = &mut payload {
        stream.read_exact(payload).await?;
    }
    let answer = judge.answer(kind, payload.as_deref()).await;
    stream.write_all(format!("{answer}\n").as_bytes()).await?;
    // A pipe drops what is unread when its server closes, so the relay hangs up first.
    stream.fill_buf().await.map(drop)
}

fn parse_header(header: &str) -> Option<(Kind, usize)> {
    let (name, length) = header.strip_suffix('\n')?.split_once(' ')?;
    Some((Kind::named(name)?, length.parse().ok()?))
}
