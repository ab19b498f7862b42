//! Builds a Landlock ruleset. `junie-process` applies it, in the child alone.

use std::collections::BTreeSet;
use std::ffi::{CStr, OsStr};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, thread};

use junie_process::Confinement;
use landlock::{
    ABI, Access as _, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, make_bitflags,
};
use rustix::fs::{CWD, Dir, FileType, Mode, OFlags, ResolveFlags, fstat, openat, openat2};
use rustix::io::Errno;

use super::{grants, root};
use crate::{Access, Backend, Error, Plan};

/// The first that can refuse truncation; the one before it brought moves between folders.
/// What later ones add, `ioctl` and sockets, stays open.
const REQUIRED: ABI = ABI::V3;
const TOO_OLD: &str = "this kernel has no Landlock of version 3 or later; use Linux 6.2 or newer \
    with `landlock` in its `lsm=` list, and in a container allow the `landlock_*` system calls";

const READ: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | Execute});
const WRITE_FILE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate});

/// The rest of `/dev` is hidden: root owns the disks, and could read any file from them.
const DEVICES: [&str; 8] = [
    "null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts",
];

/// Each entry takes four system calls. From this many on, a second thread pays for its start.
const MANY_ENTRIES: usize = 128;

pub(crate) struct Landlock;

impl Backend for Landlock {
    fn check(&self, plan: &Plan) -> Result<(), Error> {
        Rules::new()?;
        root::check(plan)
    }

    fn confine(&self, plan: &Plan) -> Result<Confinement, Error> {
        let mut rules = Rules::new()?;
        // Tools list the folders above a project. That right cannot stop at a hidden folder.
        rules.grant(Path::new("/"), AccessFs::ReadDir.into())?;
        for (path, except) in grants::readable(&without_devices(plan)) {
            if except.is_empty() || !path.is_dir() {
                rules.grant(path, READ)?;
            } else {
                rules.grant_entries(path, &except)?;
            }
        }
        for device in DEVICES.map(|name| Path::new("/dev").join(name)) {
            rules.grant(&device, WRITE_FILE)?;
        }
        let write = AccessFs::from_all(REQUIRED) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        for path in plan.writable() {
            rules.grant(path, write)?;
        }
        let ruleset = Option::<OwnedFd>::from(rules.0).ok_or(Error::unsupported(TOO_OLD))?;
        Ok(Confinement::landlock(junie_process::Landlock {
            ruleset,
            keeps_dac_override: false,
            blocks_truncation: false,
        }))
    }
}

fn without_devices(plan: &Plan) -> Plan {
    let mut plan = plan.clone();
    let shared_memory = plan.access(Path::new("/dev/shm")).min(Access::Read);
    for (path, access) in [("/dev", Access::Hidden), ("/dev/shm", shared_memory)] {
        plan.visibility.entry(path.into()).or_insert(access);
    }
    plan
}

struct Rules(RulesetCreated);

impl Rules {
    fn new() -> Result<Self, Error> {
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(REQUIRED))
            .and_then(Ruleset::create)
            .map(Self)
            .map_err(|cause| Error::Unsupported {
                reason: TOO_OLD,
                source: Some(cause.into()),
            })
    }

    fn grant(&mut self, path: &Path, mut rights: BitFlags<AccessFs>) -> Result<(), Error> {
        let Some(file) = open(path, OFlags::PATH)? else {
            return Ok(());
        };
        let status = fstat(&file).map_err(|cause| Error::rule(path, cause))?;
        if !FileType::from_raw_mode(status.st_mode).is_dir() {
            rights &= AccessFs::from_file(REQUIRED);
        }
        self.add(file, rights)
            .map_err(|cause| Error::rule(path, cause))
    }

    /// A link needs no grant, since the kernel judges its target by the target's own path.
    fn grant_entries(&mut self, path: &Path, except: &BTreeSet<&OsStr>) -> Result<(), Error> {
        let Some(folder) = open(path, OFlags::RDONLY | OFlags::DIRECTORY)? else {
            return Ok(());
        };
        let failure = |cause| Error::rule(path, cause);
        let mut names = Vec::new();
        for entry in Dir::read_from(&folder).map_err(failure)? {
            let entry = entry.map_err(failure)?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            let is_link = entry.file_type().is_symlink();
            if !(is_link || name == "." || name == ".." || except.contains(name)) {
                names.push(entry.file_name().to_owned());
            }
        }

        let next = AtomicUsize::new(0);
        let grant_remaining = |rules: &mut Self| {
            while let Some(name) = names.get(next.fetch_add(1, Ordering::Relaxed)) {
                rules.grant_entry(&folder, name);
            }
        };
        thread::scope(|scope| {
            if names.len() >= MANY_ENTRIES
                && let Ok(same_rules) = self.0.try_clone()
            {
                // If the thread does not start, this one does it all.
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, || grant_remaining(&mut Self(same_rules)));
            }
            grant_remaining(self);
        });
        Ok(())
    }

    /// An entry that has just gone, or a mount that has died, merely stays closed.
    fn grant_entry(&mut self, folder: &OwnedFd, name: &CStr) {
        let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        if let Ok(file) = openat(folder, name, flags, Mode::empty()) {
            let _ = self.add(file, READ);
        }
    }

    fn add(&mut self, file: OwnedFd, rights: BitFlags<AccessFs>) -> io::Result<()> {
        let added = (&mut self.0).add_rule(PathBeneath::new(file, rights));
        added.map(drop).map_err(io::Error::other)
    }
}

/// `None` if there is nothing that the child could reach. A plan's paths are free of links, so
/// one that is there now was made since, and is not followed.
fn open(path: &Path, flags: OFlags) -> Result<Option<OwnedFd>, Error> {
    let flags = flags | OFlags::CLOEXEC;
    match openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS) {
        Ok(file) => Ok(Some(file)),
        Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS | Errno::LOOP) => Ok(None),
        Err(cause) => Err(Error::rule(path, cause)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_hidden_unless_the_plan_names_it() {
        let mut plan = Plan::default();
        plan.writable.insert("/dev/kvm".into());
        let plan = without_devices(&plan);
        let access = ["/dev/vda", "/dev/shm/a", "/dev/kvm"].map(|it| plan.access(Path::new(it)));
        assert_eq!(access, [Access::Hidden, Access::Read, Access::Write]);
    }
}
