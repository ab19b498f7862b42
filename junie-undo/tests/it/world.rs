use std::cell::Cell;
use std::sync::Arc;

pub(crate) use junie_fixtures::tree::Scratch;
use junie_snapshot::{Redacted, Secrets};
use junie_undo::{Archive, Error, Obstacle, Options, Outcome, Recording, Restored, Timeline, Turn};

pub(crate) const KEY: &str = "FAKE-key-123";
/// Makes a repository of what is there.
pub(crate) const COMMIT_ALL: &str = "git init -qb main; git add -A; git commit -qm first";

#[derive(Debug)]
struct OneKey;

impl Secrets for OneKey {
    fn redact(&self, content: &[u8]) -> Option<Redacted> {
        let text = String::from_utf8_lossy(content);
        let count = text.matches(KEY).count();
        let bytes = text.replace(KEY, "[REDACTED]").into_bytes();
        (count > 0).then_some(Redacted { bytes, count })
    }

    fn fingerprint(&self) -> u32 {
        1
    }
}

pub(crate) struct World {
    pub(crate) project: Scratch,
    pub(crate) state: Scratch,
    pub(crate) archive: Archive,
    turns: Cell<u64>,
}

impl World {
    pub(crate) fn new(setup: &str) -> Self {
        let (project, state) = (Scratch::new(), Scratch::new());
        project.sh(setup);
        let mut archive = Archive::at(state.path());
        archive.secrets = Arc::new(OneKey);
        Self {
            project,
            state,
            archive,
            turns: Cell::new(0),
        }
    }

    pub(crate) fn session(&self) -> Timeline {
        self.archive.session("main")
    }

    pub(crate) fn next_turn(&self) -> Turn {
        self.turns.set(self.turns.get() + 1);
        Turn::new(self.turns.get(), self.project.path())
    }

    pub(crate) fn open(&self, session: &str, turn: Turn) -> Recording {
        junie_fixtures::tree::next_tick();
        let recording = self.archive.session(session).begin(turn).unwrap();
        recording.open().unwrap();
        recording
    }

    pub(crate) fn begin(&self) -> Recording {
        self.open("main", self.next_turn())
    }

    pub(crate) fn turn(&self, script: &str) -> Outcome {
        let recording = self.begin();
        self.project.sh(script);
        recording.close().unwrap().unwrap()
    }

    pub(crate) fn undo(&self) -> Restored {
        self.session().undo(Options::default()).unwrap()
    }

    pub(crate) fn redo(&self) -> Restored {
        self.session().redo(Options::default()).unwrap()
    }

    /// Also checks that the refusal and a dry run agree, and change nothing.
    pub(crate) fn refusal(&self) -> Vec<Obstacle> {
        let (listing, mut options) = (self.project.listing(), Options::default());
        let Err(Error::Refused { obstacles }) = self.session().undo(options) else {
            panic!("the undo was not refused");
        };
        options.dry_run = true;
        assert_eq!(self.session().undo(options).unwrap().obstacles, obstacles);
        assert_eq!(self.project.listing(), listing);
        obstacles
    }
}

pub(crate) fn force() -> Options {
    let mut options = Options::default();
    options.force = true;
    options
}

pub(crate) fn listed(restored: &Restored) -> Vec<String> {
    let files = restored.files.iter();
    files
        .map(|it| format!("{} {}", it.action.as_str(), it.path))
        .collect()
}
