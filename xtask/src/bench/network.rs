//! What a restricted network adds to a turn, and takes from a download.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::{fs, thread};

use anyhow::Result;
use serde_json::json;

use super::measure::{Target, process_millis, race, report, versus};
use super::programs::{adapter, instant_turn};
use crate::scratch::Scratch;

const DOWNLOAD_MIB: usize = 1024;

pub(super) fn entering() -> Result<()> {
    let scratch = instant_turn()?;
    let turn = |mode| adapter(&scratch, &["run", "--json", "--network", mode, "go"]);
    let (mut restricted, mut open) = (turn("restricted")?, turn("open")?);
    process_millis(&mut restricted)?;
    let (restricted, open) = race(
        201,
        || process_millis(&mut restricted),
        || process_millis(&mut open),
    )?;
    report(
        "What `--network restricted` adds to a `run`",
        restricted - open,
        "ms",
        &versus(restricted, open),
        Target::AtMost(2.0),
    );
    Ok(())
}

/// Loopback is the hardest case, because nothing but the processor limits the direct download.
pub(super) fn download() -> Result<()> {
    let server = serve_zeros()?.to_string();
    let scratch = Scratch::new("release", &json!({}))?;
    // `--noproxy ''` sends even loopback through a proxy, if there is one.
    let prompt = format!(
        "run the command `curl --fail --silent --noproxy '' --proxytunnel --output /dev/null \
         --write-out '%{{time_total}}' http://{server}/ > part && mv part seconds`"
    );
    let millis = |mode| -> Result<f64> {
        let flags = ["--preset=none", "--network", mode, "--allow-host", &server];
        let arguments = [&["run", "--json", &prompt][..], &flags].concat();
        process_millis(&mut adapter(&scratch, &arguments)?)?;
        let seconds: f64 = fs::read_to_string(scratch.file("seconds"))?.parse()?;
        fs::remove_file(scratch.file("seconds"))?;
        Ok(seconds * 1000.0)
    };
    let (proxied, direct) = race(11, || millis("restricted"), || millis("open"))?;
    report(
        "curl's download of 1 GiB from loopback through the proxy, against a direct one",
        direct / proxied,
        "times the speed",
        &versus(proxied, direct),
        Target::AtLeast(0.8),
    );
    Ok(())
}

fn serve_zeros() -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    thread::spawn(move || listener.incoming().flatten().try_for_each(send_zeros));
    Ok(address)
}

fn send_zeros(mut stream: TcpStream) -> io::Result<()> {
    let head = BufReader::new(&stream).lines().map_while(Result::ok);
    head.take_while(|line| !line.is_empty()).for_each(drop);
    let length = DOWNLOAD_MIB << 20;
    write!(
        stream,
        "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n"
    )?;
    let block = vec![0; 1 << 20];
    (0..DOWNLOAD_MIB).try_for_each(|_| stream.write_all(&block))
}
