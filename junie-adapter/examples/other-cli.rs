//! A small adapter for another CLI, `git`, from three of the crates.
//!
//! `cargo run --example other-cli -- --max-count=3` shows a repository's log. The caller may add
//! options but not take over the output, the child gets no ambient variable and has a deadline,
//! and a token that someone pasted into a commit message never reaches stdout.

use std::error::Error;
use std::io::{Write, stdout};
use std::time::Duration;
use std::{env, process};

use junie_args::{ExtraOptions, ReservedFlags};
use junie_process::{Command, Launcher, Output, SystemLauncher};
use junie_scrub::KnownSecrets;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let secrets = KnownSecrets::new(env::var("GITHUB_TOKEN").map(Into::into));

    let policy = ReservedFlags::default()
        .reserve(
            &["format", "pretty", "output"],
            "the adapter owns the output",
        )
        .reserve(&["ext-diff", "textconv"], "it would run another program");
    let options = ExtraOptions::new(env::args().skip(1), &policy, |text| secrets.found_in(text))?;

    let command = Command::new("git")
        .args(["log", "--max-count=5", "--format=%h %s"])
        .args(options.as_slice())
        .envs([("PATH", env::var("PATH")?)])
        .timeout(Duration::from_secs(10));
    let mut child = SystemLauncher.launch(command)?;

    // A token may straddle two chunks, so the scrub is a stream too.
    let mut scrubber = secrets.stream();
    let mut safe = Vec::new();
    let exit = loop {
        match child.next_output().await {
            Output::Stdout(chunk) => scrubber.push(&chunk, &mut safe),
            Output::Exited(exit) => break exit,
        }
        stdout().write_all(&safe)?;
        safe.clear();
    };
    scrubber.finish(&mut safe);
    stdout().write_all(&safe)?;
    process::exit(exit.code.unwrap_or(1));
}
