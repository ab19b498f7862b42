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

    /// The group is signalled last, since a parent's death hides its children.
    pub(super) fn kill_script(&self) -> String {
        r#"below() { for pid in $(pgrep -P "$1"); do below "$pid"; kill -s KILL "$pid"; done; }
        below "${target#-}"
        round=0
        while kill -s KILL -- "$target" && [ $((round += 1)) -lt 200 ]; do sleep 0.01; done"#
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

/// Parent links cannot be cut, so an outer family still counts the process.
pub(super) fn leave_all(_command: &mut std::process::Command) {}

/// `None` once the process has gone.
pub(super) fn program_name(pid: pid_t) -> Option<String> {
    let name = ps(&["-o", "ucomm=", "-p", &pid.to_string()]);
    name.split_whitespace().next().map(str::to_owned)
}

fn ps(args: &[&str]) -> String {
    let mut ps = std::process::Command::new("/bin/ps");
    let output = ps.args(args).env_clear().output();
    let stdout = output.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&stdout).into_owned()
}

/// Every process but the zombies, with its parent.
fn processes() -> Vec<(Identity, pid_t)> {
    let parse = |line: &str| {
        let mut fields = line.split_whitespace();
        let (pid, parent) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        let is_zombie = fields.next()?.starts_with('Z');
        (!is_zombie).then(|| ((pid, fields.collect()), parent))
    };
    ps(&["-axo", "pid=,ppid=,state=,lstart="])
        .lines()
        .filter_map(parse)
        .collect()
}
