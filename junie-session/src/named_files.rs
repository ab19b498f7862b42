//! Reads the files that a config names. A relative path starts at the project.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use junie_env::ModelProfile;
use junie_hooks::OutputSchema;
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
            junie_env::read_document(&text("the output schema", &file)?).map_err(|cause| {
                let message = format!("the output schema {} {cause}", file.display());
                Error::new(junie_codes::OUTPUT_SCHEMA_INVALID, message).caused_by(cause)
            })?
        }
        Some(schema) => schema.clone(),
    };
    Ok(Some(OutputSchema::new(&schema)?))
}

fn text(what: &str, file: &Path) -> Result<String, Error> {
    let refusal =
        |code, problem: &str| Error::new(code, format!("{what} {} {problem}", file.display()));
    let mut text = String::new();
    let limit = Config::MAX_BYTES as u64 + 1;
    match File::open(file).and_then(|file| {
        DecodeReaderBytes::new(file)
            .take(limit)
            .read_to_string(&mut text)
    }) {
        Ok(length) if length <= Config::MAX_BYTES => Ok(text),
        Ok(_) => Err(refusal(
            junie_codes::INPUT_TOO_LARGE,
            "is over 1 MiB; check that it is the right one",
        )),
        Err(cause) if cause.kind() == io::ErrorKind::InvalidData => Err(refusal(
            junie_codes::INPUT_NOT_TEXT,
            "is not UTF-8 text; save it as UTF-8",
        )),
        Err(cause) => Err(refusal(
            junie_codes::INPUT_UNREADABLE,
            &format!("cannot be read: {cause}; check its path"),
        )
        .caused_by(cause)),
    }
}
