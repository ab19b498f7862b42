//! Requests to stop, which must end in a clean-up and not in sudden death.

use junie_session::Error;

use crate::status::out_of_resources;

#[cfg(unix)]
pub(crate) struct Interrupts(Vec<tokio::signal::unix::Signal>);

#[cfg(unix)]
impl Interrupts {
    pub(crate) fn listen() -> Result<Self, Error> {
        use std::io::{IsTerminal, stderr};
        use tokio::signal::unix::{SignalKind, signal};

        // Listening would undo `nohup`, which also takes stderr away from the terminal.
        let hangup = stderr().is_terminal().then(SignalKind::hangup);
        let kinds = [SignalKind::interrupt(), SignalKind::terminate()]
            .into_iter()
            .chain(hangup);
        let signals: Result<_, _> = kinds.map(signal).collect();
        signals.map(Self).map_err(out_of_resources)
    }

    /// It is cancel-safe.
    pub(crate) async fn next(&mut self) {
        use std::task::Poll;

        std::future::poll_fn(|context| {
            let has_come = self
                .0
                .iter_mut()
                .any(|signal| signal.poll_recv(context).is_ready());
            if has_come {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        })
        .await;
    }
}

#[cfg(windows)]
pub(crate) struct Interrupts {
    ctrl_c: tokio::signal::windows::CtrlC,
    ctrl_break: tokio::signal::windows::CtrlBreak,
    close: tokio::signal::windows::CtrlClose,
}

#[cfg(windows)]
impl Interrupts {
    pub(crate) fn listen() -> Result<Self, Error> {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

        Ok(Self {
            ctrl_c: ctrl_c().map_err(out_of_resources)?,
            ctrl_break: ctrl_break().map_err(out_of_resources)?,
            close: ctrl_close().map_err(out_of_resources)?,
        })
    }

    /// It is cancel-safe.
    pub(crate) async fn next(&mut self) {
        tokio::select! {
            _ = self.ctrl_c.recv() => {}
            _ = self.ctrl_break.recv() => {}
            _ = self.close.recv() => {}
        }
    }
}
