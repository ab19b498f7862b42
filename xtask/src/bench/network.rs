//! What a restricted network adds to a turn, and takes from a download.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::Result;
use serde_json::json;

use super::measure::{Target, process_millis, race, report, versus};
use super::programs::{adapter, instant_turn};
use crate::scratch::Scratch;

const DOWNLOAD_MIB: u32 = 1024;
const MIB_AT_10_GBIT: Duration = Duration::from_micros(839);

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

/// At full speed the server, the proxy and curl each want a core, and the direct download needs
/// only two. The other server stands for a fast network.
pub(super) fn download() -> Result<()> {
    download_from("a server at full speed", Duration::ZERO)?;
    download_from("a server that sends 10 Gbit/s", MIB_AT_10_GBIT)
}

fn download_from(description: &str, time_per_mib: Duration) -> Result<()> {
    let server = serve_zeros(time_per_mib)?.to_string();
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
    let (proxied, direct) = race(7, || millis("restricted"), || millis("open"))?;
    report(
        &format!(
            "curl's download of 1 GiB through the proxy against a direct one, from {description} on loopback"
        ),
        direct / proxied,
        "times the speed",
        &versus(proxied, direct),
        Target::AtLeast(0.8),
    );
    Ok(())
}

fn serve_zeros(time_per_mib: Duration) -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    let send = move |stream| send_zeros(stream, time_per_mib);
    thread::spawn(move || listener.incoming().flatten().try_for_each(send));
    Ok(address)
}

fn send_zeros(mut stream: TcpStream, time_per_mib: Duration) -> io::Result<()> {
    let head = BufReader::new(&stream).lines().map_while(Result::ok);
    head.take_while(|line| !line.is_empty()).for_each(drop);
    let length = DOWNLOAD_MIB << 20;
    write!(
        stream,
        "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n"
    )?;
    let block = vec![0; 1 << 20];
    let start = Instant::now();
    for sent in 0..DOWNLOAD_MIB {
        thread::sleep((time_per_mib * sent).saturating_sub(start.elapsed()));
        stream.write_all(&block)?;
    }
    Ok(())
}
