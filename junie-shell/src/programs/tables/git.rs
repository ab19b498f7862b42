//! Git, and the other tools for version control.

use super::git_discards::{checked_out, cleaned, has_only, reset, restored};
use crate::arg::Arg;
use crate::file_use::Access::{Look, Mention, Read, Write};
use crate::programs::arguments::Arguments;
use crate::programs::program::{Created, Files, Program, Runs, program, reader, used};
use crate::risk::Risk::{self, Computed, Credentials, Discard, GitFolder, Outside, Publish, Push};
use crate::wildcard::matches_any;

pub(super) const PROGRAMS: &[Program] = &[
    program("git")
        .valued("-c --git-dir --work-tree --namespace --config-env")
        .folder("-C")
        .changes_folder("add am apply checkout cherry-pick commit merge pull rebase reset restore revert stash switch update-index")
        .settings("color.* core.quotepath=* core.pager=cat core.pager=")
        .synonyms("-f|--force")
        .globals("--no-pager -P --no-optional-locks --literal-pathspecs --no-replace-objects")
        .asks(&[("-c=alias.*", Computed)])
        .no_files()
        .subcommands(GIT),
    program("git-filter-repo bfg").asks(&[("", Discard)]),
    program("hg sl")
        .valued("-R -m")
        .asks(&[
            ("push", Push),
            ("revert|purge|strip", Discard),
            ("update|up -C|--clean", Discard),
        ])
        .reads(&["status|st|log|diff|annotate|cat|root !--config !-o|--output"]),
    program("svn")
        .valued("-m")
        .asks(&[("commit|ci|import", Push), ("revert", Discard)])
        .reads(&["status|st|info !-u|--show-updates"]),
    program("jj")
        .valued("-R -m -r")
        .asks(&[("git push", Push), ("abandon|restore", Discard)]),
    program("gt").asks(&[("submit|ss", Push)]),
];

const HISTORY_OPTIONS: &str =
    "-n -S -G -L --grep --author --committer --since --until --after --before --max-count --skip";

