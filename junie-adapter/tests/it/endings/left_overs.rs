//! Daemons, and adapters that Junie itself has started.

use std::fs;

use junie_fixtures::{Script, ToolCall, is_alive, wait_until};

use super::{assert_clean, at_work, family, has_key, root, run, send, start, until_clean};
use crate::world::{BIN, KEY, World, wait};

const ENDED: &str = "junie_processes_ended";

#[test]
fn a_left_over_gets_sigterm_and_is_named_without_its_arguments() {
    let server = "sh -c 'trap \"touch saved; exit\" TERM; touch up; sleep 600 & wait' --port=8080";
    let command = format!("{server} > /dev/null 2>&1 & until [ -e up ]; do sleep 0.01; done");
    let script = Script::new().session().tool(ToolCall::bash(&command));
    let world = World::new(script.finish("ok"));
    let ran = world.turn(&["go"]).ok();
    assert_eq!(ran.codes(false), [ENDED]);
    let warning = ran
        .stdout
        .lines()
        .find(|line| line.contains(ENDED))
        .unwrap();
    assert!(
        warning.contains("sleep") && !warning.contains("8080"),
        "{warning}"
    );
    assert!(world.in_project("saved").exists());
}

#[test]
fn kept_daemons_outlive_a_completed_turn_and_no_other() {
    let daemons = || at_work().grandchild_holding_stdout();
    for (script, code) in [(daemons().finish("ok"), 0), (daemons().fail("no"), 1)] {
        let world = World::new(script);
        world.write("keep.yaml", "keepDaemons: true");
        let ran = world.turn(&["--config=keep.yaml", "go"]);
        let kept: Vec<_> = family(&world)
            .into_iter()
            .filter(|&pid| is_alive(pid))
            .collect();
        kept.iter().for_each(|pid| send("KILL", pid));

        let warns = ran.codes(false).iter().any(|code| code == ENDED);
        let expected = if code == 0 { (2, false) } else { (0, true) };
        assert_eq!((ran.code, (kept.len(), warns)), (Some(code), expected));
        assert!(!has_key(&world.path("my state")));
    }
}

#[test]
fn what_a_kept_daemon_logs_later_is_masked_by_the_next_turn() {
    let daemon =
        format!("(until [ -e log ]; do sleep 0.01; done; echo {KEY} > ~/late; touch logged)");
    let command = ToolCall::bash(&format!("{daemon} > /dev/null 2>&1 &"));
    let world = World::new(Script::new().session().tool(command).finish("ok"));
    world.write("keep.yaml", "keepDaemons: true");
    world
        .turn(&["--config=keep.yaml", "--preset=none", "go"])
        .ok();
    world.write("log", "");
    wait_until("it has logged", || world.in_project("logged").exists());
    assert!(has_key(&root(&world)));

    world.fake.script(&Script::new());
    world.turn(&["go"]).ok();
    assert!(!has_key(&root(&world)));
}

#[test]
fn an_adapter_inside_a_turn_ends_with_it_and_is_cleaned_up_after() {
    for ending in ["complete", "INT", "KILL"] {
        // The inner Junie is deaf, so its adapter is killed before it can clean up.
        let inner = World::new(at_work().ignore_signals().touch("deaf").hang());
        let template = run(&inner, &[]);
        let variables = template.get_envs().filter_map(|(name, value)| {
            Some(format!("'{}={}' ", name.display(), value?.display()))
        });
        let command = format!(
            "cd '{}'; env {} '{BIN}' run --session=s go > /dev/null 2>&1 &
            for _ in $(seq 3000); do [ -e deaf ] && break; sleep 0.01; done",
            inner.path("project").display(),
            variables.collect::<String>(),
        );
        let script = at_work().tool(ToolCall::bash(&command)).touch("nested");
        let outer = World::new(script.wait_for("go on").finish("ok"));
        // The inner adapter works outside the outer project.
        let child = start(
            &outer,
            &mut run(&outer, &["--sandbox=off", "--preset=none"]),
        );
        wait_until("both run", || outer.in_project("nested").exists());

        match ending {
            "complete" => fs::write(outer.in_project("go on"), "").unwrap(),
            signal => send(signal, child.id()),
        }
        wait(child);
        if ending == "KILL" {
            until_clean(&outer);
        }
        assert_clean(&outer);
        assert!(!family(&inner).into_iter().any(is_alive), "{ending}");
        until_clean(&inner);
    }
}
