//! Whatever a session's name, model and extra options are, building it writes nothing. It is refused
//! if one of them holds the key, and the refusal has a known code and does not repeat the key.
#![no_main]

mod planted;

use junie_codes::{Code, Kind};
use junie_env::{Platform, Vars};
use junie_session::Session;
use planted::{KEY, planted};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = planted(data);
    let mut lines = text.split('\n');
    let Some(Ok(name)) = lines.next().map(str::parse) else {
        return;
    };
    let home = tempfile::tempdir().unwrap();
    let state = home.path().join("state");
    let vars = [
        ("HOME", home.path().to_str().unwrap()),
        ("JUNIE_API_KEY", KEY),
    ];
    let built = Session::builder(home.path())
        .env(Vars::new(Platform::Linux, vars))
        .state_dir(&state)
        .name(name)
        .model(lines.next().unwrap_or_default())
        .extra_options(lines)
        .build();

    assert_eq!(home.path().read_dir().unwrap().count(), 0);
    match built {
        Ok(session) => assert!(!text.contains(KEY) && session.dir().root().starts_with(&state)),
        Err(error) => {
            assert!(Code::find(error.code()).is_some_and(|code| code.can_be(Kind::Refusal)));
            assert!(!format!("{error}{error:?}").contains(KEY));
        }
    }
});
