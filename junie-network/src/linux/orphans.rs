//! Under Yama a process may only look into its descendants, and a daemon stops being one when its
//! parent exits. So while a fence stands, this process adopts orphans, and must then reap them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;
use std::{fs, io};

use rustix::process::{Pid, WaitOptions, child_subreaper, getpid, set_child_subreaper, waitpid};

use crate::judge::locked;

/// Adoption belongs to the whole process, which may have several fences.
static ADOPTION: Mutex<Adoption> = Mutex::new(Adoption {
    fences: 0,
    was_subreaper: false,
    commands: BTreeSet::new(),
});

struct Adoption {
    fences: usize,
    was_subreaper: bool,
    /// The confined commands that this process started itself. Their owners wait for them.
    commands: BTreeSet<i32>,
}

/// Yama's `ptrace_scope`, which is 0 where there is no Yama.
pub(super) fn yama_scope() -> u8 {
    let text = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope");
    text.ok().and_then(|it| it.trim().parse().ok()).unwrap_or(0)
}

/// This process adopts orphans for as long as one of these lives.
pub(super) struct Orphans {
    own_filters: u32,
}

impl Orphans {
    pub(super) fn adopt() -> io::Result<Self> {
        let mut adoption = locked(&ADOPTION);
        if adoption.fences == 0 {
            adoption.was_subreaper = child_subreaper()?.is_some();
            set_child_subreaper(Some(getpid()))?;
        }
        adoption.fences += 1;
        Ok(Self {
            own_filters: filters(getpid().as_raw_pid()),
        })
    }

    pub(super) fn leave_to_its_owner(command: i32) {
        let commands = &mut locked(&ADOPTION).commands;
        commands.retain(|id| Path::new(&format!("/proc/{id}")).exists());
        commands.insert(command);
    }

    /// Only children that are under a filter more than this process: the others are not ours.
    pub(super) fn reap(&self) {
        // Orphans go to the first thread.
        let list = format!("/proc/self/task/{}/children", getpid().as_raw_pid());
        let children = fs::read_to_string(list).unwrap_or_default();
        let adoption = locked(&ADOPTION);
        for child in children.split_whitespace().filter_map(|id| id.parse().ok()) {
            if !adoption.commands.contains(&child) && filters(child) > self.own_filters {
                let _ = waitpid(Pid::from_raw(child), WaitOptions::NOHANG);
            }
        }
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        self.reap();
        let mut adoption = locked(&ADOPTION);
        adoption.fences -= 1;
        if adoption.fences == 0 && !adoption.was_subreaper {
            let _ = set_child_subreaper(None);
        }
    }
}

fn filters(process: i32) -> u32 {
    let status = fs::read(format!("/proc/{process}/status")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let count = status
        .lines()
        .find_map(|it| it.strip_prefix("Seccomp_filters:"));
    count.and_then(|it| it.trim().parse().ok()).unwrap_or(0)
}
