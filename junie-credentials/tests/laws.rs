//! What holds for any home and any variables.

use std::path::PathBuf;

use junie_credentials::{credential_paths, usual_places};
use proptest::prelude::*;

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn a_variable_adds_places_and_never_covers_the_home(home in "(/[ab]){1,3}", value in "(/?[ab]){0,3}") {
        let home = std::path::absolute(home).unwrap();
        let paths = credential_paths(&home, |_| Some(&value));
        prop_assert!(paths.iter().all(|path| path.is_absolute() && !home.starts_with(path)));
        for names in usual_places() {
            prop_assert!(paths.contains(&home.join(names.collect::<PathBuf>())));
        }
    }
}
