//! Passes on a request's body and not a byte more. What follows it would be a second request,
//! which an upstream proxy would send to any host.

use std::io::{self, BufRead, Read, Write};

use httparse::{Header, Status};

const MAX_LINE_BYTES: u64 = 4096;

#[derive(Clone, Copy)]
pub(super) enum Body {
    Length(u64),
    Chunked,
}

impl Body {
    /// `None` if two readers could disagree about where the body ends.
    pub(super) fn of(headers: &[Header<'_>]) -> Option<Self> {
        let values = |name: &str| -> Vec<&[u8]> {
            let named = headers
                .iter()
                .filter(|it| it.name.eq_ignore_ascii_case(name));
            named.map(|header| header.value).collect()
        };
        match (&*values("content-length"), &*values("transfer-encoding")) {
            ([], []) => Some(Self::Length(0)),
            ([length], []) if length.iter().all(u8::is_ascii_digit) => {
                str::from_utf8(length).ok()?.parse().ok().map(Self::Length)
            }
            ([], [coding]) if coding.eq_ignore_ascii_case(b"chunked") => Some(Self::Chunked),
            _ => None,
        }
    }

    pub(super) fn copy(self, from: &mut impl BufRead, to: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Length(length) => copy_exactly(length, from, to),
            Self::Chunked => copy_chunks(from, to),
        }
    }
}

/// It writes the framing anew, without extensions and trailers.
fn copy_chunks(from: &mut impl BufRead, to: &mut impl Write) -> io::Result<()> {
    loop {
        let Ok(Status::Complete((_, size))) = httparse::parse_chunk_size(&read_line(from)?) else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        to.write_all(format!("{size:x}\r\n").as_bytes())?;
        copy_exactly(size, from, to)?;
        read_line(from)?;
        to.write_all(b"\r\n")?;
        if size == 0 {
            return Ok(());
        }
    }
}

fn copy_exactly(length: u64, from: &mut impl Read, to: &mut impl Write) -> io::Result<()> {
    match io::copy(&mut from.take(length), to)? == length {
        true => Ok(()),
        false => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

fn read_line(from: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    from.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    Ok(line)
}
