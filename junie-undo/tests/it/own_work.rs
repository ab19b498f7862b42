use junie_undo::Discard;

use crate::world::{COMMIT_ALL, World};

/// `clean`, `crlf` and `src/lib` are as committed. The rest is the user's work of some kind.
fn world() -> World {
    World::new(&format!(
        "mkdir src; for f in clean dirty staged hidden deleted src/lib; do echo $f > $f; done
         printf '.env\\n*.pyc\\nbuild/\\n' > .gitignore; echo 'crlf eol=crlf' > .gitattributes; printf 'a\\r\\n' > crlf
         {COMMIT_ALL}; echo mine | tee -a dirty staged .env untracked; git add staged; rm deleted
         echo mine >> hidden; git add hidden; git show HEAD:hidden > hidden"
    ))
}

fn discard(world: &World, command: &str) -> Discard {
    let (kind, names) = command.split_once(' ').unwrap();
    let paths: Vec<_> = names
        .split(' ')
        .map(|name| world.project.path().join(name))
        .collect();
    match kind {
        "rm" => Discard::Delete(paths),
        "restore" => Discard::RevertToIndex(paths),
        "checkout-head" => Discard::RevertToHead(paths),
        "reset" => Discard::ResetHard(paths[0].clone()),
        _ => Discard::Clean {
            paths,
            ignored: kind == "clean-x",
        },
    }
}

/// Runs `work` as the turn, and checks which commands would destroy only that.
fn check(world: &World, work: &str, own: &[&str], not_own: &[&str]) {
    let recording = world.begin();
    world.project.sh(work);
    for command in own.iter().chain(not_own) {
        assert_eq!(
            recording.is_own_work(&discard(world, command)),
            own.contains(command),
            "{command}"
        );
    }
}

#[test]
fn only_what_the_turn_created_may_be_deleted() {
    check(
        &world(),
        "mkdir -p new/__pycache__ build empty moved secret copied replaced; echo x | tee new/a new/__pycache__/a.pyc build/out src/new src/new.pyc
         mv untracked moved; mv .env secret; cp clean copied; cp dirty replaced; rm dirty; ln -s src link; git init -q repo",
        &["rm new", "rm build empty", "rm src/new", "rm copied", "rm src/../new/"],
        &["rm src", "rm clean", "rm new clean", "rm moved", "rm secret", "rm replaced", "rm src/new.pyc", "rm missing", "rm link/", "rm repo", "rm .", "rm .."],
    );
}

#[test]
fn only_a_file_in_which_the_user_had_no_work_may_be_reverted() {
    check(
        &world(),
        "echo x | tee -a clean dirty staged hidden; printf 'b\\r\\n' > crlf; rm src/lib",
        &[
            "restore clean crlf",
            "restore src/lib",
            "restore src",
            "restore staged",
            "checkout-head clean",
        ],
        &[
            "restore dirty",
            "restore .",
            "restore deleted",
            "restore .gitignore",
            "checkout-head staged",
            "checkout-head hidden",
            "reset .",
        ],
    );
    check(&world(), "mv .env clean", &[], &["restore clean"]);
}

#[test]
fn a_clean_checkout_may_be_reset_and_cleaned() {
    let world = World::new(&format!(
        "echo 1 | tee a b; echo .env > .gitignore; {COMMIT_ALL}; touch .env"
    ));
    check(&world, "", &[], &["reset .", "clean ."]);
    check(
        &world,
        "echo 2 | tee a added loose; git add added; git rm -q b; mkdir dir; touch dir/x",
        &["reset .", "clean .", "clean-x dir"],
        &["clean-x ."],
    );
    check(
        &world,
        "touch newer",
        &["clean newer"],
        &["reset .", "clean ."],
    );
    check(
        &World::new(""),
        "touch a",
        &["rm a"],
        &["clean .", "restore a"],
    );
}

#[test]
fn nothing_is_the_turns_own_beside_another_sessions_turn() {
    let world = World::new("");
    let _other = world.open("other", world.next_turn());
    check(&world, "mkdir new", &[], &["rm new"]);
}

#[test]
fn what_will_be_destroyed_is_saved_first() {
    let world = world();
    let recording = world.begin();
    world
        .project
        .sh("mkdir new; echo typed | tee new/a new/a.pyc");
    assert_eq!(
        recording.save_own_work(&discard(&world, "rm src")).unwrap(),
        None
    );
    let saved = recording
        .save_own_work(&discard(&world, "rm new"))
        .unwrap()
        .unwrap();
    let back = format!("rm -r new; cp -R '{}/.' .; cat new/*", saved.display());
    assert_eq!(world.project.sh(&back), "typed\ntyped\n");
}

#[test]
fn a_new_file_in_the_place_of_the_users_is_not_the_turns_own() {
    let work = "echo x > new; mv new untracked";
    check(&world(), work, &[], &["rm untracked"]);
}

#[test]
fn nothing_may_be_reverted_in_the_middle_of_a_merge() {
    let work = "echo x >> clean; git rev-parse HEAD > .git/MERGE_HEAD";
    check(&world(), work, &[], &["restore clean"]);
}

#[test]
fn what_is_too_large_to_save_in_time_is_not_discarded_unasked() {
    // Sparse files of 9 MiB. One is small enough, and all together are not.
    let work =
        "mkdir big; for n in $(seq 29); do dd if=/dev/null of=big/$n bs=1048576 seek=9; done";
    check(&World::new(""), work, &["rm big/1"], &["rm big"]);
}
