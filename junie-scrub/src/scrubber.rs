//! The full scrub: known values, and whatever else looks like a credential.

use std::borrow::Cow;

use serde_json::Value;

use crate::json::reader::Reader;
use crate::json::walk::{Redactor, Strength, Walk};
use crate::{Error, KnownSecrets, Removal, Scrub, Scrubbed};

/// Removes known values, and credentials that it can tell by name or form.
///
/// An entry whose key names a credential, or whose value is nothing but a secret, is dropped.
/// In a list, and inside a longer string, the secret gives way to [`MARKER`](crate::MARKER).
#[derive(Clone, Debug, Default)]
pub struct Scrubber {
    known: KnownSecrets,
}

impl Scrubber {
    /// A scrubber that also knows these values.
    pub fn new(known: KnownSecrets) -> Self {
        Self { known }
    }

    /// Scrubs a JSON document. A clean one comes back byte for byte, apart from a BOM.
    ///
    /// # Errors
    ///
    /// [`Error::JsonInvalid`] if `json` is not one JSON value.
    pub fn scrub_json(&self, json: &str) -> Result<Scrubbed<String>, Error> {
        Scrubbed::collect(|output, report| self.scrub_json_into(json, output, report))
    }

    /// Like [`Scrubber::scrub_json`], but it keeps neither the output nor the report, which can
    /// both be far larger than `json`. The pieces of the output are small, so buffer them.
    ///
    /// # Errors
    ///
    /// [`Error::JsonInvalid`] if `json` is not one JSON value. Nothing has been handed out then.
    pub fn scrub_json_into(
        &self,
        json: &str,
        mut output: impl FnMut(&str),
        mut report: impl FnMut(&Removal),
    ) -> Result<(), Error> {
        let mut walk = Walk::new(
            Reader::new(json)?,
            self.redactor(),
            &mut output,
            &mut report,
        );
        walk.value();
        walk.rewriter.finish();
        Ok(())
    }

    /// Scrubs a parsed document.
    ///
    /// # Errors
    ///
    /// [`Error::JsonInvalid`] if serde_json cannot read the result back.
    pub fn scrub_value(&self, value: &Value) -> Result<Scrubbed<Value>, Error> {
        let Scrubbed { output, report } = self.scrub_json(&value.to_string())?;
        let output = serde_json::from_str(&output).map_err(Error::from_json)?;
        Ok(Scrubbed { output, report })
    }

    fn redactor(&self) -> Redactor<'_> {
        Redactor::new(&self.known, Strength::Full)
    }
}

impl Scrub for Scrubber {
    fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match self.redactor().redact(text.into()) {
            Some((redacted, _)) => Cow::Owned(redacted),
            None => Cow::Borrowed(text),
        }
    }
}
