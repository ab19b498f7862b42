//! What each preset says of an action.

use junie_shell::{Access, Action, Effect, FileUse, Origin, Risk, UNKNOWN};

use crate::known_files;
use crate::places::{Places, Zone};
use crate::settings::{Decision, Preset};
use crate::verdict::{Ruling, Source};

const WRITES: &str =
    "this session is read-only, and this changes files; describe the change instead";
const NETWORK: &str =
    "this session is read-only, and this uses the network; work with the files that are here";
const NOT_KNOWN: &str = "this session is read-only, and this is not known to only read; use Read, Grep, Glob or plain commands such as `cat`, `grep` and `git log`";

/// The preset's objection, if it has one.
pub(crate) fn judge(preset: Preset, action: &Action, places: &Places) -> Option<Ruling> {
    let (decision, reason) = match preset {
        Preset::Guarded => (Decision::Ask, guarded(action, places)?.reason()),
        Preset::ReadOnly => read_only(action, places)?,
    };
    Some(Ruling {
        decision,
        reason: reason.to_owned(),
        source: Source::Preset { preset },
    })
}

fn guarded(action: &Action, places: &Places) -> Option<Risk> {
    // `bin` holds sources as often as output. Beside `obj`, it is that of .NET.
    let cleans_dotnet = action
        .files
        .iter()
        .any(|file| file.location.name() == "obj");
    let of_file = |file: &FileUse| match file.access.changes() {
        true => change_risk(file, places).filter(|risk| {
            !(cleans_dotnet && *risk == Risk::DeleteTree && file.location.name() == "bin")
        }),
        false => known_files::reads_credentials(file, places).then_some(Risk::Credentials),
    };
    action.risk.or(action.unreadable).or_else(|| {
        action
            .files
            .iter()
            .chain(&action.changed_folders)
            .find_map(of_file)
    })
}

fn change_risk(file: &FileUse, places: &Places) -> Option<Risk> {
    let location = &file.location;
    let is_tree = file.access == Access::DeleteTree;
    match places.zone(location) {
        Zone::Device => None,
        Zone::Project(path) if is_tree && !known_files::is_build_output(path) => {
            Some(Risk::DeleteTree)
        }
        Zone::Unknown if is_tree => Some(Risk::DeleteTree),
        _ if known_files::changes_guards(file, places) => Some(Risk::GuardFile),
        Zone::Outside => Some(Risk::Outside),
        Zone::Temporary(path) => {
            let is_everything = path
                .chars()
                .all(|letter| matches!(letter, '*' | '/' | UNKNOWN));
            let holds_work =
                location.may_hold(&places.project) || location.may_hold(places.first_home());
            ((is_tree && is_everything) || (holds_work && file.access != Access::Write))
                .then_some(Risk::DeleteTree)
        }
        _ if known_files::is_in_git_folder(location) => Some(Risk::GitFolder),
        Zone::Unknown if location.path.origin >= Origin::Inherited => Some(Risk::UnknownTarget),
        Zone::Project("") if file.access == Access::Delete => Some(Risk::DeleteTree),
        Zone::Project(_) | Zone::Unknown => None,
    }
}

fn read_only(action: &Action, places: &Places) -> Option<(Decision, &'static str)> {
    let is_socket = |file: &FileUse| {
        ["/dev/tcp/", "/dev/udp/"]
            .iter()
            .any(|start| file.location.text().starts_with(start))
    };
    let reason = if let Some(unreadable) = action.unreadable {
        unreadable.reason()
    } else if action.effect == Effect::Network || action.files.iter().any(is_socket) {
        NETWORK
    } else if !action.changed_folders.is_empty()
        || action.files.iter().any(|file| file.access.changes())
    {
        WRITES
    } else if action
        .files
        .iter()
        .any(|file| known_files::reads_credentials(file, places))
    {
        Risk::Credentials.reason()
    } else if action.effect == Effect::Unknown {
        NOT_KNOWN
    } else {
        action.risk?.reason()
    };
    Some((Decision::Deny, reason))
}
