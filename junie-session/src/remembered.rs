//! Gives a session the settings that it remembers, and stores those of this turn.

use std::path::PathBuf;

use junie_assets::ProjectAssets;
use junie_git::Checkout;
use junie_scrub::KnownSecrets;
use junie_store::{SessionSettings, StoredSession};
use junie_trust::Writable;

use crate::options::Options;
use crate::sandbox::Sandbox;
use crate::settings::Settings;
use crate::{ConfigLayers, Continuation, Error, named_files};

/// Adds the session's remembered guards to the options, except where those name their own.
/// It returns what the session is to remember from now on.
pub(crate) fn recall(options: &mut Options, dir: &StoredSession) -> Result<SessionSettings, Error> {
    let settings = match options.applied_settings.take() {
        Some(applied) => applied,
        None => inherit_guards(options, dir)?,
    };
    let mode = options.named_permission_mode.or(settings.permission_mode);
    options.permission_mode = mode.unwrap_or_default();
    Ok(settings)
}

fn inherit_guards(options: &mut Options, dir: &StoredSession) -> Result<SessionSettings, Error> {
    let mut settings = match options.continuation {
        Continuation::Create => SessionSettings::default(),
        _ => dir.settings()?,
    };
    let mut layers = ConfigLayers::default();
    for file in settings.files_of("config")? {
        layers = layers.file(&named_files::text("the session's config", file)?)?;
        options.guard_files.push(file.clone());
    }
    for (key, value) in &settings.keys {
        layers = layers.set(key, value.clone())?;
    }

    options.config.note_strict_guards(&mut settings.keys);
    options.config.inherit_guards(layers.build()?);
    if let Some(mode) = options.named_permission_mode {
        settings.name_permission_mode(mode);
    }
    Ok(settings)
}

/// The settings are stored as they are, so they must hold no key.
pub(crate) fn refuse_keys(settings: &SessionSettings, keys: &KnownSecrets) -> Result<(), Error> {
    let mut values = settings.keys.iter();
    match values.find(|(_, value)| keys.found_in(value.to_string())) {
        Some((key, _)) => Err(Error::new(
            junie_codes::SECRET_IN_ARGUMENT,
            format!(
                "the value of `{key}` holds a secret, which the session would store; refer to it by its variable"
            ),
        )),
        None => Ok(()),
    }
}

/// Stores them, with a note of each settings file that Junie could change. It blocks.
pub(crate) fn store(settings: &Settings, sandbox: Option<&Sandbox>) -> Result<(), Error> {
    let project = &settings.options.project;
    // The checkout counts in a read-only turn too, since another session's Junie can write there.
    let top = Checkout::around(project).map(|found| found.top);
    let checkout = Writable::new([top.as_ref().unwrap_or(project)]);
    let is_writable = |file: &PathBuf| {
        checkout.may_have_changed(file) || sandbox.is_some_and(|sandbox| sandbox.can_write(file))
    };
    let mut remembered = settings.remembered.clone();
    for (flag, files) in settings_files(settings) {
        remembered.watch(flag, files.into_iter().filter(is_writable));
    }
    Ok(settings.dir.write_settings(&remembered)?)
}

/// The files that could widen a guard, each under the remembered flag that brings it in.
fn settings_files(settings: &Settings) -> Vec<(&'static str, Vec<PathBuf>)> {
    let (project, config) = (&settings.options.project, settings.config());
    let remembered = &settings.remembered;
    let flags = ["config", "model-profile", "mcp-config"];
    let mut files = Vec::from(flags.map(|flag| (flag, remembered.named(flag).to_vec())));

    let has_config = !remembered.named("config").is_empty();
    if has_config {
        let profiles = config.model_profiles.iter().map(|file| project.join(file));
        let by_flag = remembered.named("model-profile");
        files.push((
            "config",
            profiles.filter(|file| !by_flag.contains(file)).collect(),
        ));
    }
    if remembered.keys.contains_key("projectAssets") {
        files.push(("project-assets", ProjectAssets::settings_paths(project)));
    } else if has_config && config.project_assets {
        files.push(("config", ProjectAssets::settings_paths(project)));
    }
    files
}
