use std::fs;

use junie_store::StoredSession;

#[test]
fn a_second_lock_is_refused_until_the_first_is_dropped() {
    let scratch = tempfile::tempdir().unwrap();
    let dir = StoredSession::new(&scratch, "s".parse().unwrap());
    let lock = dir.lock().unwrap();
    assert_eq!(dir.lock().unwrap_err().code(), "junie_session_busy");
    drop(lock);
    dir.lock().unwrap();
}

#[test]
fn a_corrupt_id_file_is_an_error_that_names_it() {
    let scratch = tempfile::tempdir().unwrap();
    let dir = StoredSession::new(&scratch, "s".parse().unwrap());
    assert_eq!(dir.read_id().unwrap(), None);
    fs::create_dir_all(dir.id_file().parent().unwrap()).unwrap();

    fs::write(
        dir.id_file(),
        "\u{feff}{\r\n  \"junieSessionId\": \"session-1\"\r\n}",
    )
    .unwrap();
    assert_eq!(dir.read_id().unwrap().unwrap().as_str(), "session-1");
    for content in [
        "",
        "{",
        "[]",
        r#"{"junieSessionId": 1}"#,
        r#"{"junieSessionId": " "}"#,
    ] {
        fs::write(dir.id_file(), content).unwrap();
        assert!(
            dir.read_id()
                .unwrap_err()
                .to_string()
                .contains("adapter.junie.session.json"),
            "{content}"
        );
    }
}
