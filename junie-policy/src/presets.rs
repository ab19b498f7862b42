//! What each preset says of an action.

use junie_shell::{Access, Action, Effect, FileUse, Location, Origin, Risk, UNKNOWN};

use crate::known_files;
use crate::places::{Places, Zone};
use crate::remedy;
use crate::settings::{Decision, Preset};
use crate::verdict::{Ruling, Source};

const WRITES: &str =
    "this session is read-only, and this changes files; describe the change instead";
const NETWORK: &str =
    "this session is read-only, and this uses the network; work with the files that are here";
const NOT_KNOWN: &str = "this session is read-only, and this is not known to only read; use Read, Grep, Glob or plain commands such as `cat`, `grep` and `git log`";

/// The preset's objection, if it has one.
pub(crate) fn judge(preset: Preset, action: &Action, places: &Places) -> Option<Ruling> {
    let source = Source::Preset { preset };
    if preset == Preset::None {
        return None;
    }
    if preset == Preset::ReadOnly {
        return Some(Ruling::new(
            Decision::Deny,
            read_only(action, places)?,
            source,
        ));
    }
    let risk = guarded(action, places)?;
    let mut ruling = Ruling::new(Decision::Ask, risk.reason(), source);
    ruling.remedy = remedy::of_action(action, Some(risk), places).or(ruling.remedy);
    Some(ruling)
}

fn guarded(action: &Action, places: &Places) -> Option<Risk> {
    let is_throwaway = |place: &FileUse| {
        let is_temporary = matches!(places.zone(&place.location), Zone::Temporary(_));
        place.is_new || (is_temporary && !place.location.may_hold(&places.project))
    };
    let is_harmless = !action.risk_scope.is_empty() && action.risk_scope.iter().all(is_throwaway);
    (action.risk.filter(|_| !is_harmless))
        .or(action.unreadable)
        .or_else(|| file_risks(action, places).next().map(|(_, risk)| risk))
}

/// Each file of an action that `guarded` asks about, and why.
pub(crate) fn file_risks<'a>(
    action: &'a Action,
    places: &'a Places,
) -> impl Iterator<Item = (&'a FileUse, Risk)> {
    // `bin` holds sources as often as output. Beside `obj`, it is that of .NET.
    let cleans_dotnet = action
        .files
        .iter()
        .any(|file| file.location.name() == "obj");
    let of_file = move |file: &FileUse| match file.access.changes() {
        true => change_risk(file, places).filter(|risk| {
            let is_output = file.is_new || (cleans_dotnet && file.location.name() == "bin");
            !(is_output && *risk == Risk::DeleteTree)
        }),
        false => known_files::reads_credentials(file, places).then_some(Risk::Credentials),
    };
    let files = action.files.iter().chain(&action.changed_folders);
    files.filter_map(move |file| Some((file, of_file(file)?)))
}

/// Whether `guarded` asks about an action only because it throws work away.
pub(crate) fn only_discards(action: &Action, places: &Places) -> bool {
    let is_plain_delete = |(file, risk): (&FileUse, Risk)| {
        risk == Risk::DeleteTree
            && file.access == Access::DeleteTree
            && !known_files::is_in_git_folder(&file.location)
            && !known_files::changes_guards(file, places)
    };
    matches!(action.risk, None | Some(Risk::Discard))
        && action.unreadable.is_none()
        && file_risks(action, places).all(is_plain_delete)
}

pub(crate) fn is_risky_to_delete(tree: &Location, places: &Places) -> bool {
    change_risk(&FileUse::new(tree.clone(), Access::DeleteTree), places).is_some()
}

fn change_risk(file: &FileUse, places: &Places) -> Option<Risk> {
    let location = &file.location;
    let is_tree = file.access == Access::DeleteTree;
    match places.zone(location) {
        Zone::Device => None,
        Zone::Project(path) if is_tree && !known_files::is_build_output(path) => {
            Some(Risk::DeleteTree)
        }
        Zone::Project(_) if is_tree && location.may_hold(&places.project) => Some(Risk::DeleteTree),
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

fn read_only(action: &Action, places: &Places) -> Option<&'static str> {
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
    Some(reason)
}
