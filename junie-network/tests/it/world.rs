//! A fence, the record of what it said, and the servers around it.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use junie_network::{Denial, Destination, Fence, FenceBuilder, Rules, Watcher};
use junie_process::Command;

/// Held while a test runs a child. Between `fork` and `exec` a child has copies of all this
/// process's sockets, and would keep open one that another test expects to be closed.
pub(crate) static ONE_CHILD: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

#[derive(Default)]
pub(crate) struct Record {
    pub(crate) says_yes: bool,
    pub(crate) lines: Mutex<Vec<String>>,
}

impl Watcher for Record {
    fn denied(&self, denial: &Denial) {
        let line = format!("denied {}", denial.target());
        self.lines.lock().unwrap().push(line);
    }

    fn ask(&self, destination: &Destination) -> bool {
        self.lines
            .lock()
            .unwrap()
            .push(format!("asked {destination}"));
        self.says_yes
    }
}

pub(crate) struct World {
    pub(crate) fence: Fence,
    record: Arc<Record>,
}

impl World {
    pub(crate) fn new(builder: FenceBuilder, says_yes: bool) -> Self {
        let record = Arc::new(Record {
            says_yes,
            ..Record::default()
        });
        let fence = builder.watcher(record.clone()).start().unwrap();
        Self { fence, record }
    }

    /// As on an ordinary machine, and as in a container.
    pub(crate) fn both(rules: &Rules) -> [Self; 2] {
        let builder = || Fence::builder(rules.clone());
        [builder(), builder().with_every_workaround()].map(|builder| Self::new(builder, false))
    }

    /// This test program again, confined, to take the steps of [`crate::probe`].
    pub(crate) fn command(&self, steps: &[&str]) -> Command {
        Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "probe::child", "--ignored", "--nocapture"])
            .envs([("STEPS", steps.join("\u{1}"))])
            .envs([("PROXY", self.fence.proxy_address().to_string())])
            .timeout(Duration::from_secs(60))
            .confined(self.fence.confinement())
    }

    /// What came of each step.
    pub(crate) async fn run(&self, steps: &[&str]) -> Vec<String> {
        let _alone = ONE_CHILD.lock().await;
        let output = self.command(steps).output().await.unwrap();
        let results = String::from_utf8(output.exit.stderr).unwrap();
        results
            .split_terminator('\u{1}')
            .map(str::to_owned)
            .collect()
    }

    pub(crate) fn heard(&self) -> Vec<String> {
        self.record.lines.lock().unwrap().clone()
    }
}

pub(crate) fn hosts(hosts: &[&str]) -> Rules {
    Rules::new().hosts(hosts.iter().map(|host| host.parse().unwrap()))
}

/// A server outside the fence.
pub(crate) fn serve(handle: impl Fn(TcpStream) + Send + 'static) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().flatten().for_each(handle));
    address
}

pub(crate) fn greeter() -> SocketAddr {
    serve(|mut stream| drop(stream.write_all(b"hello")))
}

pub(crate) fn read_until(stream: &mut TcpStream, end: &str) -> String {
    let (mut text, mut byte) = (String::new(), [0]);
    while !text.ends_with(end) && stream.read(&mut byte).unwrap() == 1 {
        text.push(byte[0].into());
    }
    text
}
