//! Decides whether root keeps the one capability that lets it work on another user's files.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::thread;

use rustix::fs::{Access as Mode, AtFlags, CWD, accessat};
use rustix::process::geteuid;
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};

use crate::{Access, Plan};

/// Root in a container often works in a checkout that another user owns. Without
/// `CAP_DAC_OVERRIDE`, its child would start and then fail at every step.
pub(super) fn needs_dac_override(plan: &Plan) -> bool {
    let has_it = |sets: CapabilitySets| sets.effective.contains(CapabilitySet::DAC_OVERRIDE);
    if !geteuid().is_root() || !capabilities(None).is_ok_and(has_it) {
        return false;
    }
    let is_foreign = |path: &Path| path.metadata().is_ok_and(|found| found.uid() != 0);
    plan.writable().any(is_foreign) || loses_access(plan)
}

/// Capabilities belong to a thread, so the kernel itself can be asked.
fn loses_access(plan: &Plan) -> bool {
    let without_capabilities = || {
        let none = CapabilitySet::empty();
        let sets = CapabilitySets {
            effective: none,
            permitted: none,
            inheritable: none,
        };
        set_capabilities(None, sets).is_ok() && plan.rules().any(is_out_of_reach)
    };
    thread::scope(|scope| {
        let trial = thread::Builder::new().spawn_scoped(scope, without_capabilities);
        trial.is_ok_and(|trial| trial.join().unwrap_or(false))
    })
}

fn is_out_of_reach((path, access): (&Path, Access)) -> bool {
    let mode = match access {
        Access::Hidden => return false,
        Access::Read => Mode::READ_OK,
        Access::Write => Mode::WRITE_OK,
    };
    accessat(CWD, path, mode, AtFlags::EACCESS) == Err(rustix::io::Errno::ACCESS)
}
