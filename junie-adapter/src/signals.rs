//! Requests to stop, which must end in a clean-up and not in sudden death, and Ctrl-Z.

use junie_process::Control;
use junie_session::Error;

use crate::status::out_of_resources;

#[cfg(unix)]
pub(crate) struct Interrupts(Vec<tokio::signal::unix::Signal>);

#[cfg(unix)]
impl Interrupts {
    pub(crate) fn listen() -> Result<Self, Error> {
        use tokio::signal::unix::{SignalKind, signal};

        // SIGINT counts even where it was ignored: a script's `&` does that unasked, and the
        // script still expects `kill -INT` to cancel.
        let always = [SignalKind::interrupt(), SignalKind::terminate()];
        let unless_ignored = [SignalKind::hangup(), SignalKind::quit()];
        let kinds = always
            .into_iter()
            .chain(unless_ignored.into_iter().filter(is_heeded));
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

/// From now on Ctrl-Z also pauses the children and timeouts of `control`, and `fg` resumes them.
/// Call it once, inside the runtime.
#[cfg(unix)]
pub(crate) fn pause_on_ctrl_z(control: Control) -> Result<(), Error> {
    use tokio::signal::unix::{SignalKind, signal};

    let kind = SignalKind::from_raw(libc::SIGTSTP);
    if is_heeded(&kind) {
        let mut requests = signal(kind).map_err(out_of_resources)?;
        tokio::spawn(async move {
            while requests.recv().await.is_some() {
                // Junie would give up on a hook that it is waiting for, and run the tool.
                tokio::select! {
                    biased;
                    () = control.ready_to_suspend() => control.suspend_with_owner(),
                    () = continued() => {}
                }
            }
        });
    }
    Ok(())
}

/// Ends at the next SIGCONT, as from an `fg` that comes before the pause has begun.
#[cfg(unix)]
async fn continued() {
    use tokio::signal::unix::{SignalKind, signal};

    match signal(SignalKind::from_raw(libc::SIGCONT)) {
        Ok(mut signals) => _ = signals.recv().await,
        Err(_) => std::future::pending().await,
    }
}

/// Listening would undo an inherited ignore, as from `nohup`.
#[cfg(unix)]
fn is_heeded(kind: &tokio::signal::unix::SignalKind) -> bool {
    !junie_process::is_ignored(kind.as_raw_value())
}

/// Windows has no job control.
#[cfg(windows)]
pub(crate) fn pause_on_ctrl_z(_control: Control) -> Result<(), Error> {
    Ok(())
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
