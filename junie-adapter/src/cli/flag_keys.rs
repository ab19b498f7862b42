//! The config keys that flags set for one turn, whether they were typed now or are remembered.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use junie_assets::ModelProfile;
use junie_session::{Config, ConfigLayers, Error};
use junie_store::SessionSettings;
use junie_words::is_same_word;
use serde_json::Value;

use super::setting_flags::flag_of;

/// A session never remembers that its sandbox, its network guard or its preset was switched off.
const SWITCHED_OFF: [(&str, &str); 3] = [
    ("sandbox.mode", "off"),
    ("sandbox.network", "open"),
    ("policy.preset", "none"),
];

/// Each key by its path. `null` means that the key is to have no value.
#[derive(Default)]
pub(crate) struct FlagKeys(pub(super) BTreeMap<String, Value>);

impl FlagKeys {
    /// Lays these over the keys that the session remembers, and has it remember those that last.
    pub(crate) fn over(self, settings: &mut SessionSettings) -> Result<Self, Error> {
        if self.0.contains_key("modelProfiles") {
            settings.name_files("model-profile", self.profile_files());
            // A model of the cloud must not win over a profile that is named later.
            settings.keys.remove("model");
        }
        if self.0.contains_key("projectAssets") {
            settings.name_files("project-assets", Vec::new());
        }
        for flag in ["model-profile", "project-assets"] {
            settings.files_of(flag)?;
        }

        let mut of_turn = settings.keys.clone();
        for (key, value) in self.0 {
            if value.is_null() {
                settings.keys.remove(&key);
            } else if !lasts_one_turn(&key, &value) {
                settings.keys.insert(key.clone(), value.clone());
            }
            of_turn.insert(key, value);
        }
        Ok(Self(of_turn))
    }

    pub(crate) fn lay_over(&self, mut layers: ConfigLayers) -> Result<ConfigLayers, Error> {
        for (key, value) in &self.0 {
            layers = layers
                .set(key, value.clone())
                .map_err(|error| match flag_of(key) {
                    Some(flag) => Error::new(error.code(), format!("`--{flag}`: {error}")),
                    None => error.into(),
                })?;
        }
        Ok(layers)
    }

    /// Whoever names a model profile in a flag does not expect the code to go to the default cloud.
    pub(crate) fn choose_profile(&self, config: &mut Config) -> Result<(), Error> {
        let files = self.profile_files();
        let names: BTreeSet<&str> = files
            .iter()
            .filter_map(|file| ModelProfile::name_of(file))
            .collect();
        let model = self.0.get("model").and_then(Value::as_str).map(str::trim);
        let is_chosen = |name: &&str| config.model == Some(format!("custom:{name}"));
        let advice = match (model.filter(|model| !model.is_empty()), names.first()) {
            (Some(model), _) if names.contains(model) => format!(
                "`--model {model}` would be one of Junie's own models; write `--model custom:{model}` for the profile"
            ),
            (Some(_), _) | (_, None) => return Ok(()),
            (None, Some(name)) if names.len() == 1 => {
                config.model = Some(format!("custom:{name}"));
                return Ok(());
            }
            (None, Some(_)) if names.iter().any(is_chosen) => return Ok(()),
            (None, Some(name)) => format!(
                "`--model-profile` names several profiles; choose one, as in `--model custom:{name}`"
            ),
        };
        Err(Error::new(junie_codes::MODEL_INVALID, advice))
    }

    fn profile_files(&self) -> Vec<PathBuf> {
        let files = self.0.get("modelProfiles").and_then(Value::as_array);
        let files = files.into_iter().flatten().filter_map(Value::as_str);
        files.map(PathBuf::from).collect()
    }
}

fn lasts_one_turn(key: &str, value: &Value) -> bool {
    let word = value.as_str().unwrap_or_default();
    let is_off = |&(guard, off): &(&str, &str)| key == guard && is_same_word(word, off);
    key == "outputSchema" || SWITCHED_OFF.iter().any(is_off)
}
