//! Questions at a real terminal, which util-linux's `script` provides.

use std::fs::{self, File};
use std::io::Write;
use std::process::Child;

use junie_fixtures::{Script, ToolCall, wait_until};

use crate::world::{BIN, World};

struct Terminal<'w> {
    world: &'w World,
    child: Child,
}

impl<'w> Terminal<'w> {
    fn run(world: &'w World) -> Self {
        Self::run_after(world, "")
    }

    /// `start` is the start of a pipeline, or nothing.
    fn run_after(world: &'w World, start: &str) -> Self {
        world.write("config", "policy: {default: ask}");
        let line = format!("{start} exec '{BIN}' run --session=s --config=config go");
        let mut command = world.program("env");
        command.args(["--default-signal", "script", "-qec", &line, "/dev/null"]);
        command.stdout(File::create(world.path("screen")).unwrap());
        let child = command.spawn().unwrap();
        Self { world, child }
    }

    fn questions(&self) -> usize {
        let screen = fs::read(self.world.path("screen")).unwrap();
        String::from_utf8_lossy(&screen)
            .matches("Allow it?")
            .count()
    }

    fn press(&self, keys: &str) {
        let mut keyboard = self.child.stdin.as_ref().unwrap();
        keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn answer(&self, number: usize, keys: &str) {
        wait_until("the question is shown", || self.questions() == number);
        self.press(keys);
    }

    fn status(&mut self) -> Option<i32> {
        let _keyboard = self.child.stdin.take();
        self.child.wait().unwrap().code()
    }
}

fn note(word: &str) -> ToolCall {
    ToolCall::bash(&format!("echo {word} >> notes"))
}

fn notes(world: &World) -> String {
    fs::read_to_string(world.in_project("notes")).unwrap_or_default()
}

#[test]
fn yes_and_no_count_once_and_always_lasts_into_the_next_turn() {
    let calls = ["a", "a", "b", "b"].map(note);
    let script = calls
        .into_iter()
        .fold(Script::new().session(), Script::tool);
    let world = World::new(script.finish("ok"));
    let mut terminal = Terminal::run(&world);
    for (index, keys) in ["y\n", "what?\n", "n\n", "a\n"].into_iter().enumerate() {
        terminal.answer(index + 1, keys);
    }
    assert_eq!((terminal.status(), terminal.questions()), (Some(0), 4));
    assert_eq!(notes(&world), "a\nb\nb\n");

    let again = Script::new().session().tool(note("b")).finish("ok");
    world.fake.script(&again);
    let mut terminal = Terminal::run(&world);
    assert_eq!((terminal.status(), terminal.questions()), (Some(0), 0));
    assert_eq!(notes(&world), "a\nb\nb\nb\n");
}

#[test]
fn what_was_typed_before_the_question_does_not_count() {
    let script = Script::new().session().wait_for("typed").tool(note("a"));
    let world = World::new(script.finish("ok"));
    let mut terminal = Terminal::run(&world);
    terminal.press("yes\n");
    wait_until("the terminal has echoed it", || {
        fs::read_to_string(world.path("screen")).is_ok_and(|screen| screen.contains("yes"))
    });
    world.write("typed", "");
    terminal.answer(1, "n\n");
    assert_eq!((terminal.status(), &*notes(&world)), (Some(0), ""));
}

#[test]
fn ctrl_c_at_a_question_denies_and_cancels() {
    let world = World::new(Script::new().session().tool(note("a")).hang());
    let mut terminal = Terminal::run(&world);
    terminal.answer(1, "\x03");
    assert_eq!((terminal.status(), &*notes(&world)), (Some(130), ""));
}

#[test]
fn with_a_pipe_on_stdin_a_kind_is_allowed_and_a_no_carries_its_reason() {
    let calls = [
        "git push origin a",
        "git push -u origin b",
        "git push --force",
    ]
    .map(ToolCall::bash);
    let script = calls
        .into_iter()
        .fold(Script::new().session(), Script::tool);
    let world = World::new(script.finish("ok"));
    let mut terminal = Terminal::run_after(&world, "echo a diff |");
    terminal.answer(1, "k\n");
    terminal.answer(2, "n use a branch\n");
    assert_eq!((terminal.status(), terminal.questions()), (Some(0), 2));

    let screen = fs::read_to_string(world.path("screen")).unwrap();
    assert!(screen.contains("[k]ind (`git push`)"), "{screen}");
    let answers = world.fake.runs()[0]
        .hooks
        .iter()
        .map(|hook| hook.answer["reason"].to_string())
        .collect::<String>();
    assert!(
        answers.contains("a person denied this, and said: use a branch"),
        "{answers}"
    );
}
