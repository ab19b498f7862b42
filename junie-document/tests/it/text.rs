use junie_document::{decoded, read_text};
use proptest::prelude::*;

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn text_is_the_same_however_it_was_saved(text in "[a-zé😀\r\n]{0,20}") {
        let marked = format!("\u{feff}{text}");
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [text.as_bytes(), marked.as_bytes(), &utf16] {
            prop_assert_eq!(&read_text(decoded(saved), text.len()).unwrap(), &text);
        }
    }
}

#[test]
fn an_endless_source_and_other_encodings_are_refused() {
    let endless = read_text(std::io::repeat(b'a'), 1 << 20).unwrap_err();
    assert_eq!(endless.code(), "junie_input_too_large");
    let latin_1 = read_text(decoded(&b"caf\xe9"[..]), 10).unwrap_err();
    assert_eq!(latin_1.code(), "junie_input_not_text");
}
