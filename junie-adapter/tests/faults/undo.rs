//! SIGKILL during a turn, an undo or a redo loses no file of the user's, and stores no key.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, thread};

use junie_fixtures::{Script, files_containing};
use walkdir::WalkDir;

use crate::world::{KEY, World};

const FILES: usize = 40;
/// It overwrites, deletes, moves and adds files, turns a folder into a file, and leaks the key.
const WORK: &str = "Run the command `for f in a/*; do echo Junie > $f; done; rm -r b; echo file > b; \
    mv c moved; mkdir -p new/deep; cp a/* new/deep; cat ../key >> leak`";

type Files = BTreeMap<PathBuf, Option<Vec<u8>>>;

fn files(world: &World) -> Files {
    let entries = WalkDir::new(world.path("project"))
        .into_iter()
        .map(Result::unwrap);
    entries
        .map(|entry| (entry.path().to_owned(), fs::read(entry.path()).ok()))
        .collect()
}

/// Kills commands at a random moment of their usual time.
struct Killer<'a> {
    world: &'a World,
    seed: u64,
    usual: BTreeMap<&'static str, Duration>,
    /// How many commands of each name were still running when they were killed.
    hits: BTreeMap<&'static str, u64>,
}

impl Killer<'_> {
    /// The first of each name is timed instead.
    fn run(&mut self, args: &[&'static str]) {
        let (began, mut child) = (Instant::now(), self.world.command(args).spawn().unwrap());
        let Some(usual) = self.usual.get(args[0]) else {
            child.wait().unwrap();
            self.usual.insert(args[0], began.elapsed());
            return;
        };
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        thread::sleep(*usual * (self.seed >> 54) as u32 / 1024);
        child.kill().unwrap();
        *self.hits.entry(args[0]).or_default() += u64::from(child.wait().unwrap().code().is_none());
    }

    /// Runs a killed command again, which may find that nothing is left to do.
    fn finish(&self, command: &str) {
        let ran = self.world.run(&[command]);
        assert!(
            ran.code == Some(0) || ran.stderr.contains("junie_nothing_to_undo"),
            "{ran:#?}"
        );
    }
}

pub(crate) fn kill_turns_and_undos(rounds: u64) {
    let world = World::new(Script::new());
    world.fake.record(false);
    fs::write(world.path("key"), KEY).unwrap();
    let mut killer = Killer {
        world: &world,
        seed: 2651,
        usual: BTreeMap::new(),
        hits: BTreeMap::new(),
    };
    for round in 0..=rounds {
        // A session of its own, so that one undo too many finds nothing.
        world.turn(&["go"]).ok();
        for number in 0..FILES {
            let folder = ["a", "b", "c"][number % 3];
            world.write(
                &format!("{folder}/{number}"),
                format!("the user's {round} {number}"),
            );
        }
        let users = files(&world);

        killer.run(&[
            "run",
            "--session=s",
            "--permission-mode=bypassPermissions",
            WORK,
        ]);
        // This waits for the janitor.
        world.run(&["sessions", "clean", "s"]).ok();
        let mut junies = files(&world);
        for content in junies.values_mut().flatten() {
            *content = String::from_utf8_lossy(content)
                .replace(KEY, "[REDACTED]")
                .into_bytes();
        }

        for (command, expected) in [("undo", &users), ("redo", &junies), ("undo", &users)] {
            killer.run(&[command]);
            killer.finish(command);
            assert_eq!(files(&world), *expected, "after {command} in round {round}");
        }
        assert_eq!(
            files_containing(world.path("my state"), KEY),
            [] as [PathBuf; 0]
        );
        world.run(&["sessions", "remove", "s"]).ok();
    }
    println!(
        "{rounds} rounds of a killed turn, undo, redo and undo: {:?} were cut short; none lost a file or stored a key",
        killer.hits
    );
}
