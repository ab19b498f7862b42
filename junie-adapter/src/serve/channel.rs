//! The bytes between host and server: where they flow, and how they are cut into lines.

use std::io;
use std::path::Path;

use junie_session::Error;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, watch};
use zeroize::Zeroizing;

use super::wire::Response;
use super::wording::name_config_keys;
use crate::view::{READER_PATIENCE, push_json_line};

/// Room for the largest prompt with every byte escaped.
pub(super) const MAX_LINE_BYTES: u64 = 64 << 20;
/// How many lines may wait for a slow host.
pub(super) const QUEUE: usize = 32;
/// A host that takes this much in time is slow, and not stalled.
const PIECE_BYTES: usize = 64 * 1024;

pub(super) type Reader = BufReader<Box<dyn AsyncRead + Send + Unpin>>;
pub(super) type Writer = Box<dyn AsyncWrite + Send + Unpin>;

pub(super) async fn open(address: Option<&Path>) -> Result<(Reader, Writer), Error> {
    let Some(address) = address else {
        return Ok((
            BufReader::new(Box::new(tokio::io::stdin())),
            Box::new(tokio::io::stdout()),
        ));
    };
    #[cfg(unix)]
    let stream = tokio::net::UnixStream::connect(address).await;
    #[cfg(windows)]
    let stream = tokio::net::windows::named_pipe::ClientOptions::new().open(address);

    let (reader, writer) = tokio::io::split(stream.map_err(|cause| {
        let message = format!(
            "cannot connect to {}: {cause}; listen there first",
            address.display()
        );
        Error::new(junie_codes::SERVE_UNREACHABLE, message).caused_by(cause)
    })?);
    Ok((BufReader::new(Box::new(reader)), Box::new(writer)))
}

pub(super) enum Line {
    /// It may hold keys.
    Whole(Zeroizing<Vec<u8>>),
    TooLong,
}

/// `None` at the end of the input.
pub(super) async fn read_line(reader: &mut Reader) -> Option<Line> {
    let mut is_too_long = false;
    loop {
        let mut line = Zeroizing::new(Vec::new());
        let mut limited = reader.take(MAX_LINE_BYTES + 1);
        let length = limited.read_until(b'\n', &mut line).await.ok()?;
        if length as u64 > MAX_LINE_BYTES && !line.ends_with(b"\n") {
            is_too_long = true;
        } else if is_too_long {
            return Some(Line::TooLong);
        } else {
            return (length > 0).then_some(Line::Whole(line));
        }
    }
}

/// Once `stopping` is true, it gives up on a host that no longer reads.
pub(super) async fn write_lines(
    mut writer: Writer,
    mut queue: mpsc::Receiver<Response>,
    mut stopping: watch::Receiver<bool>,
) -> io::Result<()> {
    let (mut responses, mut lines) = (Vec::new(), Vec::new());
    while queue.recv_many(&mut responses, QUEUE).await > 0 {
        lines.clear();
        for mut response in responses.drain(..) {
            name_config_keys(&mut response);
            push_json_line(&mut lines, &response)?;
        }
        for piece in lines.chunks(PIECE_BYTES) {
            let write = async {
                writer.write_all(piece).await?;
                writer.flush().await
            };
            let out_of_patience = async {
                let _ = stopping.wait_for(|is_stopping| *is_stopping).await;
                tokio::time::sleep(READER_PATIENCE).await;
            };
            tokio::select! {
                written = write => written?,
                () = out_of_patience => return Err(io::ErrorKind::TimedOut.into()),
            }
        }
    }
    Ok(())
}
