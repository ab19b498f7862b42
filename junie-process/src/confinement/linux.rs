//! The system calls that confine a child between `fork` and `exec`.
#![allow(unsafe_code, reason = "std has no safe way to act after a fork")]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::Arc;

use libc::{c_long, c_uint, c_ulong, syscall};
use tokio::process::Command;

use super::{Landlock, truncation};

/// `_LINUX_CAPABILITY_VERSION_3`, whose sets are two words wide.
const CAPABILITY_VERSION: u32 = 0x2008_0522;
const CAP_DAC_OVERRIDE: u32 = 1;
/// Variadic arguments need their full width.
const NONE: c_ulong = 0;
const ON: c_ulong = 1;

pub(super) fn enter_before_exec(command: &mut Command, landlock: Arc<Landlock>) {
    let filter = landlock.blocks_truncation.then(truncation::filter);
    let kept = u32::from(landlock.keeps_dac_override) << CAP_DAC_OVERRIDE;
    let enter = move || {
        forbid_new_privileges()?;
        drop_capabilities(kept)?;
        close_others_on_exec()?;
        if let Some(filter) = &filter {
            install(filter.as_deref().ok_or(io::ErrorKind::Unsupported)?)?;
        }
        restrict(&landlock.ruleset)
    };
    // SAFETY: the closure only makes system calls and reads `errno`. It takes no lock and
    // allocates nothing, so it is async-signal-safe.
    unsafe { command.pre_exec(enter) };
}

/// Landlock requires it, and it keeps `exec` from handing root its capabilities back.
fn forbid_new_privileges() -> io::Result<()> {
    // SAFETY: this `prctl` takes integers and touches no memory.
    checked(unsafe { libc::prctl(libc::PR_SET_NO_NEW_PRIVS, ON, NONE, NONE, NONE) }.into())
}

/// With them, root reads other processes' memory and environment past Landlock. `kept` has a
/// bit for each one that stays.
fn drop_capabilities(kept: u32) -> io::Result<()> {
    // The bounding set is a second line of defence, which only a privileged process may empty.
    // The calls fail at once for any other, and else after the last capability.
    let is_kept = |capability: &c_ulong| *capability < 32 && (kept >> capability) & 1 == 1;
    for capability in (NONE..64).filter(|capability| !is_kept(capability)) {
        // SAFETY: this `prctl` takes integers and touches no memory.
        if unsafe { libc::prctl(libc::PR_CAPBSET_DROP, capability, NONE, NONE, NONE) } != 0 {
            break;
        }
    }
    let this_thread = 0;
    let mut header = [CAPABILITY_VERSION, this_thread];
    // Effective, permitted and inheritable, twice. The ambient set empties with them.
    let sets = [kept, kept, 0, 0, 0, 0];
    // SAFETY: both arrays have the layout of the kernel's structures, and outlive the call.
    checked(unsafe { syscall(libc::SYS_capset, header.as_mut_ptr(), sets.as_ptr()) })
}

/// Landlock judges a file when it is opened, so one that this process inherited is a way out.
fn close_others_on_exec() -> io::Result<()> {
    let [first, last, flags] = [3, c_uint::MAX, libc::CLOSE_RANGE_CLOEXEC].map(c_ulong::from);
    // SAFETY: the call takes integers, and with this flag it closes nothing before `exec`.
    checked(unsafe { syscall(libc::SYS_close_range, first, last, flags) })
}

fn install(filter: &[libc::sock_filter]) -> io::Result<()> {
    let program = libc::sock_fprog {
        len: u16::try_from(filter.len()).map_err(|_| io::ErrorKind::InvalidInput)?,
        filter: filter.as_ptr().cast_mut(),
    };
    let mode = c_ulong::from(libc::SECCOMP_MODE_FILTER);
    // SAFETY: the kernel only reads `program` and the filter, which both outlive the call.
    checked(unsafe { libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const program) }.into())
}

fn restrict(ruleset: &OwnedFd) -> io::Result<()> {
    let ruleset = c_long::from(ruleset.as_raw_fd());
    // SAFETY: the call takes an open descriptor and flags, and touches no memory.
    checked(unsafe { syscall(libc::SYS_landlock_restrict_self, ruleset, NONE) })
}

fn checked(status: c_long) -> io::Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
