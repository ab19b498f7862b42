//! Finds descendants on Linux by a mark that they all inherit.
//!
//! The mark is a huge random value of `RLIMIT_LOCKS`, a limit that Linux stores but does not
//! enforce. It survives `setsid`, a double fork, `env -i` and closed descriptors, and it needs
//! no variable in the child's environment and no change to the owner's process.

use std::fs;
use std::hash::{BuildHasher, RandomState};

use libc::{pid_t, rlimit64};
use tokio::process::Command;

pub(super) struct Family {
    mark: u64,
}

impl Family {
    pub(super) fn prepare(command: &mut Command) -> Self {
        let mark = RandomState::new().hash_one(std::process::id()) >> 2 | 1 << 62;
        let limit = rlimit64 {
            rlim_cur: mark,
            rlim_max: libc::RLIM64_INFINITY,
        };
        // SAFETY: the closure makes one system call on a value that it owns. If a lowered hard
        // limit refuses the mark, the process group is still signalled.
        unsafe {
            command.pre_exec(move || {
                libc::setrlimit64(libc::RLIMIT_LOCKS, &limit);
                Ok(())
            });
        }
        Self { mark }
    }

    /// The mark already says who belongs.
    pub(super) fn adopt(&mut self, _child: pid_t) {}

    /// Several rounds, since a process may fork while the list is being read.
    pub(super) fn kill_script(&self) -> String {
        format!(
            "for round in 1 2 3; do for file in $(grep -ls '^Max file locks *{} ' /proc/[0-9]*/limits); \
             do pid=${{file#/proc/}}; kill -s KILL \"${{pid%/limits}}\"; done; done",
            self.mark
        )
    }

    pub(super) fn living(&mut self) -> Vec<pid_t> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .filter(|&pid| mark_of(pid) == Some(self.mark) && is_running(pid))
            .collect()
    }
}

fn mark_of(pid: pid_t) -> Option<u64> {
    let mut limit = rlimit64 {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: with no new limit the call only writes to `limit`, which outlives it.
    let status = unsafe { libc::prlimit64(pid, libc::RLIMIT_LOCKS, std::ptr::null(), &mut limit) };
    (status == 0).then_some(limit.rlim_cur)
}

/// A zombie keeps its mark until somebody reaps it.
fn is_running(pid: pid_t) -> bool {
    let stat = fs::read(format!("/proc/{pid}/stat")).unwrap_or_default();
    let after_name = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    after_name
        .get(1)
        .is_some_and(|state| !b"ZX".contains(state))
}
