//! What a name says of something that cannot be looked into: a task such as `deploy:prod`, a script
//! such as `release.sh`, or the subcommand of a program that the tables do not know.

use super::arguments::{Arguments, Flag};
use super::command::Command;
use crate::arg::Arg;
use crate::risk::Risk::{self, Data, Live, Publish};
use crate::wildcard::{is_listed, matches_any};

/// With one of these words, a task only prepares, tries or describes its job.
const HARMLESS: &str = "test tests spec lint check verify validate dry dryrun local localhost plan \
    diff notes changelog help prepare status logs list env vars utils helpers common";
/// After one of these first words, the rest of a name only says what the task is about.
const ABOUT: &str = "repro reproduce debug fix patch mock fake gen generate update";
const DEPLOYING: &str = "deploy redeploy undeploy destroy";
const DATABASES: &str =
    "db database schema migrate migration migrations prisma postgres mysql mongo tables";
const ERASING: &str = "reset drop wipe purge nuke truncate flush fresh recreate";
const LIVE_SYSTEMS: &str =
    "prod production staging infra tf terraform k8s kube helm aws s3 cluster";
const CHANGING: &str =
    "apply migrate push sync upload restart rollback promote delete teardown down";
/// These may stand before `release` when it is a verb. `build:release` names a kind of build.
const BEFORE_RELEASE: &str = "do make create cut trigger tag auto ci github gh npm semantic";
const ARTIFACTS: &str =
    "docker image images git tag tags pypi chart charts package packages release";

const SCRIPT_ENDINGS: &str = "sh bash zsh py js mjs cjs ts mts rb pl php ps1 bat cmd exe go";

/// After these subcommands, a word is a name and no verb, as in `ng generate component deploy`.
const TAKING_A_NAME: &str = "generate g new init create make add install startapp startproject help test lint \
    check format build compile show get list ls describe logs status search find view open edit";
/// After a verb, these make it a group that is only read, as in `deploy status`.
const READING: &str =
    "list ls status log logs show describe get info history validate check report help";
/// The operands of these programs are files or filters.
const CHECKERS: &str = "*test* *lint* *check* *fmt* *spec*";

/// The risk in the targets of `make` and its kind.
pub(super) fn of_targets(arguments: &Arguments<'_>) -> Option<Risk> {
    if arguments.has("-n --just-print --list --summary") {
        return None;
    }
    arguments
        .operands()
        .find_map(|target| of_task(&target.text))
}

/// The risk in the script that `npm` or its kind runs, with or without `run`.
pub(super) fn of_script(arguments: &Arguments<'_>) -> Option<Risk> {
    let (name, rest) = arguments
        .starting_at_operand(script_position(arguments))
        .split_first()?;
    of_task(&name.text).filter(|_| !is_trial(rest))
}

/// Which operand of `npm` or its kind names the script or the tool to run.
pub(super) fn script_position(arguments: &Arguments<'_>) -> usize {
    let is_run = |word: &Arg| is_listed("run run-script task", &word.text);
    match (arguments.operands().position(is_run), arguments.operand(0)) {
        (Some(run), _) => run + 1,
        (None, Some(first)) if first.text == "workspace" => 2,
        _ => 0,
    }
}

/// The risk in a script or a program that the tables do not know.
pub(super) fn of_unknown(command: &Command) -> Option<Risk> {
    if is_trial(&command.args) || matches_any(CHECKERS, &command.name) && !is_sequence(command) {
        return None;
    }
    let arguments = command.sort(&command.args);
    of_path(&command.path.text)
        .or_else(|| of_subcommand(&arguments))
        .or_else(|| of_options(&arguments))
}

/// As in `./build.sh --push` or `zappa update prod`.
fn of_options(arguments: &Arguments<'_>) -> Option<Risk> {
    let has_word = |list: &str| arguments.operands().any(|word| is_listed(list, &word.text));
    let is_switch = |flag: &Flag| flag.is("--push --deploy --broadcast") && flag.value.is_none();
    let changes_production =
        has_word("prod production") && has_word("update migrate sync apply rollback up");
    ((arguments.flags.iter().any(is_switch) && !has_word("check")) || changes_production)
        .then_some(Live)
}

/// As in `test-and-deploy.sh`.
fn is_sequence(command: &Command) -> bool {
    words(&command.name).iter().any(|word| word == "and")
}

fn is_trial(args: &[Arg]) -> bool {
    let options = "--help -h --dry --dry-run --dry-run=true --dryrun --noop --check --local -whatif \
        localhost --network=localhost";
    args.iter().any(|arg| matches_any(options, &arg.text))
}

