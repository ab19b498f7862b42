//! An HTTP server on loopback that misbehaves to order.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone, Copy)]
pub(crate) enum Reply {
    Whole,
    Status(u16),
    Cut,
    Stall,
}

pub(crate) struct Server {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// The last reply repeats.
    pub(crate) fn start(body: Arc<Vec<u8>>, replies: &'static [Reply]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = Arc::clone(&server.requests);
        thread::spawn(move || {
            let mut stalled = Vec::new();
            for (index, stream) in listener.incoming().enumerate() {
                let mut stream = stream.unwrap();
                let request = read_request(&stream);
                requests.lock().unwrap().push(request.clone());
                if request.starts_with("CONNECT") {
                    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
                    read_request(&stream);
                }
                let reply = replies[index.min(replies.len() - 1)];
                let (status, length, sent) = match reply {
                    Reply::Whole => (200, body.len(), body.len()),
                    Reply::Cut | Reply::Stall => (200, body.len(), body.len() / 2),
                    Reply::Status(status) => (status, 0, 0),
                };
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
                );
                let _ = stream.write_all(&body[..sent]);
                if matches!(reply, Reply::Stall) {
                    stalled.push(stream);
                }
            }
        });
        server
    }

    pub(crate) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> String {
    let lines: Vec<_> = BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    lines.into_iter().next().unwrap_or_default()
}
