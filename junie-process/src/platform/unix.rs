//! A process group, the family members that left it, and a watchdog for when the owner dies.

use std::io::{self, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use libc::pid_t;
use tokio::process::{Child, Command};

use super::Family;
use super::terminal::Terminal;
use crate::ladder::Signal;

/// Whether a process with this id exists.
pub fn is_alive(pid: u32) -> bool {
    let Ok(pid @ 1..) = pid_t::try_from(pid) else {
        return false;
    };
    send(pid, 0) || io::Error::last_os_error().raw_os_error() == Some(libc::EPERM)
}

pub(crate) fn signal_of(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// A negative target is a process group.
pub(super) fn send(target: pid_t, signal: i32) -> bool {
    // SAFETY: `kill` takes two integers and touches no memory.
    unsafe { libc::kill(target, signal) == 0 }
}

pub(crate) struct Tree(Mutex<Option<Members>>);

struct Members {
    /// The child's group; at a terminal, where it shares ours, the child alone.
    target: pid_t,
    family: Family,
    _watchdog: Watchdog,
    _terminal: Option<Terminal>,
}

impl Tree {
    pub(crate) fn spawn(command: &mut Command, shares_terminal: bool) -> io::Result<(Child, Self)> {
        // In our own group the child is in the foreground when we are, and Ctrl-Z stops both.
        let terminal = shares_terminal.then(Terminal::remember).flatten();
        if !shares_terminal {
            command.process_group(0);
        }
        // SAFETY: `signal` is async-signal-safe. A background job ignores SIGINT, and the child
        // would inherit that.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            });
        }

        let mut family = Family::prepare(command);
        let mut watchdog = Watchdog::start(&family.kill_script())?;
        let child = spawn_when_written(command)?;
        let pid = child.id().ok_or(io::ErrorKind::NotFound)?.cast_signed();
        let target = if shares_terminal { pid } else { -pid };
        family.adopt(pid);
        watchdog.guard(target)?;

        let members = Members {
            target,
            family,
            _watchdog: watchdog,
            _terminal: terminal,
        };
        Ok((child, Self(Mutex::new(Some(members)))))
    }

    pub(crate) fn signal(&self, signal: Signal) {
        let Some(members) = &mut *self.members() else {
            return;
        };
        // Looked up first: on some systems a parent's death hides its children.
        let family = members.family.living();
        let (number, others) = match signal {
            Signal::Interrupt => (libc::SIGINT, Vec::new()),
            Signal::Terminate => (libc::SIGTERM, missed_by(members.target, family)),
            Signal::Kill => (libc::SIGKILL, family),
        };
        for target in others.into_iter().chain([members.target]) {
            send(target, number);
        }
    }

    pub(crate) fn kill_survivors(&self) -> bool {
        let Some(members) = &mut *self.members() else {
            return false;
        };
        let survivors = members.family.living();
        for &target in survivors.iter().chain([&members.target]) {
            send(target, libc::SIGKILL);
        }
        !survivors.is_empty()
    }

    pub(crate) fn release(&self) {
        self.members().take();
    }

    fn members(&self) -> MutexGuard<'_, Option<Members>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The members that a signal to `target` does not reach. The rest must not be signalled again:
/// many programs take a second SIGTERM as the order to skip their clean-up.
fn missed_by(target: pid_t, mut family: Vec<pid_t>) -> Vec<pid_t> {
    // SAFETY: `getpgid` takes an integer and touches no memory.
    let group_of = |pid| unsafe { libc::getpgid(pid) };
    family.retain(|&pid| pid != target && -group_of(pid) != target);
    family
}

/// A program that was just written is busy while another thread's fork holds it open.
fn spawn_when_written(command: &mut Command) -> io::Result<Child> {
    for _ in 0..100 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(10));
            }
            result => return result,
        }
    }
    command.spawn()
}

/// A shell that kills the tree when its stdin closes, as it does when the owner dies in any way.
struct Watchdog(std::process::Child);

impl Watchdog {
    fn start(kill_family: &str) -> io::Result<Self> {
        let script = format!(
            "trap '' HUP INT TERM; read -r target; read -r _; {kill_family}; kill -s KILL -- \"$target\""
        );
        std::process::Command::new("/bin/sh")
            .args(["-c", &script])
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A signal to the owner's whole group must not take the watchdog along.
            .process_group(0)
            .spawn()
            .map(Self)
    }

    fn guard(&mut self, target: pid_t) -> io::Result<()> {
        let stdin = self.0.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        stdin.write_all(format!("{target}\n").as_bytes())
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nobody_is_signalled_both_by_id_and_through_the_target() -> io::Result<()> {
        let start = |group| {
            let mut sleep = std::process::Command::new("sleep");
            sleep.arg("30").process_group(group).spawn()
        };
        let id = |child: &std::process::Child| child.id().cast_signed();
        let leader = start(0)?;
        let children = [start(id(&leader))?, start(0)?, leader];
        let family @ [follower, stray, leader] = children.each_ref().map(id);

        let missed = [-leader, leader].map(|target| missed_by(target, family.to_vec()));
        for mut child in children {
            child.kill()?;
            child.wait()?;
        }
        assert_eq!(missed, [vec![stray], vec![follower, stray]]);
        Ok(())
    }
}
