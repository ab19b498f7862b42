use std::fs;
use std::sync::{Arc, Mutex};

use junie_fixtures::{Place, Script, files_containing, stream_cases};
use junie_session::env::{EnvSource, SessionDir, Vars};
use junie_session::install::Cli;
use junie_session::protocol::{CliVersion, ConfirmedId, Mode, NativeId};
use junie_session::{Continuation, Event, Outcome, Session, SessionStore, StoreError, async_trait};
use serde_json::json;

use crate::world::{KEY, World, codes, events_of, run, stored};

const SESSION: &str = "{\"type\":\"session\",\"sessionId\":\"native-1\"}\n";
const RESULT: &str = "{\"type\":\"result\",\"result\":\"Done é\",\"errorCode\":[]}\n";

fn store_id(session: &Session, id: &str) {
    let file = session.dir().id_file();
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, json!({"junieSessionId": id}).to_string()).unwrap();
}

#[tokio::test]
async fn a_second_session_value_resumes_by_the_exact_id() {
    let world = World::new(Script::new());
    run(&world.session(json!({})), "remember the word teal").await;
    let session = world.session(json!({}));
    let Outcome::Completed(done) = session.turn("what word?").await.unwrap().outcome().await else {
        unreachable!()
    };
    assert!(done.answer.contains("teal"));

    let runs = world.fake.runs();
    assert!(!runs[0].has_flag("--resume") && runs[1].has_flag("--resume"));
    assert_eq!(runs[1].flag("--session-id"), stored(&session).as_deref());
    assert_eq!(world.fake.probes().len(), 1);
}

#[tokio::test]
async fn each_stream_case_commits_or_leaves_the_cache() {
    for case in stream_cases() {
        let world = World::new(Script::from_case(&case));
        let session = world.session(json!({}));
        if let Some(id) = &case.resume {
            store_id(&session, id);
        }
        let events = run(&session, "go").await;
        let fatal = codes(&events, true);
        assert_eq!(fatal.len(), usize::from(!case.expect.ok), "{}", case.name);
        assert!(
            case.expect.code.is_none_or(|code| code == fatal[0]),
            "{}: {fatal:?}",
            case.name
        );
        assert!(
            case.expect
                .says
                .is_none_or(|text| format!("{events:?}").contains(&text)),
            "{}",
            case.name
        );
        assert!(
            if case.expect.ok || case.expect.stored {
                stored(&session).is_some()
            } else {
                stored(&session) == case.resume
            },
            "{}",
            case.name
        );
    }
}

#[tokio::test]
async fn only_a_clean_turn_commits_on_create_and_on_resume() {
    let after_session = |tail: &str| Script::new().stdout(format!("{SESSION}{tail}"));
    for (script, code) in [
        (
            Script::new().stdout_in_chunks(format!("{SESSION}{RESULT}"), 1),
            None,
        ),
        (after_session(RESULT), None),
        (after_session(&RESULT.repeat(2)), None),
        (after_session(""), Some("junie_protocol_incomplete_stream")),
        (after_session(RESULT).exit(3), Some("junie_process_exit")),
        (
            after_session(RESULT).die_by_signal(9),
            Some("junie_process_exit"),
        ),
        (
            after_session(&RESULT[..30]),
            Some("junie_protocol_invalid_json"),
        ),
        (
            after_session(&RESULT.replace("[]", "[{\"model\":\"m\"}]")),
            Some("junie_protocol_invalid_result"),
        ),
        (
            after_session(&RESULT.replace("[]", "0")),
            Some("junie_protocol_invalid_result"),
        ),
        (
            after_session(RESULT).stdout("{\"type\":\"error\",\"message\":\"late\"}\n"),
            Some("junie_cli_error"),
        ),
        (
            after_session(&"x".repeat(2000)),
            Some("junie_protocol_record_too_large"),
        ),
    ] {
        for before in [None, Some("native-1")] {
            let world = World::new(script.clone());
            let session = world.session(json!({"limits": {"maxRecordBytes": 1000}}));
            before.inspect(|id| store_id(&session, id));
            assert_eq!(
                codes(&run(&session, "go").await, true),
                Vec::from_iter(code)
            );
            assert_eq!(
                stored(&session).as_deref(),
                if code.is_none() {
                    Some("native-1")
                } else {
                    before
                }
            );
        }
    }
}

#[tokio::test]
async fn another_id_on_resume_stops_junie_and_changes_nothing() {
    let world = World::new(Script::new().stdout(SESSION).hang());
    let session = world.session(json!({}));
    store_id(&session, "native-0");
    assert_eq!(
        codes(&run(&session, "go").await, true),
        ["junie_protocol_session_id_mismatch"]
    );
    assert_eq!(stored(&session).unwrap(), "native-0");
}

#[tokio::test]
async fn all_is_settled_before_stop() {
    let world = World::new(Script::new());
    let session = world.session(json!({}));
    let mut turn = session.turn("go").await.unwrap();
    while turn.next_event().await.unwrap() != Event::Stop {}
    assert!(stored(&session).is_some() && session.dir().lock().is_ok());
    assert!(files_containing(session.dir().root(), KEY).is_empty());
    assert!(!session.dir().root().join("assets/mcp/mcp.json").exists());
}

#[tokio::test]
async fn prompts_arrive_as_text() {
    let world = World::new(Script::new().session().finish("ok"));
    let session = world.session(json!({}));
    for prompt in [
        "--help",
        "@/etc/hostname",
        "-",
        " \"é\"\n",
        &"x".repeat(1 << 20),
    ] {
        assert!(codes(&run(&session, prompt).await, true).is_empty());
        assert_eq!(world.fake.runs().pop().unwrap().task.unwrap(), prompt);
    }
}

