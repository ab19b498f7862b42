//! Tests with the real Git.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

use junie_fixtures::tree::{Scratch, git};
use junie_worktree::{Branch, Created, Error, Removal, Worktrees, branch_name};
use proptest::prelude::*;

struct World {
    project: Scratch,
    data: Scratch,
    worktrees: Worktrees,
}

impl World {
    fn new() -> Self {
        let (project, data) = (Scratch::new(), Scratch::new());
        project.sh("git init -qb main; mkdir app; echo 1 > app/a; echo '*.log' > .gitignore; git add .; git commit -qm first");
        let variable = |name: &str| std::env::var(name).ok().filter(|_| name == "PATH");
        Self {
            worktrees: Worktrees::new(data.path(), variable),
            project,
            data,
        }
    }

    async fn create(&self, session: &str) -> Result<Created, Error> {
        self.worktrees
            .create(&self.project.path().join("app"), session)
            .await
    }

    async fn remove_after(&self, session: &str, work: &str) -> Removal {
        let worktree = self.create(session).await.unwrap().worktree;
        self.project
            .sh(&format!("cd '{}'; {work}", worktree.folder.display()));
        let foreseen = self.worktrees.remove(&worktree, true).await.unwrap();
        let removal = self.worktrees.remove(&worktree, false).await.unwrap();
        assert_eq!(removal, foreseen);
        assert_eq!(
            worktree.folder.exists(),
            matches!(removal, Removal::Kept { .. })
        );
        removal
    }
}

#[tokio::test]
async fn a_worktree_starts_at_head_and_names_what_it_leaves_out() {
    let world = World::new();
    world
        .project
        .sh("echo 2 > app/a; touch new staged a.log; git add staged");
    let created = world.create("fix").await.unwrap();
    assert_eq!(created.left_out, ["app/a", "new", "staged"]);
    let seen = world.project.sh(&format!(
        "cd '{}'; cat a; git status -sb",
        created.project.display()
    ));
    assert_eq!(seen, "1\n## junie/fix\n");
    assert_eq!(
        world.project.sh("git status -sb"),
        "## main\n M app/a\nA  staged\n?? new\n"
    );
    assert!(matches!(
        world.create("fix").await,
        Err(Error::BranchExists(_))
    ));
}

#[tokio::test]
async fn what_cannot_have_a_worktree_is_refused() {
    let mut world = World::new();
    world.worktrees.avoided.push(world.data.path().to_owned());
    assert!(matches!(world.create("s").await, Err(Error::Inside { .. })));
    world.worktrees.avoided.clear();
    world
        .project
        .sh("git rm -rq --cached app; git commit -qm second");
    assert!(matches!(
        world.create("s").await,
        Err(Error::NotCommitted(_))
    ));
    world.project.sh("rm -rf .git; git init -q");
    assert!(matches!(
        world.create("s").await,
        Err(Error::NotCommitted(_))
    ));
    world.project.sh("rm -rf .git");
    assert!(matches!(
        world.create("s").await,
        Err(Error::NoRepository(_))
    ));
}

#[tokio::test]
async fn a_filter_runs_only_in_the_sandbox_and_a_hook_not_at_all() {
    let (world, outside) = (World::new(), Scratch::new());
    world.project.sh(&format!(
        "echo 'a filter=x' > .gitattributes; git add .; git commit -qm second; touch app/a
         for hook in post-checkout reference-transaction; do
             printf '#!/bin/sh\\ntouch {0}/.git/ran' > .git/hooks/$hook; chmod +x .git/hooks/$hook
         done
         git config core.fsmonitor 'touch {0}/.git/ran'; git config filter.x.clean 'touch {0}/.git/ran; cat'
         git config filter.x.smudge 'touch {1}/escaped; sed s/1/filtered/'",
        world.project.path().display(),
        outside.path().display()
    ));
    let created = world.create("s").await.unwrap();
    assert_eq!(
        std::fs::read(created.project.join("a")).unwrap(),
        b"filtered\n"
    );
    assert_eq!(outside.has("escaped"), !world.worktrees.is_sandboxed);

    std::fs::write(created.project.join("a"), "1\n").unwrap();
    world
        .worktrees
        .remove(&created.worktree, false)
        .await
        .unwrap();
    assert!(!world.project.has(".git/ran"));
}

