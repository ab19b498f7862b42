//! Accepts the confined programs' connections, and ends them all when the fence goes.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use super::{Upstream, exchange};
use crate::judge::{Judge, locked};
use crate::platform::Insiders;

/// After a failed `accept`, which is most likely a lack of descriptors.
const RETRY_PAUSE: Duration = Duration::from_millis(20);

pub(crate) type Route = Box<dyn Fn(&str) -> Option<Upstream> + Send + Sync>;

pub(crate) struct Proxy {
    address: SocketAddr,
    context: Arc<Context>,
}

/// What every exchange needs.
pub(super) struct Context {
    pub(super) judge: Arc<Judge>,
    pub(super) insiders: Arc<Insiders>,
    pub(super) route: Route,
    /// `None` once the proxy has closed.
    streams: Mutex<Option<Vec<Weak<TcpStream>>>>,
}

impl Proxy {
    pub(crate) fn start(
        listener: TcpListener,
        judge: &Arc<Judge>,
        insiders: Arc<Insiders>,
        route: Route,
    ) -> io::Result<Self> {
        let context = Arc::new(Context {
            judge: Arc::clone(judge),
            insiders,
            route,
            streams: Mutex::new(Some(Vec::new())),
        });
        let proxy = Self {
            address: listener.local_addr()?,
            context: Arc::clone(&context),
        };
        thread::Builder::new()
            .name("network-proxy".to_owned())
            .spawn(move || accept_all(&listener, &context))?;
        Ok(proxy)
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let streams = locked(&self.context.streams).take().unwrap_or_default();
        for stream in streams.iter().filter_map(Weak::upgrade) {
            let _ = stream.shutdown(Shutdown::Both);
        }
        // This wakes the thread that waits in `accept`.
        let _ = TcpStream::connect_timeout(&self.address, RETRY_PAUSE);
    }
}

impl Context {
    /// Makes `stream` end with the proxy. It fails if the proxy has closed already.
    pub(super) fn adopt(&self, stream: TcpStream) -> io::Result<Arc<TcpStream>> {
        stream.set_nodelay(true)?;
        let stream = Arc::new(stream);
        let mut streams = locked(&self.streams);
        let streams = streams.as_mut().ok_or(io::ErrorKind::ConnectionAborted)?;
        streams.retain(|stream| stream.strong_count() > 0);
        streams.push(Arc::downgrade(&stream));
        Ok(stream)
    }
}

fn accept_all(listener: &TcpListener, context: &Arc<Context>) {
    while locked(&context.streams).is_some() {
        match listener.accept() {
            Ok((client, address)) if context.insiders.take_client(address) => {
                let context = Arc::clone(context);
                // A failure closes the connection, which is all that the client could be told.
                let _ = thread::Builder::new().spawn(move || exchange::serve(client, &context));
            }
            Ok(_) => {}
            Err(_) => thread::sleep(RETRY_PAUSE),
        }
    }
}
