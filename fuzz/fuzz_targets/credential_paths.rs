//! Whatever a variable holds, no place of credentials is relative or covers the whole home.
#![no_main]

use std::path::Path;

libfuzzer_sys::fuzz_target!(|value: &str| {
    let home = Path::new("/home/pat");
    for path in junie_credentials::credential_paths(home, |_| Some(value)) {
        assert!(path.is_absolute() && !home.starts_with(&path));
    }
});
