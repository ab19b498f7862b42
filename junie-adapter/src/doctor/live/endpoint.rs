//! A model's address on loopback, which only notes whether a request brought the key.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use junie_session::Error;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use crate::status::out_of_resources;

const MAX_HEAD_BYTES: u64 = 64 << 10;

pub(super) struct Endpoint {
    address: SocketAddr,
    key: String,
    was_called: watch::Receiver<bool>,
    got_key: watch::Receiver<bool>,
}

impl Endpoint {
    pub(super) async fn listen(key: String) -> Result<Self, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
        let listener = listener.map_err(out_of_resources)?;
        let address = listener.local_addr().map_err(out_of_resources)?;
        let (note_call, was_called) = watch::channel(false);
        let (note_key, got_key) = watch::channel(false);
        let wanted = key.clone();
        tokio::spawn(async move {
            if let Ok((stream, _)) = listener.accept().await {
                note_key.send_replace(head_holds(stream, &wanted).await.unwrap_or(false));
                note_call.send_replace(true);
            }
        });
        Ok(Self {
            address,
            key,
            was_called,
            got_key,
        })
    }

    /// Its key is literal, so staging turns it into a variable that Junie must expand.
    pub(super) fn profile(&self) -> Value {
        json!({
            "id": "loopback",
            "baseUrl": format!("http://{}/v1/chat/completions", self.address),
            "apiType": "OpenAICompletion",
            "apiKey": self.key,
        })
    }

    pub(super) fn was_called(&self) -> watch::Receiver<bool> {
        self.was_called.clone()
    }

    pub(super) fn got_key(&self) -> bool {
        *self.got_key.borrow()
    }
}

async fn head_holds(stream: TcpStream, key: &str) -> io::Result<bool> {
    let mut lines = BufReader::new(stream.take(MAX_HEAD_BYTES)).lines();
    while let Some(line) = lines.next_line().await?.filter(|line| !line.is_empty()) {
        if line.contains(key) {
            return Ok(true);
        }
    }
    Ok(false)
}
