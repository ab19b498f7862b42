//! Finds descendants on macOS and the BSDs by following parent links in the output of `ps`.

use std::collections::HashSet;

use libc::pid_t;
use tokio::process::Command;

/// A process id with its start time, which a reused id does not share.
type Identity = (pid_t, String);

#[derive(Default)]
pub(super) struct Family {
    child: pid_t,
    /// Remembered, because an orphan's link to the family is gone.
    seen: HashSet<Identity>,
}

impl Family {
    pub(super) fn prepare(_command: &mut Command) -> Self {
        Self::default()
    }

    pub(super) fn adopt(&mut self, child: pid_t) {
        self.child = child;
    }

    pub(super) fn kill_script(&self) -> String {
        "below() { for pid in $(pgrep -P \"$1\"); do below \"$pid\"; kill -s KILL \"$pid\"; done; }; \
         below \"${target#-}\""
            .to_owned()
    }

    pub(super) fn living(&mut self) -> Vec<pid_t> {
        let table = processes();
        let is_known = |id: &Identity| id.0 == self.child || self.seen.contains(id);
        let mut family: Vec<&Identity> = table
            .iter()
            .map(|(id, _)| id)
            .filter(|id| is_known(id))
            .collect();
        let mut visited = 0;
        while let Some(&&(pid, _)) = family.get(visited) {
            let children = table
                .iter()
                .filter(|(id, parent)| *parent == pid && !is_known(id));
            family.extend(children.map(|(id, _)| id));
            visited += 1;
        }
        self.seen.extend(family.iter().copied().cloned());
        family.into_iter().map(|(pid, _)| *pid).collect()
    }
}

/// Every process but the zombies, with its parent.
fn processes() -> Vec<(Identity, pid_t)> {
    let mut ps = std::process::Command::new("/bin/ps");
    let output = ps
        .args(["-axo", "pid=,ppid=,state=,lstart="])
        .env_clear()
        .output();
    let stdout = output.map(|output| output.stdout).unwrap_or_default();
    let parse = |line: &str| {
        let mut fields = line.split_whitespace();
        let (pid, parent) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        let is_zombie = fields.next()?.starts_with('Z');
        (!is_zombie).then(|| ((pid, fields.collect()), parent))
    };
    String::from_utf8_lossy(&stdout)
        .lines()
        .filter_map(parse)
        .collect()
}
