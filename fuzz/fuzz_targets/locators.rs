//! Only a local locator reaches the child, and any session name is one safe folder.
#![no_main]

use std::path::{Component, Path};

use junie_env::{Platform, SessionName, Vars};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    for platform in [Platform::Linux, Platform::MacOs, Platform::Windows] {
        let names = [
            "DBUS_SESSION_BUS_ADDRESS",
            "XDG_RUNTIME_DIR",
            "AWS_SECRET_ACCESS_KEY",
        ];
        let ambient = Vars::new(platform, names.map(|name| (name, &*text)));
        let child = ambient.isolated(Path::new("/home"), Path::new("/data"), []);
        let [bus, runtime_dir, unrelated] = names.map(|name| child.get(name));

        assert!(
            unrelated.is_none() && (platform == Platform::Linux || bus.or(runtime_dir).is_none())
        );
        assert!(
            bus.is_none_or(|bus| bus.starts_with("unix:") && !bus.contains([';', ' ', '\n', '\0']))
        );
        assert!(
            runtime_dir
                .is_none_or(|path| path.starts_with('/') && !path.contains(['\r', '\n', '\0']))
        );

        if let Ok(name) = text.parse::<SessionName>() {
            let segment = name.segment(platform);
            let parts: Vec<_> = Path::new(&segment).components().collect();
            assert!(matches!(parts[..], [Component::Normal(part)] if *part == *segment));
            assert!(segment.len() <= 128 && !segment.contains(['\\', ':', '\0', ' ']));
        }
    }
});
