//! Takes the calls of one turn's relays.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use crate::gate::responder::Responder;
use crate::native::events::Kind;
use crate::relay::endpoint::Listener;
use crate::relay::wire::{self, MAX_HEADER_BYTES, MAX_PAYLOAD_BYTES};

/// Running out of descriptors passes, and must not spin meanwhile.
const ACCEPT_PAUSE: Duration = Duration::from_millis(20);
/// How often the gate looks whether its socket has been deleted.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);
const SIGN_OF_LIFE_INTERVAL: Duration = Duration::from_secs(1);
/// Lets calls whose relays have gone say so, before the rest are cut off.
const CLOSING_PATIENCE: Duration = Duration::from_millis(100);

/// How a call ended.
enum Ending {
    Answered,
    RelayGaveUp,
    Abandoned,
}

/// Serves until `closing` is sent or dropped. No call outlives it.
pub(crate) async fn serve(
    mut listener: Listener,
    responder: Arc<Responder>,
    mut closing: oneshot::Receiver<()>,
) {
    let mut calls = JoinSet::new();
    let mut is_open = true;
    while is_open {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok(stream) => drop(calls.spawn(take_call(stream, Arc::clone(&responder)))),
                Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
            },
            () = tokio::time::sleep(WATCH_INTERVAL) => {}
            _ = &mut closing => is_open = false,
        }
        if !listener.is_in_place() {
            responder.note_endpoint_lost();
        }
        while calls.try_join_next().is_some() {}
    }
    drop(listener);
    let ending = async { while calls.join_next().await.is_some() {} };
    let _ = tokio::time::timeout(CLOSING_PATIENCE, ending).await;
    calls.shutdown().await;
}

/// After any error the relay sees the stream close, and denies.
async fn take_call(
    stream: impl AsyncRead + AsyncWrite,
    responder: Arc<Responder>,
) -> io::Result<()> {
    let (reader, writer) = tokio::io::split(stream);
    let mut reader = BufReader::new(reader);
    let mut header = String::new();
    (&mut reader)
        .take(MAX_HEADER_BYTES)
        .read_line(&mut header)
        .await?;
    let (kind, length) = wire::parse_header(&header).ok_or(io::ErrorKind::InvalidData)?;

    responder.has_been_reached.store(true, Ordering::Relaxed);
    let _idle_clock = responder.control.pause_idle_clock();
    // Junie runs a tool whose hook misses its deadline, and Ctrl-Z does not stop that clock.
    let is_urgent = kind == Kind::PreToolUse && !responder.can_ask();
    let _suspension = is_urgent.then(|| responder.control.defer_suspension());
    match exchange(kind, length, reader, writer, &responder).await {
        Ending::Answered => {}
        Ending::RelayGaveUp => responder.note_relay_gave_up(kind),
        Ending::Abandoned => responder.note_abandoned(kind),
    }
    Ok(())
}

async fn exchange(
    kind: Kind,
    length: usize,
    mut reader: impl AsyncRead + Unpin,
    mut writer: impl AsyncWrite + Unpin,
    responder: &Responder,
) -> Ending {
    let mut payload = (length <= MAX_PAYLOAD_BYTES).then(|| vec![0; length]);
    if let Some(payload) = &mut payload
        && reader.read_exact(payload).await.is_err()
    {
        return Ending::Abandoned;
    }

    // A handler gets the other events whether or not Junie waits.
    let junie_waits = matches!(kind, Kind::PreToolUse | Kind::Stop);
    let may_take_long = responder.extra_time().of(kind).is_some();
    let reply = tokio::select! {
        biased;
        last_word = reader.read_u8(), if junie_waits => return match last_word {
            Ok(wire::GAVE_UP) => Ending::RelayGaveUp,
            _ => Ending::Abandoned,
        },
        reply = responder.answer(kind, payload) => reply,
        () = keep_alive(&mut writer), if may_take_long => return Ending::Abandoned,
    };

    let line = format!("{}\n", reply.native);
    let sent = writer.write_all(line.as_bytes()).await;
    // A pipe drops what is unread when its server closes, so the relay hangs up first.
    match (reader.read_u8().await, sent) {
        (Ok(wire::GAVE_UP), _) => Ending::RelayGaveUp,
        (Ok(wire::UNHEARD), _) | (_, Err(_)) => Ending::Abandoned,
        _ => Ending::Answered,
    }
}

/// Keeps the relay waiting. It returns when the relay has gone.
async fn keep_alive(writer: &mut (impl AsyncWrite + Unpin)) {
    loop {
        tokio::time::sleep(SIGN_OF_LIFE_INTERVAL).await;
        if writer.write_u8(wire::STILL_DECIDING).await.is_err() {
            return;
        }
    }
}
