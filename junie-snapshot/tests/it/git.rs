use junie_snapshot::git::{Config, PlainGit, Repository};

use crate::world::Scratch;

#[test]
fn a_config_reads_as_it_does_to_git() {
    let text = "\u{feff}# note\r\n[Core] Pager = less -R ; why\r\n\tbare\n[filter \"L\\\"fs\"]\n\
                clean = \" a # b \"c\\\n d\\t\n[Old.Style]\nname=\n[alias]x=!sh";
    let folder = Scratch::new();
    std::fs::write(folder.path().join("config"), text).unwrap();
    let listed = folder
        .sh("git config -f config --list")
        .replace("bare\n", "bare=true\n");
    let settings = Config::parse(text.as_bytes()).settings;
    let ours: String = settings
        .iter()
        .map(|it| format!("{}={}\n", it.key, it.value))
        .collect();
    assert_eq!(ours, listed);
}

#[test]
fn plain_git_runs_no_program_of_the_repository() {
    let (project, scratch) = (Scratch::new(), Scratch::new());
    let ran = scratch.path().join("ran");
    let head = project.sh(&format!(
        "git init -q; echo '* filter=x' > .gitattributes; echo 1 > a; git add .; git commit -qm one
         git worktree add -q linked; git rev-parse HEAD; echo 2 > linked/a
         git config core.fsmonitor 'touch {0}'; git config filter.x.clean 'touch {0}'",
        ran.display()
    ));
    let repository = Repository::at(&project.path().join("linked")).unwrap();
    assert_eq!(repository.common_dir, project.path().join(".git"));
    let git = PlainGit::new(&repository, scratch.path()).unwrap();
    assert_eq!(
        git.output(&["diff", "--name-only", head.trim()]).unwrap(),
        b"a\n"
    );
    assert!(!ran.exists());

    project.sh("mkfifo .git/objects/info/alternates");
    assert!(PlainGit::new(&repository, scratch.path()).is_err());
}
