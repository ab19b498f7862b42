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
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope, make_bitflags,
};
use rustix::fs::{CWD, Dir, FileType, Mode, OFlags, ResolveFlags, fstat, openat, openat2, statfs};
use rustix::io::Errno;

use super::{grants, root};
use crate::{Access, Backend, Error, Plan};

const TOO_OLD: &str = "this kernel has no Landlock of ABI 2 or later; use Linux 5.19 or newer \
    with `landlock` in its `lsm=` list, and in a container allow the `landlock_*` system calls";
/// `V9FS_MAGIC`. Landlock ties a rule to an inode, and 9P makes new inodes for the same files.
const NINE_P: u64 = 0x0102_1997;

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
        Rules::best()?;
        let is_9p = |path: &&Path| statfs(*path).is_ok_and(|found| found.f_type as u64 == NINE_P);
        match plan.writable().find(is_9p) {
            Some(path) => Err(Error::FileSystem { path: path.into() }),
            None => Ok(()),
        }
    }

    fn confine(&self, plan: &Plan) -> Result<Confinement, Error> {
        Rules::best()?.confine(plan)
    }
}

struct Rules {
    ruleset: RulesetCreated,
    /// The rights that the ruleset governs. What later ABIs add, `ioctl` and sockets, stays open.
    handled: BitFlags<AccessFs>,
}

impl Rules {
    /// ABI 2 brought moves between folders, without which little works. ABI 3 brought truncation.
    fn best() -> Result<Self, Error> {
        // The filter that stands in for ABI 3 knows the system calls of these two.
        let has_filter = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
        match Self::new(ABI::V3) {
            Err(_) if has_filter => Self::new(ABI::V2),
            result => result,
        }
    }

    fn new(abi: ABI) -> Result<Self, Error> {
        let handled = AccessFs::from_all(abi);
        let ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(handled)
            // From ABI 6 on, the child cannot signal processes outside the sandbox.
            .and_then(|ruleset| {
                let ruleset = ruleset.set_compatibility(CompatLevel::BestEffort);
                ruleset.scope(Scope::Signal)
            })
            .and_then(|ruleset| {
                let ruleset = ruleset.set_compatibility(CompatLevel::HardRequirement);
                ruleset.create()
            })
            .map_err(|cause| Error::Unsupported {
                reason: TOO_OLD.to_owned(),
                source: Some(cause.into()),
            })?;
        Ok(Self { ruleset, handled })
    }

    fn confine(mut self, plan: &Plan) -> Result<Confinement, Error> {
        // Tools list the folders above a project. That right cannot stop at a hidden folder.
        self.grant(Path::new("/"), AccessFs::ReadDir.into())?;
        for (path, except) in grants::readable(&without_devices(plan)) {
            let path = Path::new(path);
            if except.is_empty() || !path.is_dir() {
                self.grant(path, READ)?;
            } else {
                self.grant_entries(path, &except)?;
            }
        }
        for device in DEVICES.map(|name| Path::new("/dev").join(name)) {
            self.grant(&device, WRITE_FILE)?;
        }
        let write = self.handled & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        for path in plan.writable() {
            self.grant(path, write)?;
        }
        Ok(Confinement::landlock(junie_process::Landlock {
            ruleset: Option::from(self.ruleset).ok_or_else(|| Error::unsupported(TOO_OLD))?,
            keeps_dac_override: root::needs_dac_override(plan),
            blocks_truncation: !self.handled.contains(AccessFs::Truncate),
        }))
    }

    fn grant(&mut self, path: &Path, mut rights: BitFlags<AccessFs>) -> Result<(), Error> {
        let Some(file) = open(path, OFlags::PATH)? else {
            return Ok(());
        };
        let status = fstat(&file).map_err(|cause| Error::rule(path, cause))?;
        if !FileType::from_raw_mode(status.st_mode).is_dir() {
            rights &= AccessFs::from_file(ABI::V3);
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
                && let Ok(ruleset) = self.ruleset.try_clone()
            {
                let mut same_rules = Self { ruleset, ..*self };
                // If the thread does not start, this one does it all.
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || grant_remaining(&mut same_rules));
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
        let added = (&mut self.ruleset).add_rule(PathBeneath::new(file, rights & self.handled));
        added.map(drop).map_err(io::Error::other)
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

    #[tokio::test]
    async fn with_abi_2_a_closed_file_cannot_be_truncated_and_an_open_one_can() {
        let Ok(rules) = Rules::new(ABI::V2) else {
            return junie_fixtures::skip_sandbox_test();
        };
        let scratch = tempfile::tempdir().unwrap();
        let [open, closed] = ["open", "closed"].map(|name| scratch.path().join(name));
        for file in [&open, &closed] {
            std::fs::write(file, "text").unwrap();
        }
        let plan = crate::Profile::new().write([&open]).plan().unwrap();
        let attempts = r#"use Fcntl;
            truncate "closed", 0;
            sysopen F, "closed", $_ | O_TRUNC for 0 .. 3;
            open F, "<", "closed" or die; open F, ">", "open" or die; print F "abc"; truncate F, 1 or die"#;
        let perl = junie_process::Command::new("/usr/bin/perl")
            .args(["-e", attempts])
            .current_dir(scratch.path())
            .confined(rules.confine(&plan).unwrap());
        assert!(perl.output().await.unwrap().exit.success());
        let content = [open, closed].map(|file| std::fs::read_to_string(file).unwrap());
        assert_eq!(content, ["a", "text"]);
    }
}
