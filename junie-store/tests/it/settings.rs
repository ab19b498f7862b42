use std::fs;

use junie_store::{SessionSettings, StoredSession};
use proptest::prelude::*;

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..junie_fixtures::seeded() })]

    #[test]
    fn a_watched_file_passes_exactly_while_it_is_unchanged(before in "[ab]{0,2}", after in "[ab]{0,2}") {
        let scratch = tempfile::tempdir().unwrap();
        let session = StoredSession::new(&scratch, "s".parse().unwrap());
        let file = scratch.path().join("config");
        fs::write(&file, &before).unwrap();
        let mut settings = SessionSettings::default();
        settings.name_files("config", vec![file.clone()]);
        settings.watch("config", [file.clone()]);
        session.write_settings(&settings).unwrap();

        fs::write(&file, &after).unwrap();
        let mut stored = session.settings().unwrap();
        prop_assert_eq!(&stored, &settings);
        // Watching it again must not accept the change.
        stored.watch("config", [file.clone()]);
        prop_assert_eq!(stored.files_of("config").is_ok(), before == after);
        stored.name_files("config", vec![file]);
        prop_assert!(stored.files_of("config").is_ok());
    }
}
