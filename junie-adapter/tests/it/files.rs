//! Files as people save them give the same turn as clean ones.

use junie_fixtures::{EDIT_STREAM, Script};

use crate::world::{World, finish};

fn ways_to_save(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{crlf}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    vec![
        text.into(),
        format!("\u{feff}{text}").into(),
        crlf.clone().into(),
        format!("\u{feff}{crlf}").into(),
        utf16,
    ]
}

#[test]
fn configs_servers_and_prompts() {
    let world = World::new(Script::new());
    let config = "# Настройки\ncli:\n  version: 2651.4 # a number\n\neffort: high\nconfigContent: {note: 日本語}\n";
    let servers = "{\n\t\"mcpServers\": {\n\t\t\"文档\": {\"command\": \"docs\", \"args\": [\"yes\"]}\n\t}\n}\n";
    let prose = "Первая строка\n\tsecond line\n";
    for way in 0..5 {
        world.write("config", &ways_to_save(config)[way]);
        world.write("mcp", &ways_to_save(servers)[way]);
        world.write("rules", &ways_to_save(prose)[way]);
        let args = [
            "run",
            "-",
            "--config=config",
            "--mcp-config=mcp",
            "--system-prompt-file=rules",
            "--sandbox=off",
        ];
        finish(&mut world.command(&args), &ways_to_save(prose)[way]).ok();

        let run = world.fake.runs().pop().unwrap();
        assert_eq!(run.flag("--effort"), Some("high"));
        assert_eq!(run.config.unwrap()["note"], "日本語");
        assert_eq!(run.mcp.unwrap()["mcpServers"]["文档"]["args"][0], "yes");
        assert_eq!(
            (
                run.guidelines.unwrap().trim_end(),
                run.task.unwrap().as_str()
            ),
            (prose.trim_end(), prose)
        );
    }
}

#[test]
fn transcripts() {
    let world = World::new(Script::new());
    let replay = |bytes: &[u8]| {
        finish(&mut world.command(&["replay", "-", "--json"]), bytes)
            .ok()
            .stdout
    };
    let clean = replay(EDIT_STREAM.as_bytes());
    let others = [
        EDIT_STREAM.replace('\n', "\n\n").into_bytes(),
        EDIT_STREAM.trim_end().into(),
    ];
    for saved in ways_to_save(EDIT_STREAM).iter().chain(&others) {
        assert_eq!(replay(saved), clean);
    }
}

#[test]
fn a_key_in_a_log_is_found_however_it_was_saved() {
    let world = World::new(Script::new());
    for saved in ways_to_save(&format!("key={}\n", crate::world::KEY)) {
        let ran = finish(&mut world.command(&["scrub", "--format=text"]), &saved).ok();
        assert_eq!(
            ran.stdout.trim_start_matches('\u{feff}').trim_end(),
            "key=[REDACTED]"
        );
    }
}
