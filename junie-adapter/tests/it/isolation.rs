//! What a session shares with the user's own Junie and with One Works' stock adapter.

use std::fs;

use junie_fixtures::{Place, Script, files_containing};

use crate::world::{KEY, World, finish};

#[test]
fn the_users_own_junie_folder_is_neither_read_nor_written() {
    let world = World::new(
        Script::new()
            .agent()
            .echo_env("JUNIE_API_KEY", Place::HomeFile),
    );
    fs::create_dir(world.path("home/.junie")).unwrap();
    fs::write(world.path("home/.junie/credentials"), "FAKE-stored-login").unwrap();
    let mut command = world.command(&["run", "go"]);
    finish(command.env("JUNIE_HOME", world.path("home/.junie")), b"").ok();

    let names = |folder: &str| -> Vec<_> {
        fs::read_dir(world.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .collect()
    };
    assert_eq!(names("home/.junie"), ["credentials"]);
    assert!(
        names("home")
            .iter()
            .all(|name| name == ".junie" || name == ".oneworks")
    );
    assert!(files_containing(world.path("my state"), "FAKE-stored-login").is_empty());
    let links = walkdir::WalkDir::new(world.path("my state")).into_iter();
    let targets = links.filter_map(|entry| fs::read_link(entry.unwrap().path()).ok());
    for target in targets {
        assert!(target.starts_with(world.path("my state")), "{target:?}");
    }
}

#[test]
fn every_setting_of_a_one_works_config_reaches_its_flag() {
    let world = World::new(Script::new());
    let cli = "cli: {source: managed, version: 2651.4.0, prepareOnInstall: true}";
    let others = "agentMode: chat, disableAutoUpdate: false, shareAnonymousStatistics: true";
    world.write(
        "config",
        format!("adapters: {{junie: {{{cli}, {others}}}}}"),
    );
    assert!(
        world
            .turn(&["go", "--config=config"])
            .ok()
            .codes(false)
            .is_empty()
    );
    world.turn(&["go", "--reset-settings"]).ok();

    let runs = world.fake.runs();
    let settings = runs.iter().map(|run| {
        (
            run.flag("--agent-mode"),
            run.has_flag("--skip-update-check"),
            run.flag("--share-anonymous-statistics"),
        )
    });
    assert_eq!(
        settings.collect::<Vec<_>>(),
        [
            (Some("chat"), false, Some("true")),
            (None, true, Some("false"))
        ]
    );
}

#[test]
fn a_session_that_the_stock_adapter_began_resumes_and_loses_its_key() {
    let world = World::new(Script::new());
    let root = world.path("my state/caches/adapter-junie/sessions/s");
    let mut stock = world.program(world.fake.path());
    stock
        .env("JUNIE_HOME", root.join("data"))
        .env("HOME", root.join("home"));
    finish(stock.arg("--task=Remember the word heron"), b"").ok();
    let id = world.fake.runs()[0].session_id.clone().unwrap();
    let entry = format!("{{\n  \"junieSessionId\": \"{id}\",\n  \"title\": \"OneWorks:s\"\n}}");
    fs::create_dir_all(world.id_file().parent().unwrap()).unwrap();
    fs::write(world.id_file(), &entry).unwrap();
    assert!(!files_containing(&root, KEY).is_empty());

    assert!(
        world
            .run(&["run", "--resume", "What word?"])
            .ok()
            .stdout
            .contains("heron")
    );
    assert_eq!(fs::read_to_string(world.id_file()).unwrap(), entry);
    assert!(files_containing(&root, KEY).is_empty());
}
