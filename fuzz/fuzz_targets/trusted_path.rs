//! Whatever `PATH` holds, what is left of it is absolute and outside the writable folder.
#![no_main]

use junie_trust::{Route, Writable};

libfuzzer_sys::fuzz_target!(|path: &str| {
    let kept = Writable::new(["/app"]).environment([("PATH", path)]);
    for folder in std::env::split_paths(&kept[0].1) {
        let is_writable = Route::of(&folder).is_ok_and(|route| route.real.starts_with("/app"));
        assert!(folder.is_absolute() && !is_writable);
    }
});
