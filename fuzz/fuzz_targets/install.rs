//! A version survives printing, and no accepted entry or link leaves its folder.
#![no_main]

use std::path::Component;

use junie_install::unstable::{entry_path, link_stays_inside};
use junie_protocol::CliVersion;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    if let Some(version) = CliVersion::find_in(&text) {
        let printed = version.to_string();
        assert_eq!(
            CliVersion::find_in(&format!("Junie version: {printed}")),
            Some(version)
        );
        assert_eq!(
            version.is_verified(),
            printed.starts_with("26.8.") && printed.ends_with("(2651.4)")
        );
    }

    let (name, target) = text.split_once('\n').unwrap_or((&text, ""));
    let Some(path) = entry_path(name) else {
        return;
    };
    assert!(
        path.components()
            .all(|part| matches!(part, Component::Normal(_)))
    );
    if link_stays_inside(&path, target) {
        assert!(!target.starts_with('/'));
        let parent_depth = path.components().count() - 1;
        let depth =
            target
                .split(['/', '\\'])
                .try_fold(parent_depth, |depth, segment| match segment {
                    ".." => depth.checked_sub(1),
                    "" | "." => Some(depth),
                    _ => Some(depth + 1),
                });
        assert!(depth.is_some());
    }
});
