//! The laws of the table.

use junie_codes::{ALL, Code};
use proptest::prelude::*;
use proptest::sample::select;

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn a_code_is_found_however_it_is_typed(code in select(ALL), space in "[ \t]{0,2}") {
        let typed = format!("{space}{}{space}", code.name.to_uppercase());
        prop_assert_eq!(Code::find(&typed), Some(code));
    }
}

#[test]
fn each_code_has_one_row_and_a_sentence() {
    for code in ALL {
        assert_eq!(Code::find(code.name), Some(*code));
        assert!(code.name.starts_with("junie_"), "{}", code.name);
        assert!(code.meaning.ends_with('.'), "{}", code.name);
    }
}
