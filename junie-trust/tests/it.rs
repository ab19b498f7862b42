//! Real files and links in scratch folders.
#![cfg(unix)]
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use junie_trust::{Error, Route, Writable};
use proptest::prelude::*;
use tempfile::TempDir;

/// The folders `project`, which is writable, `shared`, which is closable, and `own`.
struct Scratch {
    _folder: TempDir,
    root: PathBuf,
    writable: Writable,
}

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["project", "shared", "own"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        Self {
            writable: Writable::new([root.join("project")]).closable([root.join("shared")]),
            _folder: folder,
            root,
        }
    }

    /// `text` with the scratch folder for each `@`.
    fn expand(&self, text: &str) -> String {
        text.replace('@', self.root.to_str().unwrap())
    }

    fn program(&self, name: &str, text: &str) {
        let file = self.root.join(name);
        fs::write(&file, self.expand(text)).unwrap();
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn link(&self, name: &str, target: &str) {
        symlink(self.expand(target), self.root.join(name)).unwrap();
    }

    /// The command as it would run, `missing`, or `refused`.
    fn command(&self, line: &str) -> String {
        let words: Vec<_> = line.split(' ').map(|word| self.expand(word)).collect();
        let path = self.expand(".:@/project:@/shared:@/own");
        let found = (self.writable).command(&words, &self.root.join("project"), &path);
        match found {
            Ok(Some(command)) => command.words.join(" ").replace(&self.expand("@"), "@"),
            Ok(None) => "missing".to_owned(),
            Err(_) => "refused".to_owned(),
        }
    }
}

#[test]
fn a_command_runs_only_what_the_agent_cannot_write() {
    let scratch = Scratch::new();
    let files = "project/guard project/only project/a.py project/python3 shared/guard shared/last own/guard own/python3 own/uv own/b.py";
    for file in files.split(' ') {
        scratch.program(file, "");
    }
    scratch.program("own/installed", "#!@/project/python3 -I\n");
    scratch.link("own/linked", "../project/guard");
    scratch.link("project/out", "../own");
    for (line, expected) in [
        ("guard --log only", "@/own/guard --log only"),
        ("last", "@/shared/last"),
        ("../own/guard", "@/own/guard"),
        ("python3 ../own/b.py only", "@/own/python3 @/own/b.py only"),
        ("python3 -m guard", "@/own/python3 -m guard"),
        ("nowhere", "missing"),
        ("only", "refused"),
        ("./guard", "refused"),
        ("./nowhere", "missing"),
        ("out/guard", "refused"),
        ("linked", "refused"),
        ("installed", "refused"),
        ("python3 -u guard", "refused"),
        ("uv run @/project/a.py", "refused"),
    ] {
        assert_eq!(scratch.command(line), expected, "{line}");
    }
}

#[test]
fn only_the_agents_link_to_something_hidden_is_refused() {
    let scratch = Scratch::new();
    for folder in ["project", "shared", "own"] {
        scratch.link(&format!("{folder}/secret"), "@/hidden/key");
    }
    scratch.link("project/public", "@/own/notes");
    scratch.link("project/folder", "@/hidden");
    scratch.link("project/variables", "/proc/self/environ");
    scratch.link("own/by-project", "@/project/secret");
    let check = |name: &str| {
        let is_hidden = |path: &Path| path.starts_with(scratch.root.join("hidden"));
        (scratch.writable).check_links(&scratch.root.join(name), is_hidden)
    };
    for name in ["hidden/key", "own/secret", "project/public", "project/file"] {
        assert!(check(name).is_ok(), "{name}");
    }
    for name in "project/secret shared/secret project/folder/key project/variables own/by-project"
        .split(' ')
    {
        assert!(
            matches!(check(name), Err(Error::LinkToHidden { .. })),
            "{name}"
        );
    }
}

#[test]
fn the_environment_loses_only_the_ways_to_the_agents_code() {
    let writable = Writable::new(["/app"]);
    let vars = [
        ("PATH", "/app/.venv/bin::bin"),
        ("PYTHONPATH", "/app/src:/opt/lib"),
        ("VIRTUAL_ENV", "/app/.venv"),
        ("NODE_OPTIONS", "--require \"/app/.pnp.cjs\""),
        ("RUBYOPT", "-I/opt/lib"),
        ("LOG", "/app/log"),
    ];
    let kept = writable.environment(vars).into_iter();
    let kept: Vec<_> = kept
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    assert_eq!(
        kept.join(" "),
        "PATH=/usr/bin:/bin PYTHONPATH=/opt/lib RUBYOPT=-I/opt/lib LOG=/app/log"
    );
    let unchanged = vars.map(|(name, value)| (name.to_owned(), value.to_owned()));
    assert_eq!(Writable::default().environment(vars), unchanged);
}

fn paths() -> impl Strategy<Value = String> {
    let step = prop::sample::select(vec!["project", "own", "a", "b", ".."]);
    prop::collection::vec(step, 1..4).prop_map(|steps| steps.join("/"))
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn the_agent_cannot_change_where_a_trusted_path_leads(
        targets in prop::array::uniform4(paths()),
        path in paths(),
    ) {
        let scratch = Scratch::new();
        let links = ["own/a", "own/b", "project/a", "project/b"];
        for (link, target) in links.iter().zip(&targets) {
            scratch.link(link, &format!("@/{target}"));
        }
        let path = scratch.root.join(path);
        let before = Route::of(&path).unwrap().real;
        if let Ok(real) = path.canonicalize() {
            prop_assert_eq!(&before, &real);
        }
        if scratch.writable.check("it", &path).is_ok() {
            for link in &links[2..] {
                fs::remove_file(scratch.root.join(link)).unwrap();
                scratch.link(link, "/elsewhere");
            }
            prop_assert!(!before.starts_with(scratch.root.join("project")));
            prop_assert_eq!(Route::of(&path).unwrap().real, before);
        }
    }
}
