//! Follows docs/guide.md at a terminal, which util-linux's `script` provides.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use junie_fixtures::{Attempt, Script, ToolCall, wait_until};

use crate::world::{BIN, World, finish};

const GUIDE: &str = include_str!("../../../docs/guide.md");
const QUESTION: &str = "Allow it?";

fn cart(price: &str) -> ToolCall {
    let code = "exports.total = (items) =>\n  items.reduce((sum, item) => sum + PRICE, 0);\n";
    ToolCall::write("cart.js", &code.replace("PRICE", price))
}

/// What the fake does for a command of the guide.
fn junie_for(line: &str) -> Script {
    let junie = Script::new().session();
    if line.contains("Fix the failing test") {
        junie
            .tool(ToolCall::read("cart.js"))
            .tool(cart("item.price * item.quantity"))
            .tool(ToolCall::bash("node test.js"))
            .tool(ToolCall::bash(
                "git commit -am 'Count quantities' && git push",
            ))
            .finish("The total now counts quantities, and the test passes. Nothing is committed.")
    } else if line.contains("an empty cart") {
        let test = "echo \"require('assert').equal(total([]), 0);\" >> test.js";
        junie
            .tool(ToolCall::bash(test))
            .finish("I added a test that an empty cart costs 0.")
    } else if line.contains("a discount") {
        junie.finish_in_attempts([
            Attempt::answer("Done.").after(cart("item.price * item.quantity - item.discount")),
            Attempt::answer("An item can now have a discount, and the tests pass.")
                .after(cart("item.price * item.quantity - (item.discount ?? 0)")),
        ])
    } else if line.contains("Write a README") {
        junie
            .tool(ToolCall::write("README.md", "# Shop\n"))
            .tool(ToolCall::bash("git add . && git commit -qm 'Add a README'"))
            .finish("I wrote README.md and committed it.")
    } else {
        junie.finish(r#"{"approved": true}"#)
    }
}

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let start = format!("{language}\n");
    GUIDE
        .split("```")
        .filter_map(move |block| block.strip_prefix(&start))
}

/// Starts in the home, with the state folder in its usual place.
fn program(world: &World, name: &str) -> Command {
    let path = std::env::var("PATH").unwrap();
    let mut command = world.program(name);
    command
        .current_dir(world.path("home"))
        .env_remove("__ONEWORKS_PROJECT_HOME_PROJECT_DIR__")
        .env(
            "PATH",
            format!("{}:{path}", world.path("programs").display()),
        )
        .envs([("TERM", "dumb"), ("NO_COLOR", "1"), ("GIT_PAGER", "cat")]);
    command
}

/// Returns the screen. The line must succeed.
fn type_line(world: &World, line: &str, answer: Option<&str>) -> String {
    let screen = || fs::read_to_string(world.path("screen")).unwrap();
    let mut command = program(world, "script");
    command.args(["-qec", &format!("cd shop && {line}"), "/dev/null"]);
    command.stdout(File::create(world.path("screen")).unwrap());
    let mut child = command.spawn().unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    if let Some(answer) = answer {
        wait_until("the question is shown", || screen().contains(QUESTION));
        writeln!(keyboard, "{answer}").unwrap();
    }
    assert!(child.wait().unwrap().success(), "{line}\n{}", screen());
    world
        .anywhere(&screen())
        .replace("<world>/home", "/home/me")
}

/// `…` stands for any text, and a clock such as `0:04` for any time.
fn looks_like(shown: &str, printed: &str) -> bool {
    let without_clock = |line: &str| {
        let is_clock = |word: &&str| word.starts_with("0:");
        let words: Vec<_> = line.split(' ').filter(|word| !is_clock(word)).collect();
        words.join(" ")
    };
    let pattern = without_clock(shown);
    let printed = without_clock(printed.trim_end());
    let mut rest = Some(printed.as_str());
    for (index, part) in pattern.split('…').enumerate() {
        rest = rest.and_then(|rest| match index {
            0 => rest.strip_prefix(part),
            _ => Some(rest.split_once(part)?.1),
        });
    }
    rest.is_some_and(|rest| rest.is_empty() || shown.ends_with('…'))
}

#[test]
fn each_command_prints_what_the_guide_shows() {
    if !junie_sandbox::is_available() {
        return junie_fixtures::skip_sandbox_test();
    }
    let world = World::new(Script::new());
    fs::create_dir(world.path("programs")).unwrap();
    std::os::unix::fs::symlink(BIN, world.path("programs/junie-adapter")).unwrap();
    let identity = "[user]\nname = Me\nemail = me@example.com\n";
    fs::write(world.path("home/.gitconfig"), identity).unwrap();
    let set_up = blocks("sh").find(|block| block.starts_with("mkdir shop"));
    finish(program(&world, "sh").args(["-ec", set_up.unwrap()]), b"").ok();

    let transcript = "\n".to_owned() + &blocks("console").collect::<String>();
    let steps: Vec<_> = transcript.split("\n$ ").skip(1).collect();
    assert!(steps.len() > 10);
    for step in steps {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let question = shown.lines().find(|line| line.starts_with(QUESTION));
        let answer = question.map(|question| question.rsplit_once(": ").unwrap().1);
        world.fake.script(&junie_for(line));
        let screen = type_line(&world, line, answer);
        // The order is not compared: with so quick a Junie, a question can overtake a step.
        for shown in shown.lines() {
            let is_printed = screen.lines().any(|printed| looks_like(shown, printed));
            assert!(is_printed, "$ {line}\n{screen}\nlacks: {shown}");
        }
    }
}
