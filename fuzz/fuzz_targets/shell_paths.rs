//! Every path that the shell reader reports is normalized. The lines are only read.
#![no_main]

use junie_shell::{Dialect, Shell};

libfuzzer_sys::fuzz_target!(|line: &str| {
    let shell = Shell::new("/home/pat/shop", "/home/pat");
    for dialect in [Dialect::Bash, Dialect::PowerShell] {
        let actions = shell.read(line, dialect);
        for file in actions.iter().flat_map(|action| &action.files) {
            assert!(!file.location.names().any(|name| matches!(name, "." | "..")));
        }
    }
});
