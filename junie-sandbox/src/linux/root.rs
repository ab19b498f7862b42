//! Decides whether root keeps the one capability that lets it work on another user's files.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{Access as Mode, AtFlags, CWD, accessat};
use rustix::process::geteuid;
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};

use crate::{Access, Plan};

/// Root in a container often works in a checkout that another user owns. Without
/// `CAP_DAC_OVERRIDE`, its child would start and then fail at every step.
pub(super) fn needs_dac_override(plan: &Plan) -> bool {
    let has_it = |sets: &CapabilitySets| sets.effective.contains(CapabilitySet::DAC_OVERRIDE);
    let held = capabilities(None).ok().filter(has_it);
    let Some(held) = held.filter(|_| geteuid().is_root()) else {
        return false;
    };
    let is_foreign = |path: &Path| path.metadata().is_ok_and(|found| found.uid() != 0);
    plan.writable().any(is_foreign) || loses_access(plan, held)
}

/// Capabilities belong to a thread, and it may take up again those that it sets aside. So the kernel
/// itself can be asked.
fn loses_access(plan: &Plan, held: CapabilitySets) -> bool {
    let set_aside = CapabilitySets {
        effective: CapabilitySet::empty(),
        ..held
    };
    let loses = set_capabilities(None, set_aside).is_ok() && plan.rules().any(is_out_of_reach);
    let _ = set_capabilities(None, held);
    loses
}

fn is_out_of_reach((path, access): (&Path, Access)) -> bool {
    let mode = match access {
        Access::Hidden => return false,
        Access::Read => Mode::READ_OK,
        Access::Write => Mode::WRITE_OK,
    };
    accessat(CWD, path, mode, AtFlags::EACCESS) == Err(rustix::io::Errno::ACCESS)
}
