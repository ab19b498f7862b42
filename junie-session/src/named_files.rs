//! Reads the files that a config names. A relative path starts at the project.

use std::path::Path;

use junie_assets::ModelProfile;
use junie_checks::OutputSchema;
use serde_json::Value;

use crate::options::Options;
use crate::{Config, Error};

/// Adds the model profiles and the project's assets, and resolves the trust store.
pub(crate) fn load(options: &mut Options) -> Result<(), Error> {
    let Options {
        project,
        config,
        assets,
        ..
    } = options;
    if let Some(store) = &mut config.network.trust_store {
        *store = project.join(&store);
        if !store.is_file() {
            return Err(Error::invalid_config(format!(
                "`network.trustStore` is invalid: {} is not a file; check its path",
                store.display()
            )));
        }
    }
    // Of two with one name the earlier counts, and a flag's must win over a config's.
    for file in config.model_profiles.iter().rev() {
        let file = project.join(file);
        let profile = ModelProfile::parse(&file, &text("the model profile", &file)?);
        assets.models.push(profile.map_err(|cause| {
            Error::new(cause.code(), format!("{}: {cause}", file.display())).caused_by(cause)
        })?);
    }
    if config.project_assets {
        assets.add_project(project)?;
    }
    Ok(())
}

pub(crate) fn output_schema(options: &Options) -> Result<Option<OutputSchema>, Error> {
    let schema = match &options.config.output_schema {
        None => return Ok(None),
        Some(Value::String(file)) => {
            let file = options.project.join(file);
            junie_document::read_document(&text("the output schema", &file)?).map_err(|cause| {
                let message = format!("the output schema {} {cause}", file.display());
                Error::new(junie_codes::OUTPUT_SCHEMA_INVALID, message).caused_by(cause)
            })?
        }
        Some(schema) => schema.clone(),
    };
    Ok(Some(OutputSchema::new(&schema)?))
}

pub(crate) fn text(what: &str, file: &Path) -> Result<String, Error> {
    junie_document::read_text_file(file, Config::MAX_BYTES).map_err(|cause| {
        Error::new(cause.code(), format!("{what} {} {cause}", file.display())).caused_by(cause)
    })
}
