//! Finds descendants on Linux by the [`Mark`] that they all inherit.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::process::CommandExt;
use std::process::Command;

use libc::{pid_t, rlimit64};

use super::mark::Mark;

const THIS_PROCESS: pid_t = 0;
/// The place of `num_threads` in `/proc/<pid>/stat`, counted from the state as 1.
const THREADS_FIELD: usize = 18;

pub(super) struct Family {
    mark: Mark,
}

impl Family {
    pub(super) fn prepare(command: &mut tokio::process::Command) -> Self {
        let random = RandomState::new().hash_one(std::process::id());
        let mark = mark_of(THIS_PROCESS).below(random);
        give_mark(command.as_std_mut(), mark);
        Self { mark }
    }

    /// The mark already says who belongs.
    pub(super) fn adopt(&mut self, _child: pid_t) {}

    /// It goes round until it finds nobody running, since a process may fork while the list is
    /// being read. It tells a zombie as [`is_running`] does.
    pub(super) fn kill_script(&self) -> String {
        let pattern = self.mark.pattern();
        format!(
            r#"kill -s KILL -- "$target"
            round=0
            while [ $((round += 1)) -lt 200 ]; do
                found=
                for file in $(grep -ls '{pattern}' /proc/[0-9]*/limits); do
                    folder=${{file%/limits}}
                    kill -s KILL "${{folder#/proc/}}"
                    read -r stat < "$folder/stat" || continue
                    set -- ${{stat##*) }}
                    [ "$1 ${{{THREADS_FIELD}}}" = "Z 1" ] || found=yes
                done
                if [ -n "$found" ]; then sleep 0.01; elif [ $round -gt 1 ]; then break; fi
            done"#
        )
    }

    pub(super) fn living(&mut self) -> Vec<pid_t> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .filter(|&pid| self.mark.includes(mark_of(pid)) && is_running(pid))
            .collect()
    }
}

/// Takes the process out of every family that this one is in.
pub(super) fn leave_all(command: &mut Command) {
    if let Some(mark) = mark_of(THIS_PROCESS).outside() {
        give_mark(command, mark);
    }
}

/// `None` once the process has gone. Only the first word, since a program can set a title with
/// its arguments.
pub(super) fn program_name(pid: pid_t) -> Option<String> {
    let name = fs::read(format!("/proc/{pid}/comm")).ok()?;
    let name = String::from_utf8_lossy(&name);
    Some(name.split_whitespace().next().unwrap_or("?").to_owned())
}

fn give_mark(command: &mut Command, mark: Mark) {
    let limit = rlimit64 {
        rlim_cur: mark.path,
        rlim_max: mark.root,
    };
    // SAFETY: the closure makes one system call on a value that it owns. If a lowered hard
    // limit refuses the mark, the process group is still signalled.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit64(libc::RLIMIT_LOCKS, &limit);
            Ok(())
        });
    }
}

/// A process that cannot be asked reads as unlimited, which is no family's mark.
fn mark_of(pid: pid_t) -> Mark {
    let mut limit = rlimit64 {
        rlim_cur: libc::RLIM64_INFINITY,
        rlim_max: libc::RLIM64_INFINITY,
    };
    // SAFETY: with no new limit the call only writes to `limit`, which outlives it.
    unsafe { libc::prlimit64(pid, libc::RLIMIT_LOCKS, std::ptr::null(), &mut limit) };
    Mark {
        root: limit.rlim_max,
        path: limit.rlim_cur,
    }
}

/// A zombie keeps its mark until somebody reaps it. A process also shows as one when only its
/// first thread has ended, while the others can still write.
fn is_running(pid: pid_t) -> bool {
    let stat = fs::read(format!("/proc/{pid}/stat")).unwrap_or_default();
    let stat = String::from_utf8_lossy(&stat);
    let after_name = stat.rsplit(')').next().unwrap_or_default();
    let fields: Vec<&str> = after_name.split_whitespace().collect();
    match (fields.first(), fields.get(THREADS_FIELD - 1)) {
        (Some(&"Z"), Some(&"1")) | (Some(&"X") | None, _) => false,
        (Some(_), _) => true,
    }
}
