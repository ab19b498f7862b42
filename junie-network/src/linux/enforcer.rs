//! Starts the supervisor, and puts children under it.

use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener};
use std::os::fd::{AsFd, AsRawFd};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use junie_process::Confinement;
use libc::sock_filter;
use socket2::{Domain, SockAddr, Socket, Type};

use super::filter::{self, ARCHITECTURE, DATAGRAM_SLOTS};
use super::insiders::Insiders;
use super::orphans::{Orphans, yama_scope};
use super::sockets::Sockets;
use super::state::State;
use super::supervisor::Supervisor;
use super::{self_test, sys};
use crate::Error;
use crate::fence::Workarounds;
use crate::judge::Judge;

pub(crate) struct Enforcer {
    entry: Arc<Entry>,
    insiders: Arc<Insiders>,
    supervisors_channel: Arc<Socket>,
    supervisor: Option<JoinHandle<()>>,
    _decoy: TcpListener,
}

/// All that a child needs to go under the supervisor, made beforehand.
struct Entry {
    program: Vec<sock_filter>,
    channel: Socket,
    decoy: SockAddr,
}

impl sys::BeforeExec for Entry {
    fn run(&self) -> io::Result<()> {
        rustix::thread::set_no_new_privs(true)?;
        let listener = sys::install_filter(&self.program)?;
        let id = rustix::process::getpid().as_raw_pid();
        sys::send_fd(&self.channel, id, listener.as_fd())?;
        drop(listener);
        self_test::prove_in_child(&self.decoy)
    }
}

impl Enforcer {
    pub(crate) fn start(
        judge: &Arc<Judge>,
        proxy: SocketAddr,
        workarounds: Workarounds,
    ) -> Result<Self, Error> {
        let decoy = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let (supervisors_channel, mut channel) = Socket::pair(Domain::UNIX, Type::SEQPACKET, None)?;
        if DATAGRAM_SLOTS.contains(&channel.as_raw_fd()) {
            // There, sending the listener would wait for an answer on that same listener.
            let moved = rustix::io::fcntl_dupfd_cloexec(&channel, DATAGRAM_SLOTS.end);
            channel = moved.map_err(io::Error::from)?.into();
        }
        let state = State {
            judge: Arc::clone(judge),
            insiders: Arc::default(),
            sockets: Sockets::new(workarounds.keeps_sockets),
            proxy,
            decoy: decoy.local_addr()?,
        };
        let entry = Entry {
            program: filter::program(ARCHITECTURE.unwrap_or_default()),
            channel,
            decoy: state.decoy.into(),
        };
        let must_adopt = workarounds.adopts_orphans || yama_scope() > 0;
        let supervisor = Supervisor {
            channel: Arc::new(supervisors_channel),
            state: Arc::new(state),
            orphans: must_adopt.then(Orphans::adopt).transpose()?,
        };
        let thread = thread::Builder::new().name("network-fence".to_owned());
        Ok(Self {
            entry: Arc::new(entry),
            insiders: Arc::clone(&supervisor.state.insiders),
            supervisors_channel: Arc::clone(&supervisor.channel),
            supervisor: Some(thread.spawn(|| supervisor.run())?),
            _decoy: decoy,
        })
    }

    pub(crate) fn confinement(&self) -> Confinement {
        let entry = Arc::clone(&self.entry);
        Confinement::setup(move |command| sys::before_exec(command, Arc::clone(&entry)))
    }

    pub(crate) fn insiders(&self) -> Arc<Insiders> {
        Arc::clone(&self.insiders)
    }
}

impl Drop for Enforcer {
    fn drop(&mut self) {
        let _ = self.supervisors_channel.shutdown(Shutdown::Both);
        if let Some(supervisor) = self.supervisor.take() {
            let _ = supervisor.join();
        }
    }
}
