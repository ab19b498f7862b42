//! macOS: a Seatbelt profile for `sandbox-exec`. It is pinned by snapshots and has never been run.

use std::ffi::OsString;
use std::path::Path;

use junie_process::Confinement;

use crate::{Access, Backend, Error, Plan};

/// By its full path, so that `PATH` cannot put another program in its place.
const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";

/// In Seatbelt, the last rule that matches decides.
const PREAMBLE: &str = r#"(version 1)
(allow default)
(deny file-write* file-link)
(deny process-info*)
(allow process-info* (target same-sandbox))
(deny signal)
(allow signal (target same-sandbox))
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(deny file-read-data (regex #"^/dev/r?disk"))
(allow file-write-data
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper")
  (literal "/dev/tty") (literal "/dev/ptmx") (regex #"^/dev/ttys[0-9]+$") (subpath "/dev/fd"))
"#;

/// The backend for macOS. **It has never been run**: only the text that it generates is tested.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seatbelt;

impl Seatbelt {
    /// The arguments of `sandbox-exec` that come before the command. Paths are parameters and
    /// never part of the profile's text, so no character in one can change a rule.
    pub fn arguments(plan: &Plan) -> Vec<OsString> {
        let mut profile = PREAMBLE.to_owned();
        let mut parameters = Vec::new();
        for (index, (path, access)) in plan.rules().enumerate() {
            // Metadata stays readable, or no path through a hidden folder could be resolved.
            let rule = match access {
                Access::Hidden => "deny file-read-data file-read-xattr",
                Access::Read => "allow file-read-data file-read-xattr",
                Access::Write => "allow file-read-data file-read-xattr file-write* file-link",
            };
            profile.push_str(&format!("({rule} (subpath (param \"PATH_{index}\")))\n"));
            let mut parameter = OsString::from(format!("-DPATH_{index}="));
            parameter.push(path);
            parameters.push(parameter);
        }
        profile.push_str(&plan.seatbelt_rules);
        [
            vec!["-p".into(), profile.into()],
            parameters,
            vec!["--".into()],
        ]
        .concat()
    }
}

impl Backend for Seatbelt {
    fn check(&self, _: &Plan) -> Result<(), Error> {
        if Path::new(SANDBOX_EXEC).is_file() {
            return Ok(());
        }
        Err(Error::unsupported(
            "/usr/bin/sandbox-exec is missing; run the program in a Linux virtual machine",
        ))
    }

    fn confine(&self, plan: &Plan) -> Result<Confinement, Error> {
        self.check(plan)?;
        Ok(Confinement::wrapper(SANDBOX_EXEC, Self::arguments(plan)))
    }
}
