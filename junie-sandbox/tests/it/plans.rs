//! From a profile to a plan, and from a plan to Seatbelt's arguments.

use std::path::{Path, PathBuf};

use junie_sandbox::{Access, Error, Profile, Seatbelt, credential_paths, real_path};
use proptest::prelude::*;

use crate::scratch::Scratch;

#[test]
fn nothing_can_be_hidden_in_a_writable_folder() {
    let scratch = Scratch::new("put open/.env secret; ln -s ../secret open/link; ln -s open alias");
    let open = || Profile::new().write([scratch.path("open")]);
    for hidden in scratch.paths(["open", "open/.env", "open/later", "alias/.env", "open/link"]) {
        let error = open().hide([&hidden]).plan().unwrap_err();
        assert!(
            matches!(error, Error::HiddenInWritable { .. }),
            "{hidden:?}"
        );
    }
    let [present, missing] = scratch.paths(["open/.env", "open/.npmrc"]);
    assert!(open().hide_secrets([&present]).plan().is_err());
    assert!(open().hide_secrets([missing]).plan().is_ok());
    assert!(open().hide([&present]).read([&present]).plan().is_ok());
}

#[test]
fn a_secret_that_links_into_a_writable_folder_needs_a_rule_of_its_own() {
    let scratch = Scratch::new("put open/id; mkdir .ssh; ln -s ../open/id .ssh/id");
    let profile = Profile::new()
        .write([scratch.path("open")])
        .hide_secrets([scratch.path(".ssh")]);
    let refused = profile.plan();
    assert!(
        matches!(&refused, Err(Error::HiddenInWritable { hidden, .. }) if hidden.ends_with("open/id")),
        "{refused:?}"
    );
    assert!(profile.read([scratch.path("open/id")]).plan().is_ok());
}

#[test]
fn a_secret_that_links_to_something_public_hides_nothing() {
    for public in ["/dev/null", "/nix/store/abc-netrc", "/gnu/store/abc-netrc"] {
        let scratch = Scratch::new(&format!("ln -s {public} .netrc"));
        let plan = Profile::new().hide_secrets([scratch.path(".netrc")]).plan();
        assert_eq!(plan.unwrap(), Profile::new().plan().unwrap(), "{public}");
    }
}

#[test]
fn a_link_that_a_child_could_have_made_opens_nothing() {
    let scratch = Scratch::new(
        "put secret/key public/a open/real/a earlier/a
        ln -s ../secret/key open/key; ln -s ../public open/public; ln -s real open/inner
        ln -s ../public earlier/public; ln -s open/public chain; ln -s public own",
    );
    let base = Profile::new()
        .write([scratch.path("open")])
        .hide([scratch.path("secret")])
        .distrust_links_in(scratch.path("earlier"));
    let write = |name| base.clone().write([scratch.path(name)]).plan();
    let read = |name| base.clone().read([scratch.path(name)]).plan();

    for plan in [
        write("open/public"),
        write("earlier/public"),
        write("chain"),
        read("open/key"),
    ] {
        assert!(matches!(plan, Err(Error::UntrustedLink { .. })), "{plan:?}");
    }
    for harmless in [write("open/inner"), read("open/public")] {
        assert_eq!(harmless.unwrap(), base.plan().unwrap());
    }
    let public = scratch.path("public");
    assert_eq!(write("own").unwrap().access(&public), Access::Write);
}

#[test]
fn a_path_resolves_as_the_system_would_and_need_not_exist() {
    let scratch =
        Scratch::new("mkdir -p a/b; ln -s a/b deep; ln -s gone dangling; ln -s loop loop");
    let real = |name| real_path(&scratch.path(name)).unwrap();
    assert_eq!(
        ["deep/../new", "dangling/x", "loop"].map(real),
        scratch.paths(["a/new", "gone/x", "loop"])
    );
}

