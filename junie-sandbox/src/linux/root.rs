//! Finds what root reaches only through the capabilities that a confined child loses.

use std::path::Path;
use std::thread;

use rustix::fs::{Access as Mode, AtFlags, CWD, accessat};
use rustix::process::geteuid;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use crate::{Access, Error, Plan};

/// Root in a container often works in a folder that another user owns. Without this check, its
/// child would start and then fail at every step.
pub(super) fn check(plan: &Plan) -> Result<(), Error> {
    if !geteuid().is_root() {
        return Ok(());
    }
    let granted = plan.rules().filter(|(_, access)| *access != Access::Hidden);
    let usable: Vec<_> = granted.filter(is_usable).collect();
    if usable.is_empty() {
        return Ok(());
    }
    // Capabilities belong to a thread, so the kernel itself can be asked.
    let lost = thread::scope(|scope| {
        let trial = thread::Builder::new().spawn_scoped(scope, || {
            let none = CapabilitySet::empty();
            let sets = CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            };
            set_capabilities(None, sets).ok()?;
            usable.iter().find(|rule| !is_usable(rule))
        });
        trial.ok()?.join().ok()?
    });
    lost.map_or(Ok(()), |(path, _)| {
        let path = path.to_path_buf();
        Err(Error::NeedsCapabilities { path })
    })
}

/// A writable folder that is still to be made will be root's own, but must be within reach.
fn is_usable(&(path, access): &(&Path, Access)) -> bool {
    let mode = match access {
        Access::Write => Mode::WRITE_OK,
        _ => Mode::READ_OK,
    };
    accessat(CWD, path, mode, AtFlags::EACCESS) != Err(rustix::io::Errno::ACCESS)
}
