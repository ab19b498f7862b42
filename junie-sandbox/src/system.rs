//! Chooses the backend for the system that this was built for.

use junie_process::Confinement;

use crate::{Backend, Error, Plan, Seatbelt};

/// Landlock on Linux and Seatbelt on macOS. Anywhere else, a backend that refuses every plan.
pub fn system_backend() -> &'static dyn Backend {
    match std::env::consts::OS {
        #[cfg(target_os = "linux")]
        "linux" => &crate::linux::Landlock,
        "macos" => &Seatbelt,
        _ => &Missing,
    }
}

/// Whether this system can enforce a plan at all. It starts no process.
pub fn is_available() -> bool {
    system_backend().check(&Plan::default()).is_ok()
}

struct Missing;

const REASON: &str = "only Linux and macOS can confine a program; on Windows, run it in WSL 2";

impl Backend for Missing {
    fn check(&self, _: &Plan) -> Result<(), Error> {
        Err(Error::unsupported(REASON))
    }

    fn confine(&self, _: &Plan) -> Result<Confinement, Error> {
        Err(Error::unsupported(REASON))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_without_the_means_refuses_even_an_empty_plan() {
        let plan = Plan::default();
        for error in [Missing.check(&plan).err(), Missing.confine(&plan).err()] {
            assert_eq!(error.unwrap().code(), "junie_sandbox_unavailable");
        }
    }
}