#[test]
fn every_spelling_of_a_path_has_the_same_access() {
    for spelling in ["/u/a", "/u/a/", "/u//a", "/u/./a/."] {
        let hiding = Profile::new().hide([spelling]).plan().unwrap();
        let writing = Profile::new().write([spelling]).plan().unwrap();
        for path in ["/u/a", "/u/a/", "//u//a/b", "/u/./a/b/"].map(Path::new) {
            assert_eq!(hiding.access(path), Access::Hidden, "{spelling} {path:?}");
            assert_eq!(writing.access(path), Access::Write, "{spelling} {path:?}");
        }
    }
}

#[test]
fn variables_move_credentials_but_never_hide_the_whole_home() {
    let paths = credential_paths(Path::new("/home/u"), |name| match name {
        "KUBECONFIG" => Some("/k/one:relative:/k/two"),
        "DOCKER_CONFIG" => Some("/home/u"),
        _ => None,
    });
    let moved: Vec<_> = paths
        .iter()
        .filter(|it| !it.starts_with("/home/u"))
        .collect();
    assert_eq!(moved, ["/k/one", "/k/two"].map(Path::new));
    assert!(!paths.contains(&"/home/u".into()));
}

#[test]
fn seatbelt_gets_paths_as_parameters_only() {
    let profile = Profile::new()
        .write(["/u/my \"project\") (allow default", "/u/state/own"])
        .hide(["/u/.ssh", "/u/state"])
        .read(["/u/.ssh/known_hosts"]);
    let arguments = Seatbelt::arguments(&profile.plan().unwrap());
    insta::assert_snapshot!(
        "seatbelt_never_run",
        arguments.join("\n".as_ref()).to_str().unwrap()
    );
}

fn paths() -> impl Strategy<Value = Vec<PathBuf>> {
    prop::collection::vec("/no-such-root(/[ab]){1,4}".prop_map(PathBuf::from), 0..4)
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn an_optional_folder_refuses_nothing_and_uncovers_nothing(
        write in paths(), read in paths(), hide in paths(), optional in paths(), precious in paths(),
    ) {
        let required = Profile::new().write(&write).read(&read).hide(&hide);
        let wider = required.clone().write_if_safe(&optional).protect(&precious).plan();
        prop_assert_eq!(wider.is_ok(), required.plan().is_ok());
        let (Ok(wider), Ok(required)) = (wider, required.plan()) else { return Ok(()) };

        for path in [&write, &read, &hide, &optional, &precious].into_iter().flatten() {
            let (before, after) = (required.access(path), wider.access(path));
            if before == Access::Hidden || precious.contains(path) {
                prop_assert_eq!(after, before);
            }
            prop_assert!(after >= before);
        }
        for folder in &optional {
            let is_closed = wider.closed().iter().any(|closed| closed.folder == *folder);
            prop_assert!(is_closed || wider.access(folder) == Access::Write);
        }
    }

    #[test]
    fn a_plan_gives_what_was_asked_or_is_refused(
        write in paths(), read in paths(), hide in paths(), others in paths(),
    ) {
        let is_within = |path: &Path, folders: &[PathBuf]| folders.iter().any(|it| path.starts_with(it));
        let plan = Profile::new().write(&write).read(&read).hide(&hide).plan();
        prop_assert_eq!(plan.is_err(), hide.iter().any(|path| is_within(path, &write)));
        let Ok(plan) = plan else { return Ok(()) };

        for path in [&write, &read, &hide, &others].into_iter().flatten() {
            let access = plan.access(path);
            prop_assert_eq!(access == Access::Write, is_within(path, &write));
            prop_assert!(access == Access::Hidden || !hide.contains(path));
            prop_assert!(access != Access::Hidden || is_within(path, &hide));
            // Seatbelt relies on this order.
            let last = plan.rules().filter(|(rule, _)| path.starts_with(rule)).last();
            prop_assert_eq!(last.map_or(Access::Read, |(_, access)| access), access);
        }
    }
}
