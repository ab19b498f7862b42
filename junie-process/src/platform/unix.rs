//! A process group, and the family members that left it.

use std::collections::HashSet;
use std::io::{self, PipeWriter};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use libc::pid_t;
use tokio::process::{Child, Command};

use super::family::{self, Family};
use super::signals::send;
use super::terminal::Terminal;
use super::watchdog::Watchdog;
use crate::escalation::Signal;

/// A process may fork while the list of them is being read.
const SUSPEND_ROUNDS: usize = 8;

pub(crate) fn signal_of(status: ExitStatus) -> Option<i32> {
    status.signal()
}

pub(crate) struct Tree {
    /// `None` after the release.
    members: Mutex<Option<Members>>,
    watchdog: Mutex<Watchdog>,
}

struct Members {
    /// The child's group; at a terminal, where it shares ours, the child alone.
    target: pid_t,
    family: Family,
    state: State,
    _terminal: Option<Terminal>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Running,
    Suspended,
    /// The hardest signal so far.
    Signalled(Signal),
}

impl Tree {
    pub(crate) fn spawn(
        command: &mut Command,
        shares_terminal: bool,
        held_pipe: Option<PipeWriter>,
    ) -> io::Result<(Child, Self)> {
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
        let mut watchdog = Watchdog::start(&family.kill_script(), held_pipe)?;
        let child = spawn_when_written(command)?;
        let pid = child.id().ok_or(io::ErrorKind::NotFound)?.cast_signed();
        let target = if shares_terminal { pid } else { -pid };
        family.adopt(pid);
        watchdog.guard(target)?;

        let members = Members {
            target,
            family,
            state: State::Running,
            _terminal: terminal,
        };
        let tree = Self {
            members: Mutex::new(Some(members)),
            watchdog: Mutex::new(watchdog),
        };
        Ok((child, tree))
    }

    pub(crate) fn signal(&self, signal: Signal) {
        self.with_members(|members| members.signal(signal));
    }

    pub(crate) fn suspend(&self) {
        self.with_members(Members::suspend);
    }

    pub(crate) fn resume(&self) {
        self.with_members(Members::resume);
    }

    pub(crate) fn survivors(&self) -> Vec<String> {
        let living = self.with_members(|members| members.family.living());
        living
            .into_iter()
            .filter_map(family::program_name)
            .collect()
    }

    pub(crate) fn kill_survivors(&self) -> bool {
        self.with_members(|members| {
            let survivors = members.family.living();
            members.send(&survivors, libc::SIGKILL);
            !survivors.is_empty()
        })
    }

    pub(crate) fn leave(&self) {
        self.resume();
        self.release();
    }

    pub(crate) fn release(&self) {
        locked(&self.watchdog).dismiss();
        locked(&self.members).take();
    }

    /// After the release it does nothing.
    fn with_members<T: Default>(&self, act: impl FnOnce(&mut Members) -> T) -> T {
        locked(&self.members).as_mut().map(act).unwrap_or_default()
    }
}

fn locked<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Members {
    /// Sends each signal once at most, and none after a harder one.
    fn signal(&mut self, signal: Signal) {
        if matches!(self.state, State::Signalled(sent) if sent >= signal) {
            return;
        }
        // Looked up first: on some systems a parent's death hides its children.
        let family = self.family.living();
        match signal {
            Signal::Interrupt => self.send(&[], libc::SIGINT),
            Signal::Terminate => self.send(&missed_by(self.target, family.clone()), libc::SIGTERM),
            Signal::Kill => self.send(&family, libc::SIGKILL),
        }
        // A stopped process acts on no signal, whoever stopped it.
        self.send(&family, libc::SIGCONT);
        self.state = State::Signalled(signal);
    }

    fn suspend(&mut self) {
        if self.state != State::Running {
            return;
        }
        self.state = State::Suspended;
        // A child at the terminal gets the chance to put it in order.
        let shares_terminal = self.target > 0;
        let signal = match shares_terminal {
            true => libc::SIGTSTP,
            false => libc::SIGSTOP,
        };
        send(self.target, signal);
        let mut stopped = HashSet::from([self.target]);
        for _ in 0..SUSPEND_ROUNDS {
            let mut running = self.family.living();
            running.retain(|&pid| stopped.insert(pid));
            if running.is_empty() {
                return;
            }
            for pid in running {
                send(pid, libc::SIGSTOP);
            }
        }
    }

    fn resume(&mut self) {
        if self.state == State::Suspended {
            self.state = State::Running;
            let family = self.family.living();
            self.send(&family, libc::SIGCONT);
        }
    }

    /// To `others`, then to the target.
    fn send(&self, others: &[pid_t], signal: i32) {
        for &target in others.iter().chain([&self.target]) {
            send(target, signal);
        }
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

#[cfg(test)]
mod tests {
    use std::os::unix::process::CommandExt;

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
