use std::fs;
use std::path::Path;

use junie_assets::{Assets, Link, McpServers, ProjectAssets, Staging};
use serde_json::json;

use crate::staging::{codes, json_in, session, stage};

fn write(folder: &Path, file: &str, content: impl AsRef<[u8]>) {
    let file = folder.join(file);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_folder_of_skills_stages_each_and_one_without_any_warns() {
    let (scratch, dir) = session();
    let at = scratch.path();
    for file in [
        "all/a/SKILL.md",
        "all/a/inner/SKILL.md",
        "all/group/b/SKILL.md",
        "all/.git/c/SKILL.md",
        "all/README.md",
        "none/notes.md",
    ] {
        write(at, file, "");
    }
    let mut staging = Staging::default();
    staging.assets.skills = ["all", "none"]
        .map(|name| Link::new(name, at.join(name)))
        .into();

    let staged = stage(&dir, &staging);
    assert_eq!(names(&staged.skills), ["a", "b"]);
    assert_eq!(staged.sources, [at.join("all/a"), at.join("all/group/b")]);
    assert_eq!(codes(&staged), ["junie_asset_skipped"]);
}

#[test]
fn a_projects_own_assets_are_listed_and_staged_under_the_given_ones() {
    let (scratch, dir) = session();
    let project = scratch.path().join("project");
    assert!(ProjectAssets::find(&project).is_empty());
    let own = project.join(".junie");
    write(&own, "skills/review/SKILL.md", "");
    write(&own, "agents/helper.md", "");
    write(&own, "agents/notes.txt", "");
    write(&own, "models/local.json", "\u{feff}{\"baseUrl\": \"u\"}");
    let servers =
        "\u{feff}{\"mcpServers\": {\"a\": {\"command\": \"own\"}, \"b\": {\"command\": \"own\"}}}";
    let utf16: Vec<u8> = servers.encode_utf16().flat_map(u16::to_le_bytes).collect();
    write(&own, "mcp/mcp.json", utf16);
    assert_eq!(
        ProjectAssets::find(&project).to_string(),
        "1 skill, 1 agent, MCP servers, 1 model profile"
    );

    let mut staging = Staging::default();
    staging.assets.mcp_servers = McpServers::new(&json!({"a": {"command": "given"}})).unwrap();
    staging.assets.add_project(&project).unwrap();
    let staged = stage(&dir, &staging);
    assert_eq!(
        [
            &staged.skills,
            &staged.agents,
            staged.models.as_ref().unwrap()
        ]
        .map(|f| names(f)),
        [["review"], ["helper.md"], ["local.json"]]
    );
    assert_eq!(
        json_in(&staged.mcp.join("mcp.json"))["mcpServers"],
        json!({"a": {"command": "given"}, "b": {"command": "own"}})
    );

    write(&own, "models/broken.json", "{");
    let error = Assets::default().add_project(&project).unwrap_err();
    assert_eq!(error.code(), "junie_model_profile_invalid");
    assert!(error.to_string().contains("broken.json"));
}

#[test]
fn further_instructions_follow_the_system_prompt() {
    let (_scratch, dir) = session();
    let mut staging = Staging::default();
    staging.assets.system_prompt = "One.\n".to_owned();
    staging.instructions = ["Two.", " ", "Three."].map(str::to_owned).into();
    let file = stage(&dir, &staging).guidelines.clone().unwrap();
    assert_eq!(
        fs::read_to_string(file).unwrap(),
        "One.\n\nTwo.\n\nThree.\n"
    );
}

// On Windows a link takes a privilege.
#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_projects_link_to_something_outside_is_left_out() {
        let (scratch, _) = session();
        let project = scratch.path().join("project");
        write(scratch.path(), "private/mcp.json", "a: {command: x}");
        write(&project, "common/review/SKILL.md", "");
        fs::create_dir(project.join(".junie")).unwrap();
        symlink("../common", project.join(".junie/skills")).unwrap();
        symlink("../../private", project.join(".junie/mcp")).unwrap();

        let found = ProjectAssets::find(&project);
        assert_eq!(
            (found.to_string().as_str(), found.warnings.len()),
            ("1 skill", 1)
        );
    }

    #[test]
    fn staging_writes_through_no_planted_link() {
        let places = "home data cache tmp config config/oneworks.json instructions \
            instructions/oneworks.md assets assets/mcp assets/skills assets/models last-turn.json unclean";
        for place in places.split_whitespace().map(Some).chain([None]) {
            let (scratch, dir) = session();
            let staging = Staging {
                plan: true,
                ..Staging::default()
            };
            drop(stage(&dir, &staging));
            let outside = scratch.path().join("outside");
            write(&outside, "mcp/mine", "");
            let planted = place.map_or(dir.root(), |place| dir.root().join(place));
            let _ = fs::remove_dir_all(&planted).or_else(|_| fs::remove_file(&planted));
            symlink(&outside, &planted).unwrap();

            let staged = stage(&dir, &staging);
            assert!(!planted.is_symlink(), "{place:?}");
            drop(staged);
            assert_eq!(names(&outside), ["mcp"], "{place:?}");
            assert_eq!(names(&outside.join("mcp")), ["mine"], "{place:?}");
        }
    }

    #[test]
    fn a_session_that_its_user_has_moved_stays_whole() {
        let (scratch, dir) = session();
        drop(stage(&dir, &Staging::default()));
        write(&dir.data(), "history", "");
        let elsewhere = scratch.path().join("elsewhere");
        fs::rename(dir.root(), &elsewhere).unwrap();
        symlink(&elsewhere, dir.root()).unwrap();

        assert_eq!(codes(&stage(&dir, &Staging::default())), [""; 0]);
        assert!(dir.data().join("history").exists());
    }
}