const GIT: &[Program] = &[
    // Reading.
    reader("status ls-files ls-tree rev-parse merge-base describe name-rev show-ref show-branch for-each-ref \
        count-objects check-ignore check-attr check-mailmap check-ref-format cherry var version verify-commit verify-tag")
        .all(Look),
    reader("log shortlog whatchanged rev-list").valued(HISTORY_OPTIONS).outputs("--output").files(history),
    reader("show diff diff-tree diff-index diff-files range-diff cat-file blame annotate")
        .valued(HISTORY_OPTIONS)
        .inputs("--contents")
        .outputs("--output")
        .files(contents),
    program("grep")
        .valued("-e -A -B -C -m")
        .inputs("-f")
        .files(|arguments| used(arguments.operands().skip(usize::from(!arguments.has("-e -f"))), Read))
        .reads(&["!-O|--open-files-in-pager"]),
    program("fsck").reads(&["!--lost-found"]),
    program("help").reads(&["!-w|--web"]),
    program("hash-object").reads(&["!-w"]),
    program("symbolic-ref").reads(&["* $ !-d|--delete"]),
    program("notes").valued("-m").reads(&["$", "list|show"]),
    // Reading or changing, by their arguments.
    program("branch")
        .no_files()
        .valued("--sort --format --points-at")
        .asks(&[("-D", Discard), ("-f|--force", Discard)])
        .reads(&["$", "-l|--list|--contains|--no-contains|--merged|--no-merged"])
        .reads_if(|arguments| {
            !arguments.may_have("-d -D -m -M -c -C -f -u --delete --move --copy --force --set-upstream-to --unset-upstream --edit-description --no-list")
        }),
    program("tag")
        .no_files()
        .valued("-m --message --sort --format --points-at")
        .reads(&["$ !-d|--delete", "-l|--list|-n|--contains|--no-contains|--merged|--no-merged !-d|--delete"]),
    program("stash")
        .no_files()
        .valued("-m --message")
        .outputs("--output")
        .globals("-q --quiet")
        .asks(&[("drop|clear", Discard)])
        .reads(&["list|show"])
        .reads_if(|arguments| arguments.separator != Some(0)),
    program("remote").no_files().globals("-v --verbose").reads(&["$", "get-url", "show $", "show -n"]),
    program("config")
        .valued("-f --file --type --default")
        .files(|arguments| used(arguments.values("-f --file"), if reads_config(arguments) { Read } else { Write }))
        .asks_if(config_risk)
        .reads(&["!-e|--edit"])
        .reads_if(reads_config),
    program("reflog")
        .outputs("--output")
        .asks(&[("expire|delete|drop", Discard)])
        .reads(&["!expire|delete|drop|write"]),
    program("worktree")
        .valued("-b -B --reason")
        .files(|arguments| used(arguments.operands().skip(1).take(1), Write))
        .asks(&[("remove -f|--force", Discard)])
        .scope(|arguments| arguments.operand(1).cloned())
        .reads(&["list"]),
    program("submodule")
        .runs(Runs::Line("foreach"))
        .globals("-q --quiet")
        .asks_if(|arguments| arguments.all.iter().any(|arg| matches_any("-f --force", &arg.text)).then_some(Discard))
        .reads(&["$", "status|summary"]),
    program("bisect").runs(Runs::Tool("run")).reads(&["log"]),
    program("lfs").asks(&[("push", Push)]).reads(&["ls-files|status|env|version"]),
    program("clean")
        .all(Look)
        .valued("-e --exclude")
        .asks(&[("!-n", Discard)])
        .discards(cleaned)
        .reads(&["-n|--dry-run !--no-dry-run"]),
    program("apply").reads(&["--check|--stat|--numstat|--summary !--apply !--build-fake-ancestor"]),
    // Changing.
    program("push send-pack http-push").network().valued("-o --push-option --repo").asks(&[("!-n|-h", Push)]),
    program("subtree svn p4").valued("-P --prefix -m").asks(&[("push|dcommit|submit", Push)]),
    program("flow").asks(&[("* publish", Push)]),
    program("send-email").asks(&[("", Publish)]),
    program("reset").all(Look).asks(&[("--hard|--merge", Discard)]).discards(reset),
    program("restore")
        .valued("-s --source")
        .all(Look)
        .asks(&[("!-S|--staged", Discard), ("-W|--worktree", Discard)]).discards(restored),
    program("checkout")
        .valued("-b -B --orphan")
        .all(Look)
        .asks(&[("-f|--force|-p|--patch|--ours|--theirs|--pathspec-from-file", Discard), ("* -B", Discard)])
        .asks_if(|arguments| checks_out_files(arguments).then_some(Discard)).discards(checked_out),
    program("switch")
        .valued("-c -C --create --force-create")
        .no_files()
        .asks(&[("-f|--force|--discard-changes", Discard), ("* -C|--force-create", Discard)]),
    program("checkout-index").asks(&[("-f|--force", Discard)]),
    program("read-tree").asks(&[("--reset -u", Discard)]),
    program("rm")
        .files(|arguments| used(arguments.operands(), if arguments.has("--cached") { Look } else { Write }))
        .asks(&[("-f|--force !--cached", Discard)]),
    program("mv").all(Write).moves_files(),
    program("filter-branch filter-repo prune").asks(&[("!-n", Discard)]),
    program("gc").asks(&[("--prune=now|all", Discard)]),
    program("update-ref").asks(&[("-d", Discard)]),
    program("credential credential-store credential-osxkeychain credential-manager").asks(&[("fill|get", Credentials)]),
    program("commit merge cherry-pick revert").valued("-m --message").inputs("-F --file").all(Look),
    program("add update-index").all(Look),
    program("rebase").valued("-x --exec").lines("-x --exec").no_files(),
    program("fetch pull ls-remote").network().no_files(),
    program("clone")
        .network()
        .valued("-b --branch --depth -o --origin -c --config --filter --reference -j --jobs")
        .files(|arguments| used([arguments.operand(1).unwrap_or(&Arg::literal("."))], Write))
        .creates(|arguments| {
            // It fails if the folder holds anything.
            let folder = arguments.operand(1).filter(|_| arguments.positions.len() == 2);
            folder.into_iter().flat_map(|folder| [(folder.clone(), Created::Folder), (folder.clone(), Created::Repository)]).collect()
        }),
    program("init").valued("-b --initial-branch --template").all(Write).creates(|arguments| {
        let folder = arguments.operand(0).cloned().unwrap_or(Arg::literal("."));
        let is_plain = has_only(arguments, "-q --quiet -b --initial-branch");
        is_plain.then_some((folder, Created::Repository)).into_iter().collect()
    }),
    program("archive format-patch").outputs("-o --output --output-directory").all(Mention),
];

