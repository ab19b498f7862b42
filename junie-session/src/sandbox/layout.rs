//! Tells the sandbox where Junie's things are.

use std::fs;
use std::path::{Path, PathBuf};

use junie_env::{HostTask, Vars};
use junie_sandbox::{Layout, credential_paths};
use junie_share::Shared;

use crate::Error;
use crate::settings::Settings;

/// Where macOS keeps the credential store, below the home.
const KEYCHAINS: &str = "Library/Keychains";

pub(super) fn layout(settings: &Settings, vars: &Vars, shared: &Shared) -> Result<Layout, Error> {
    let (dir, config, options) = (&settings.dir, settings.config(), &settings.options);
    let home = junie_env::real_home(vars)?;
    let mut secrets = credential_paths(&home, |name| vars.non_blank(name));
    if !settings.child_env.has_key(vars) {
        secrets.retain(|path| *path != home.join(KEYCHAINS));
    }
    secrets.extend(own_secrets(&home, vars));
    secrets.extend_from_slice(&shared.hide);
    let task = HostTask::of(vars);
    secrets.extend(task.iter().filter_map(HostTask::context_folder));

    let relay = settings.boundaries.relay.program().ok();
    let programs = || relay.iter().chain(&config.network.trust_store).cloned();
    // History and the adapter's notes lie beside these, and stay hidden.
    let staged = ["config", "instructions", "assets"].map(|name| dir.root().join(name));
    let trusted = (options.guard_files.iter())
        .chain(&options.user_configs)
        .chain(&config.model_profiles)
        .chain(&shared.sources)
        .chain(shared.searched.iter().filter(|it| !it.starts_with(&home)))
        .cloned()
        .chain(programs())
        .chain(junie_env::bootstrap_dir(vars).ok())
        .chain([settings.state_dir.clone()]);
    let host_notes = task.iter().flat_map(HostTask::note_folders);
    let host_context = task.iter().filter_map(HostTask::own_context);
    let needed =
        (programs().chain(staged).chain([dir.gate()])).chain(host_context.map(Path::to_owned));
    let own = [dir.home(), dir.data(), dir.cache()].into_iter();
    Ok(Layout {
        agent: "junie",
        project: options.project.clone(),
        sessions: settings.state_dir.join("caches"),
        session: dir.root(),
        own: own.chain(shared.own_caches().cloned()).collect(),
        needed: needed.collect(),
        secrets,
        trusted: trusted.collect(),
        tools_read: shared.read.clone(),
        tools_write: shared.write.iter().cloned().chain(host_notes).collect(),
        home,
    })
}

/// The executable and its folder; from a `bin` folder, also the one above, for the runtime.
pub(super) fn install(executable: &Path) -> Vec<PathBuf> {
    let Ok(executable) = fs::canonicalize(executable) else {
        return Vec::new();
    };
    let mut paths: Vec<_> = executable.ancestors().take(3).map(Path::to_owned).collect();
    let is_inner = |folder: &PathBuf| folder.ends_with("bin") || folder.ends_with("MacOS");
    if !paths.get(1).is_some_and(is_inner) {
        paths.truncate(2);
    }
    paths
}

/// The credentials of the user's own Junie and of One Works, and the sessions of all projects.
pub(crate) fn own_secrets(home: &Path, vars: &Vars) -> Vec<PathBuf> {
    let usual = [
        ".junie",
        ".oneworks/projects",
        ".oneworks/.oo.config.json",
        ".oneworks/.oo.config.yaml",
    ];
    let moved = [
        vars.non_blank("JUNIE_HOME").map(PathBuf::from),
        junie_env::projects_dir(vars).ok(),
    ];
    let moved = moved.into_iter().flatten();
    moved
        .filter(|folder| folder.is_absolute() && !home.starts_with(folder))
        .chain(usual.map(|path| home.join(path)))
        .collect()
}
