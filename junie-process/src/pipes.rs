//! Feeds stdin and reads stdout and stderr, in bounded memory.

use std::io;
#[cfg(unix)]
use std::os::fd::OwnedFd as OwnedPipe;
#[cfg(windows)]
use std::os::windows::io::OwnedHandle as OwnedPipe;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use crate::clock::Clock;
use crate::exit::Head;

const CHUNK: usize = 64 * 1024;
/// The most that a pipe can hold. Anything more after the exit is not the child's own.
const MAX_PIPE_BYTES: usize = 1 << 20;

/// A piece of stdout. It takes up room in the queue until it is dropped.
pub(crate) struct Chunk {
    pub(crate) bytes: Vec<u8>,
    _room: OwnedSemaphorePermit,
}

/// Stdout that the owner has not taken yet. It is bounded in bytes, however small the pieces.
pub(crate) struct Queue {
    chunks: mpsc::UnboundedSender<Chunk>,
    room: Arc<Semaphore>,
}

impl Queue {
    pub(crate) fn new() -> (Self, mpsc::UnboundedReceiver<Chunk>) {
        let (chunks, receiver) = mpsc::unbounded_channel();
        let room = Arc::new(Semaphore::new(CHUNK));
        (Self { chunks, room }, receiver)
    }

    /// Lets in all that the child can have left in its pipe, so that its end waits for no reader.
    pub(crate) fn make_room_for_the_rest(&self) {
        self.room.add_permits(CHUNK + MAX_PIPE_BYTES);
    }

    /// Reads stdout to its end. Time that is spent waiting for room is not silence.
    pub(crate) async fn fill(&self, stdout: Option<ChildStdout>, silence: &Silence<'_>) {
        let Some(mut stdout) = stdout else { return };
        let mut buffer = Vec::with_capacity(CHUNK);
        while let Ok(length @ 1..) = silence.during(stdout.read_buf(&mut buffer)).await {
            let room = Arc::clone(&self.room).acquire_many_owned(length as u32);
            let Ok(room) = room.await else { return };
            // An owner that has gone is killing the child.
            let _ = self.chunks.send(Chunk {
                bytes: buffer.clone(),
                _room: room,
            });
            buffer.clear();
        }
    }
}

/// The idle timeout.
pub(crate) struct Silence<'s> {
    pub(crate) clock: &'s Clock,
    pub(crate) limit: Option<Duration>,
    pub(crate) on_timeout: &'s (dyn Fn() + Sync),
}

impl Silence<'_> {
    /// Awaits `wait` to its end, and reports on the way if that takes too long.
    pub(crate) async fn during<T>(&self, wait: impl Future<Output = T>) -> T {
        tokio::pin!(wait);
        tokio::select! {
            biased;
            value = &mut wait => value,
            () = self.clock.after(self.limit) => {
                (self.on_timeout)();
                wait.await
            }
        }
    }
}

/// Gives stdout and stderr one pipe, and returns its other end.
pub(crate) fn join_outputs(builder: &mut Command) -> io::Result<ChildStdout> {
    let (reader, writer) = io::pipe()?;
    builder.stdout(writer.try_clone()?).stderr(writer);
    ChildStdout::from_std(OwnedPipe::from(reader).into())
}

pub(crate) async fn feed(stdin: Option<ChildStdin>, input: Vec<u8>) {
    if let Some(mut stdin) = stdin {
        // A child may end without reading. Its exit tells that story.
        let _ = stdin.write_all(&input).await;
        let _ = stdin.flush().await;
    }
}

pub(crate) async fn capture(stderr: Option<ChildStderr>, head: &mut Head) {
    let Some(mut stderr) = stderr else { return };
    let mut chunk = Vec::with_capacity(CHUNK);
    while let Ok(1..) = stderr.read_buf(&mut chunk).await {
        head.push(&chunk);
        chunk.clear();
    }
}
