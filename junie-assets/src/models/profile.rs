//! One profile: read as its user saved it, and written without its keys.

use std::fmt;
use std::path::Path;

use junie_document::{read_document, read_document_as_typed};
use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub, Scrubber, SecretString};
use secrecy::ExposeSecret;
use serde_json::Value;

use super::fields::{API_KEY, Field, HEADERS, Part, fields_in};
use crate::error::Error;
use crate::passed::Passed;

/// The profile itself and its two roles, which have the same fields.
const SECTIONS: [&str; 3] = ["", "/primaryModel", "/fasterModel"];
const MAX_BYTES: usize = 65_536;
const EXTENSIONS: [&str; 4] = ["json", "jsonc", "yaml", "yml"];

/// How to reach a model of the user's own, such as Ollama's or a gateway's.
/// Junie selects it as `custom:<name>`.
#[derive(Clone)]
pub struct ModelProfile {
    name: String,
    /// Everything but `apiKey` and `extraHeaders`.
    settings: Value,
    fields: Vec<Field>,
}

impl ModelProfile {
    /// Reads a profile in JSON, with or without comments, or in YAML. It is named as `file` is,
    /// without the extension; `file` is not opened.
    ///
    /// # Errors
    ///
    /// If the text does not parse or is over 64 KiB, has no `baseUrl`, or has a key or a header
    /// that is neither text nor a `${NAME}`.
    pub fn parse(file: &Path, text: &str) -> Result<Self, Error> {
        let unnamed = "the file's name is used as the model's name, so save it as NAME.json";
        let name = Self::name_of(file).ok_or(Error::ModelProfileInvalid(unnamed))?;
        if text.len() > MAX_BYTES {
            return Err(Error::ModelProfileInvalid(
                "it is over 64 KiB; check that it is the right file",
            ));
        }
        let mut settings = read_document(text).map_err(Error::ModelProfileUnparsed)?;
        // A key may be all digits.
        let typed = read_document_as_typed(text).map_err(Error::ModelProfileUnparsed)?;
        let has_url = |section: &str| {
            typed
                .pointer(section)
                .is_some_and(|s| s["baseUrl"].is_string())
        };
        if !SECTIONS.into_iter().any(has_url) {
            return Err(Error::ModelProfileInvalid(
                "it has no `baseUrl`; give the model's `id`, its whole endpoint as `baseUrl`, and its `apiType`",
            ));
        }
        let mut fields = Vec::new();
        for section in SECTIONS {
            match settings.pointer_mut(section) {
                Some(Value::Object(entries)) => {
                    entries.retain(|key, _| key != API_KEY && key != HEADERS);
                    fields.extend(fields_in(&typed, section)?);
                }
                Some(Value::Null) | None => {}
                Some(_) => {
                    let reason = r#"write `primaryModel` and `fasterModel` as {"id": "…"}"#;
                    return Err(Error::ModelProfileInvalid(reason));
                }
            }
        }
        Ok(Self {
            name: name.to_owned(),
            settings,
            fields,
        })
    }

    /// The name that the profile in `file` has, unless that file cannot hold one.
    pub fn name_of(file: &Path) -> Option<&str> {
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        let name = match EXTENSIONS.iter().any(|known| extension == *known) {
            true => file.file_stem(),
            false => file.file_name(),
        };
        name?.to_str().filter(|name| *name != "-")
    }

    /// What follows `custom:` in the model's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn urls(&self) -> impl Iterator<Item = String> {
        let url = |section| self.settings.pointer(section)?["baseUrl"].as_str();
        SECTIONS.into_iter().filter_map(url).map(str::to_owned)
    }

    /// The literal keys and their variables, for the profile at this position among a session's.
    pub(crate) fn keys(&self, position: usize) -> Vec<(String, SecretString)> {
        let parts = self.fields.iter().flat_map(|field| &field.parts);
        let keys = parts.filter_map(|part| match part {
            Part::Key(key) => Some(key.clone()),
            _ => None,
        });
        key_variables(position).zip(keys).collect()
    }

    /// The file's content, with a reference in the place of each key.
    pub(crate) fn to_file(
        &self,
        position: usize,
        passed: &Passed,
        secrets: &KnownSecrets,
    ) -> Result<(Value, Vec<Problem>), Error> {
        let (mut content, mut warnings) = self.scrubbed_settings(position, secrets)?;
        let mut key_variables = key_variables(position);
        for field in &self.fields {
            let mut text = String::new();
            for part in &field.parts {
                match part {
                    Part::Text(literal) => text += &secrets.scrub(literal),
                    Part::Key(_) => text.extend(key_variables.next().as_deref().map(reference)),
                    Part::Variable(name) => {
                        text += &reference(name);
                        warnings.extend(self.unless_passed(name, passed));
                    }
                }
            }
            if let Some(section @ Value::Object(_)) = content.pointer_mut(field.section) {
                match &field.header {
                    Some(header) => section[HEADERS][&*secrets.scrub(header)] = text.into(),
                    None => section[API_KEY] = text.into(),
                }
            }
        }
        warnings.dedup();
        Ok((content, warnings))
    }

    /// Junie expands no variable in the other fields, so a key there cannot be moved.
    fn scrubbed_settings(
        &self,
        position: usize,
        secrets: &KnownSecrets,
    ) -> Result<(Value, Vec<Problem>), Error> {
        let own_keys = self.keys(position).into_iter().map(|(_, key)| key);
        let own_keys = own_keys.filter(|key| !junie_scrub::is_weak_secret(key.expose_secret()));
        let scrubbed = Scrubber::new(secrets.union(&KnownSecrets::new(own_keys)))
            .scrub_value(&self.settings)
            .map_err(|_| {
                Error::ModelProfileInvalid("it is too complex to check for secrets; simplify it")
            })?;
        let warning = scrubbed.report.first().map(|removal| {
            let message = format!(
                "the model profile `{}` has what looks like a credential at {}, which was removed; give keys in `apiKey` or `extraHeaders`",
                self.name, removal.pointer
            );
            Problem::warning(junie_codes::CONFIG_SECRET_REMOVED, message)
        });
        Ok((scrubbed.output, warning.into_iter().collect()))
    }

    fn unless_passed(&self, variable: &str, passed: &Passed) -> Option<Problem> {
        (!passed.reaches_junie(variable)).then(|| {
            let message = format!(
                "the model profile `{}` refers to {variable}, which Junie does not get; {}",
                self.name,
                passed.advice(variable)
            );
            Problem::warning(junie_codes::VARIABLE_NOT_PASSED, message)
        })
    }
}

impl fmt::Debug for ModelProfile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ModelProfile({})", self.name)
    }
}

/// A model's name may have a dot, as `qwen2.5` has.
fn key_variables(position: usize) -> impl Iterator<Item = String> {
    (1..).map(move |count: usize| format!("JUNIE_PROFILE_{position}_{count}_API_KEY"))
}

fn reference(variable: &str) -> String {
    format!("${{{variable}}}")
}