/// `HEAD:.env` names the file `.env`.
fn contents(arguments: &Arguments<'_>) -> Files {
    let access = if arguments.has("--stat --name-only --name-status --quiet") {
        Look
    } else {
        Read
    };
    let paths = arguments.operands().filter(|arg| {
        !arg.text.starts_with(":!") && !arg.text.starts_with(":(") && !arg.text.starts_with(":^")
    });
    paths
        .map(|arg| {
            (
                arg.with_text(arg.text.rsplit(':').next().unwrap_or_default()),
                access,
            )
        })
        .collect()
}

fn history(arguments: &Arguments<'_>) -> Files {
    match arguments.has("-p -u --patch") {
        true => contents(arguments),
        false => used(arguments.operands(), Look),
    }
}

const BRANCH_NAMES: &str = "feature/* feat/* fix/* bugfix/* hotfix/* release/* chore/* origin/* upstream/* dependabot/* renovate/*";

/// `git checkout` takes a branch or files. One operand is told from a branch by its looks.
fn checks_out_files(arguments: &Arguments<'_>) -> bool {
    let is_file = |arg: &Arg| {
        let extension = arg
            .file_name()
            .rsplit_once('.')
            .map(|(_, extension)| extension);
        let has_extension = extension.is_some_and(|text| {
            text != "x"
                && text.len() <= 10
                && text.starts_with(char::is_alphabetic)
                && text.chars().all(char::is_alphanumeric)
        });
        (has_extension && !matches_any(BRANCH_NAMES, &arg.text))
            || arg.is_pattern
            || arg.text.contains('*')
            || arg.text.starts_with(['.', '/', ':'])
            || arg.text.ends_with('/')
            || matches_any(
                "src src/* lib tests docs packages/* Makefile Dockerfile Gemfile LICENSE README",
                &arg.text,
            )
    };
    let count = arguments.positions.len();
    let makes_branch = arguments.has("-b -B --orphan --detach -t --track");
    arguments.separator.is_some_and(|before| count > before)
        || (!makes_branch && (count > 1 || arguments.operands().any(is_file)))
}

fn reads_config(arguments: &Arguments<'_>) -> bool {
    let changes = arguments.may_have(
        "--add --unset --unset-all --replace-all --rename-section --remove-section -e --edit",
    );
    let first = arguments
        .operand(0)
        .map_or("list", |first| first.text.as_str());
    let is_query = arguments.has("--get --get-all --get-regexp --get-urlmatch")
        || matches!(first, "get" | "list");
    !changes && (is_query || (arguments.positions.len() == 1 && first.contains('.')))
}

/// Settings that make git run a program.
const COMMAND_SETTINGS: &str = "alias.* core.hookspath core.fsmonitor core.sshcommand core.pager credential.* include* filter.*";

fn config_risk(arguments: &Arguments<'_>) -> Option<Risk> {
    if reads_config(arguments)
        || arguments
            .operand(0)
            .is_some_and(|key| key.text == "safe.directory")
    {
        None
    } else if arguments.may_have("--global --system") {
        Some(Outside)
    } else {
        arguments
            .operands()
            .take(2)
            .any(|key| matches_any(COMMAND_SETTINGS, &key.text))
            .then_some(GitFolder)
    }
}
