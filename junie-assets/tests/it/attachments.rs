use std::fs;

use junie_assets::{Attachment, Staging};
use proptest::prelude::*;

use crate::KEY;
use crate::staging::{session, stage};

fn with(attachment: &Attachment) -> Staging {
    Staging {
        attachments: vec![attachment.clone()],
        ..Staging::default()
    }
}

#[test]
fn an_attachment_has_no_key_and_stays_readable_in_later_turns() {
    let (_scratch, dir) = session();
    let notes = Attachment::new("notes.txt", format!("a {KEY}").into_bytes()).unwrap();
    let first = stage(&dir, &with(&notes));
    let path = notes.path(&dir);
    assert_eq!(fs::read_to_string(&path).unwrap(), "a [REDACTED]");
    drop(first);

    let later = stage(&dir, &Staging::default());
    assert!(path.is_file() && later.sources.iter().any(|open| path.starts_with(open)));
}

#[test]
fn an_attachment_past_the_limit_is_refused_by_name() {
    assert!(Attachment::new("a.png", vec![0; Attachment::MAX_BYTES]).is_ok());
    let error = Attachment::new("a.png", vec![0; Attachment::MAX_BYTES + 1]).unwrap_err();
    assert_eq!(error.code(), "junie_attachment_too_large");
    assert!(error.to_string().contains("`a.png` is over 20 MiB"));
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn any_name_gives_a_file_of_its_own_inside_the_session(name in r"[./\\]{0,6}\PC{0,150}\.{0,2}") {
        let (_scratch, dir) = session();
        let path = |content: &[u8]| Attachment::new(&name, content.into()).unwrap().path(&dir);
        let inside = path(b"a").strip_prefix(dir.root()).unwrap().to_owned();
        prop_assert_eq!(inside.components().count(), 3);
        prop_assert!(inside.file_name().unwrap().len() <= 100);
        prop_assert_ne!(path(b"a"), path(b"b"));
    }
}