#[tokio::test]
async fn queued_turns_run_in_order() {
    let world = World::new(Script::new());
    let session = world.session(json!({}));
    tokio::join!(
        run(&session, "one"),
        run(&session, "two"),
        run(&session, "three")
    );
    let runs = world
        .fake
        .runs()
        .into_iter()
        .map(|run| (run.has_flag("--resume"), run.task.unwrap()));
    assert_eq!(
        runs.collect::<Vec<_>>(),
        [
            (false, "one".into()),
            (true, "two".into()),
            (true, "three".into())
        ]
    );
}

#[tokio::test]
async fn resuming_without_an_id_restarts_only_a_stream_whose_folder_exists() {
    let world = World::new(Script::new().session().fail("no"));
    let resuming = |mode| {
        world
            .builder()
            .continuation(Continuation::Resume)
            .mode(mode)
            .build()
            .unwrap()
    };
    assert_eq!(
        resuming(Mode::Stream).turn("go").await.unwrap_err().code(),
        "junie_session_not_found"
    );

    run(&world.session(json!({})), "go").await;
    world.fake.script(&Script::new());
    assert_eq!(
        resuming(Mode::Direct).turn("go").await.unwrap_err().code(),
        "junie_session_not_resumable"
    );
    assert_eq!(
        codes(&run(&resuming(Mode::Stream), "go").await, false),
        ["junie_session_restarted"]
    );

    let anew = world
        .builder()
        .continuation(Continuation::Create)
        .build()
        .unwrap();
    let old = stored(&anew);
    run(&anew, "go").await;
    assert_ne!(stored(&anew), old);
}

#[tokio::test]
async fn refusals_come_before_anything_is_written() {
    let world = World::new(Script::new());
    for option in [
        "--model=x",
        "--",
        &format!("--header={KEY}"),
        "--note=ghp_FAKE0123456789abcdefghijklmnopqrstuv",
    ] {
        let error = world.builder().extra_options([option]).build().unwrap_err();
        assert!(error.code() == "junie_option_refused" && !error.to_string().contains("FAKE"));
    }
    assert_eq!(
        world.builder().model(KEY).build().unwrap_err().code(),
        "junie_secret_in_argument"
    );
    assert_eq!(
        world
            .session(json!({}))
            .turn(" \n")
            .await
            .unwrap_err()
            .code(),
        "junie_prompt_empty"
    );
    let direct = world.builder().mode(Mode::Direct).build().unwrap();
    assert_eq!(
        direct.turn("x".repeat(40_000)).await.unwrap_err().code(),
        "junie_prompt_too_large"
    );
    assert!(!world.dir.path().join("my state").exists());

    // This test program is no relay.
    let guarded = world.session(json!({"policy": {"rules": [{"decision": "deny"}]}}));
    assert_eq!(
        guarded.turn("go").await.unwrap_err().code(),
        "junie_gate_unavailable"
    );
    assert!(world.fake.runs().is_empty());
}

#[tokio::test]
async fn a_spawn_error_is_the_turns_one_fatal_error() {
    let world = World::new(Script::new());
    let version = CliVersion::find_in("Junie version: 26.8.10 (2651.4)").unwrap();
    let session = world
        .builder()
        .cli(Cli::new("/missing/junie", version))
        .build()
        .unwrap();
    assert_eq!(
        codes(&run(&session, "go").await, true),
        ["junie_spawn_error"]
    );
}

struct FullDisk;

#[async_trait]
impl SessionStore for FullDisk {
    async fn load(&self, _: &SessionDir) -> Result<Option<NativeId>, StoreError> {
        Ok(None)
    }

    async fn commit(&self, _: &SessionDir, _: &ConfirmedId) -> Result<(), StoreError> {
        Err(format!("no space for {KEY}").into())
    }
}

#[tokio::test]
async fn a_failed_commit_fails_the_turn() {
    let world = World::new(Script::new());
    let events = run(&world.builder().store(FullDisk).build().unwrap(), "go").await;
    assert_eq!(codes(&events, true), ["junie_store_failed"]);
    assert!(!format!("{events:?}").contains(KEY));
}

struct Rotating(Arc<Mutex<Vars>>);

impl EnvSource for Rotating {
    fn vars(&self) -> Vars {
        self.0.lock().unwrap().clone()
    }
}

#[tokio::test]
async fn a_rotated_key_is_used_and_the_old_one_stays_secret() {
    const NEW: &str = "perm-FAKE-rotated-42";
    let world = World::new(
        Script::new()
            .session()
            .step("cat", KEY)
            .echo_env("JUNIE_API_KEY", Place::Step)
            .finish("ok"),
    );
    let vars = Arc::new(Mutex::new(world.vars(KEY)));
    let session = world
        .builder()
        .env(Rotating(Arc::clone(&vars)))
        .build()
        .unwrap();
    run(&session, "go").await;
    *vars.lock().unwrap() = world.vars(NEW);

    let events = events_of(session.turn("go").await.unwrap()).await;
    assert_eq!(world.fake.runs()[1].env["JUNIE_API_KEY"], NEW);
    assert!(!format!("{events:?}{session:?}").contains("FAKE"));
    assert!(files_containing(session.dir().root(), "perm-FAKE").is_empty());
}
