//! Helpers that must outlive the owner, and the one that kills a tree when it dies.

use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use libc::pid_t;

use super::family;

/// Makes `command` start a helper that outlives this process, however that is ended.
///
/// It gets a session of its own, so no signal to this process's group or terminal reaches it,
/// and it ignores SIGHUP, SIGINT, SIGQUIT and SIGTERM. On Linux, if this process is itself
/// somebody's [`Child`](crate::Child), their sweep spares it. It must therefore end by itself.
pub fn detach(command: &mut Command) {
    family::leave_all(command);
    // SAFETY: `setsid` and `signal` are async-signal-safe.
    unsafe {
        command.pre_exec(|| {
            for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
                libc::signal(signal, libc::SIG_IGN);
            }
            libc::setsid();
            Ok(())
        });
    }
}

/// A shell that kills the tree when its stdin closes, as it does when the owner dies in any way.
pub(super) struct Watchdog(Child);

impl Watchdog {
    /// `kill_script` may use `$target`, and ends when all are dead. `held_pipe` closes then.
    pub(super) fn start(kill_script: &str, held_pipe: Option<PipeWriter>) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", &format!("read -r target; read -r _; {kill_script}")])
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(held_pipe.map_or_else(Stdio::null, Stdio::from))
            .stderr(Stdio::null());
        detach(&mut shell);
        shell.spawn().map(Self)
    }

    pub(super) fn guard(&mut self, target: pid_t) -> io::Result<()> {
        let stdin = self.0.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        stdin.write_all(format!("{target}\n").as_bytes())
    }

    /// Its end takes a moment, which only the drop waits for.
    pub(super) fn dismiss(&mut self) {
        let _ = self.0.kill();
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.dismiss();
        let _ = self.0.wait();
    }
}