/// The risk in the path of a script.
pub(super) fn of_path(path: &str) -> Option<Risk> {
    let mut names = path.rsplit(['/', '\\']);
    let file = names.next()?;
    let stem = match file.rsplit_once('.') {
        Some((stem, ending)) if matches_any(SCRIPT_ENDINGS, ending) => stem,
        _ => file,
    };
    match names.next() {
        Some(folder) if is_listed("test tests __tests__ spec examples", folder) => None,
        // `deploy/prod.sh`, but not the binary `target/release/main`.
        Some(folder)
            if stem != file && is_listed("index main run prod production staging", stem) =>
        {
            of_name(folder)
        }
        _ => of_name(stem),
    }
}

/// A file or a variable is no task, but `deploy/staging` and `deploy.prod` are.
pub(super) fn of_task(name: &str) -> Option<Risk> {
    let is_word = |ending: &str| {
        [DEPLOYING, LIVE_SYSTEMS, ERASING, "publish dev all"]
            .iter()
            .any(|list| is_listed(list, ending))
    };
    let is_file = name
        .rsplit_once('.')
        .is_some_and(|(_, ending)| !is_word(ending) || ending == "tf")
        || matches_any("*=* bin/* build/* out/* dist/* target/*", name);
    of_name(name).filter(|_| !is_file)
}

fn of_name(name: &str) -> Option<Risk> {
    words(name).split(|word| word == "and").find_map(of_words)
}

fn of_words(words: &[String]) -> Option<Risk> {
    let has = |list: &str| words.iter().any(|word| is_listed(list, word));
    let is_only = |list: &str| words.len() == 1 && has(list);
    let first = words.first()?;
    let releases = has("release") && (first == "release" || is_listed(BEFORE_RELEASE, first));
    if has(HARMLESS) || is_listed(ABOUT, first) {
        None
    } else if (has(DATABASES) && has(ERASING))
        || has("resetdb dropdb")
        || matches_any("*schema:load *migrate:undo:all", &words.join(":"))
    {
        Some(Data)
    } else if has(DEPLOYING)
        || (has(LIVE_SYSTEMS) && has(CHANGING))
        || is_only("ship deployment rollback promote teardown apply")
    {
        Some(Live)
    } else {
        let sends = is_only("push upload") || (has("push upload") && has(ARTIFACTS));
        (has("publish unpublish") || (releases && !has("build")) || sends).then_some(Publish)
    }
}

/// The words of `db:reset`, `deploy_prod` or `deployProd`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// What programs keep on servers, in the singular.
const RESOURCES: &str = "db database branch bucket cluster instance project app application service \
    site domain volume secret deployment server function stack table topic queue namespace worker";

/// A verb among the first few words, as in `ng deploy` or `turso db destroy orders`.
fn of_subcommand(arguments: &Arguments<'_>) -> Option<Risk> {
    let is_word = |text: &str| {
        let is_letter = |letter: char| letter.is_ascii_alphanumeric() || "-:".contains(letter);
        text.chars().all(is_letter)
    };
    let operands = arguments.operands().map(|operand| operand.text.as_str());
    let words: Vec<&str> = (operands.enumerate())
        .filter(|(number, text)| is_word(text) || !arguments.may_be_a_value(*number, ""))
        .map(|(_, text)| text)
        .take_while(|text| is_word(text))
        .take(4)
        .collect();
    let is_resource = |word: &&str| {
        let singulars = [Some(*word), word.strip_suffix('s'), word.strip_suffix("es")];
        singulars
            .into_iter()
            .flatten()
            .any(|word| is_listed(RESOURCES, word))
    };
    for (at, word) in words.iter().enumerate().take(3) {
        let (previous, next) = (words[..at].last(), words.get(at + 1));
        if is_listed(TAKING_A_NAME, word) || next.is_some_and(|next| is_listed(READING, next)) {
            return None;
        }
        let is_on_a_resource = previous.into_iter().chain(next).any(is_resource)
            || (*word == "delete" && previous.is_some_and(|group| group.ends_with('s')));
        let risk = match *word {
            "publish" | "unpublish" | "push" | "upload" => Some(Publish),
            "delete" | "remove" | "rm" | "drop" | "terminate" | "purge" | "reset" | "apply" => {
                is_on_a_resource.then_some(Live)
            }
            "deployment" => None,
            // `./build.sh release` and `artisan vendor:publish` stay on this machine.
            _ => of_name(word).filter(|risk| *risk != Publish),
        };
        if risk.is_some() {
            return risk;
        }
    }
    None
}
