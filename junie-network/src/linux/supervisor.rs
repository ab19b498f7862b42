//! The thread that takes each confined command's listener, and answers the calls that arrive.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use socket2::Socket;

use super::call::Call;
use super::orphans::Orphans;
use super::sockets::Sockets;
use super::state::State;
use super::sys::{self, Listener};
use super::{connect, create, datagram};

/// How often closed sockets and dead orphans are looked for, where there can be any.
const TIDY_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Supervisor {
    /// New commands send their listeners here. It is shut down when the fence goes.
    pub(super) channel: Arc<Socket>,
    pub(super) state: Arc<State>,
    pub(super) orphans: Option<Orphans>,
}

impl Supervisor {
    /// When it returns, the listeners close, and the kernel fails every call that it would send.
    pub(super) fn run(self) {
        let mut listeners: Vec<Arc<Listener>> = Vec::new();
        let mut tidied = Instant::now();
        while let Some((channel, mut events)) = self.wait(&listeners) {
            listeners.retain(|listener| match events.next() {
                Some(event) if event.contains(PollFlags::IN) => {
                    if let Ok(call) = Call::receive(listener) {
                        self.handle(call);
                    }
                    true
                }
                // Anything else says that the command and all its descendants have gone.
                event => event.is_none_or(|event| event.is_empty()),
            });
            if channel.contains(PollFlags::IN)
                && let Ok(Some((command, listener))) = sys::receive_fd(&self.channel)
            {
                Orphans::leave_to_its_owner(command);
                listeners.push(Arc::new(Listener(listener)));
            }
            if tidied.elapsed() >= TIDY_INTERVAL {
                self.state.sockets.release_closed();
                self.orphans.iter().for_each(Orphans::reap);
                tidied = Instant::now();
            }
        }
    }

    /// What has happened on the channel and on each listener. `None` when the fence has gone.
    fn wait(
        &self,
        listeners: &[Arc<Listener>],
    ) -> Option<(PollFlags, impl Iterator<Item = PollFlags> + use<>)> {
        let mut watched = vec![PollFd::new(&*self.channel, PollFlags::IN)];
        watched.extend(listeners.iter().map(|it| PollFd::new(&it.0, PollFlags::IN)));
        let must_tidy = self.orphans.is_some() || matches!(self.state.sockets, Sockets::Kept(_));
        let timeout = Timespec::try_from(TIDY_INTERVAL).ok().filter(|_| must_tidy);
        if poll(&mut watched, timeout.as_ref()).is_err_and(|error| error != Errno::INTR) {
            return None;
        }
        let events: Vec<_> = watched.iter().map(PollFd::revents).collect();
        let mut events = events.into_iter();
        let channel = events.next().filter(|it| !it.contains(PollFlags::HUP))?;
        Some((channel, events))
    }

    fn handle(&self, call: Call) {
        let state = &self.state;
        call.answer(match call.number() {
            libc::SYS_connect => return self.connect_aside(call),
            libc::SYS_socket => create::socket(&call, state),
            libc::SYS_socketpair => create::socket_pair(&call),
            libc::SYS_bind | libc::SYS_listen => create::bind_or_listen(&call, state),
            _ => datagram::send(&call, state),
        });
    }

    /// It may wait for a person or a busy server, and the other calls must not wait with it.
    fn connect_aside(&self, call: Call) {
        let (call, state) = (Arc::new(call), Arc::clone(&self.state));
        let work = {
            let call = Arc::clone(&call);
            move || call.answer(connect::connect(&call, &state))
        };
        if let Err(error) = thread::Builder::new().spawn(work) {
            call.answer(Err(error));
        }
    }
}