#[tokio::test]
async fn a_failed_checkout_leaves_nothing() {
    let world = World::new();
    world.project.sh(
        "echo 'a filter=x' > .gitattributes; git add .; git commit -qm second
         git config filter.x.smudge false; git config filter.x.required true",
    );
    assert!(matches!(world.create("s").await, Err(Error::Git { .. })));
    assert_eq!(
        world
            .project
            .sh("git branch; git worktree list | grep -c ."),
        "* main\n1\n"
    );
    world.project.sh("git config --remove-section filter.x");
    world.create("s").await.unwrap();
}

#[tokio::test]
async fn a_worktree_with_any_uncommitted_work_stays() {
    let world = World::new();
    let works = [
        ("echo 2 > app/a", "holds uncommitted work: app/a"),
        ("touch new", "holds uncommitted work: new"),
        (
            "echo 2 > app/a; git add app; echo 1 > app/a",
            "holds uncommitted work: app/a",
        ),
        (
            "git update-index --assume-unchanged app/a; echo 2 > app/a",
            "may hold uncommitted work in app/a",
        ),
        (
            "git switch -q --detach; git commit -q --allow-empty -m lost",
            "has commits that are on no branch",
        ),
        ("git worktree lock .", "is locked"),
        ("rm .git", "is no longer a worktree of its repository"),
    ];
    for (number, (work, reason)) in works.into_iter().enumerate() {
        let reason = format!("it {reason}");
        assert_eq!(
            world.remove_after(&number.to_string(), work).await,
            Removal::Kept { reason }
        );
    }
}

#[tokio::test]
async fn a_clean_worktree_goes_and_only_a_merged_branch_with_it() {
    let world = World::new();
    let removed = |ignored: &[&str], branch| Removal::Removed {
        ignored: ignored.iter().map(ToString::to_string).collect(),
        branch,
    };
    let commit = "echo $PWD > app/a; git commit -qam work";
    let merge = format!(
        "{commit}; git -C '{}' merge -q junie/merged",
        world.project.path().display()
    );
    assert_eq!(
        world.remove_after("idle", "touch app/x.log").await,
        removed(&["app/x.log"], Branch::Deleted)
    );
    assert_eq!(
        world.remove_after("unmerged", commit).await,
        removed(&[], Branch::Kept)
    );
    assert_eq!(
        world.remove_after("merged", &merge).await,
        removed(&[], Branch::Deleted)
    );
    assert_eq!(
        world.remove_after("deleted", "rm -r $PWD").await,
        removed(&[], Branch::Deleted)
    );
    assert_eq!(
        world
            .project
            .sh("git branch; git worktree list | grep -c ."),
        "  junie/unmerged\n* main\n1\n"
    );
}

#[tokio::test]
async fn a_file_of_git_lfs_counts_as_work_only_if_it_differs_from_its_pointer() {
    let world = World::new();
    let digest = junie_snapshot::Digest::of("large\n");
    world.project.sh(&format!(
        "mkdir .git/lfs; printf 'version 1\\noid sha256:{digest}\\nsize 6\\n' > big; git add big; git commit -qm big"
    ));
    assert!(matches!(
        world.remove_after("same", "echo large > big").await,
        Removal::Removed { .. }
    ));
    assert!(matches!(
        world.remove_after("edited", "echo other > big").await,
        Removal::Kept { .. }
    ));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..junie_fixtures::seeded() })]

    #[test]
    fn git_takes_the_branch_of_any_session(name in "([a.@{/ ~é-]|\\.lock){0,5}") {
        let branch = branch_name(&name);
        let check = git("/".as_ref()).args(["check-ref-format", "--branch", &branch]).output().unwrap();
        prop_assert!(check.status.success() && branch.matches('/').count() == 1, "{}", branch);
    }
}
