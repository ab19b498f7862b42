//! `--output-schema`: the JSON that an answer must hold.

use std::fmt;
use std::sync::Arc;

use jsonschema::{Draft, Validator};
use serde_json::Value;

use super::candidates::{Candidate, Place, for_each_candidate};
use crate::error::Error;

const MAX_ANSWER_BYTES: usize = 4 << 20;
const MAX_REASONS: usize = 10;

/// A checked JSON Schema for a turn's answer.
#[derive(Clone)]
pub struct OutputSchema {
    validator: Arc<Validator>,
    text: String,
}

impl OutputSchema {
    /// Compiles `schema`, as draft 2020-12 unless its `$schema` names another. Nothing is fetched.
    ///
    /// # Errors
    ///
    /// [`Error::SchemaInvalid`] if it is no valid schema, has keys but no keyword, or refers to
    /// another document.
    pub fn new(schema: &Value) -> Result<Self, Error> {
        if is_sample(schema) {
            return Err(Error::SchemaInvalid {
                place: String::new(),
                source: "it has no keyword such as `type` or `properties`, so any answer would fit"
                    .into(),
            });
        }
        let validator = jsonschema::options()
            .offline()
            .build(schema)
            .map_err(|error| Error::SchemaInvalid {
                place: match error.instance_path().as_str() {
                    "" => String::new(),
                    pointer => format!(" at {pointer}"),
                },
                source: error.into(),
            })?;
        Ok(Self {
            validator: Arc::new(validator),
            text: format!("{schema:#}"),
        })
    }

    /// The text that tells Junie of the schema. Add it to Junie's instructions.
    pub fn instructions(&self) -> String {
        format!(
            "# The form of your answer\n\nA program reads your final answer. It must hold exactly one JSON value that fits the JSON Schema below, in one fenced block marked `json`, with no comments. Put the JSON in the answer itself, not in a file, and do not repeat the schema.\n\n```json\n{}\n```\n",
            self.text
        )
    }

    /// The JSON in a report that fits the schema, in time linear in the report's length.
    ///
    /// Of several that fit, a fenced block beats JSON on lines of its own, which beats JSON inside a
    /// sentence. Among the first two kinds the last wins, and in sentences the longest.
    ///
    /// # Errors
    ///
    /// [`Error::AnswerInvalid`] if none fits, or the report is over 4 MiB. Its reasons name places
    /// and keys in the JSON, but quote no value.
    pub fn find_in(&self, report: &str) -> Result<Value, Error> {
        let invalid = |reasons: String| Error::AnswerInvalid { reasons };
        if report.len() > MAX_ANSWER_BYTES {
            return Err(invalid("it is over 4 MiB".to_owned()));
        }
        let (mut fitting, mut other) = (None::<Candidate>, None::<Candidate>);
        for_each_candidate(report, |candidate| {
            let fits = candidate
                .json
                .as_ref()
                .is_ok_and(|json| self.validator.is_valid(json));
            let best = if fits { &mut fitting } else { &mut other };
            if best
                .as_ref()
                .is_none_or(|best| candidate.rank() >= best.rank())
            {
                *best = Some(candidate);
            }
        });
        // A stray `[]` must not pass for "no findings" when the real answer is wrong.
        let has_real_answer = other
            .as_ref()
            .is_some_and(|other| other.place > Place::Incidental);
        let fitting = fitting.filter(|found| found.place > Place::Incidental || !has_real_answer);
        match (
            fitting.map(|found| found.json),
            other.map(|found| found.json),
        ) {
            (Some(Ok(json)), _) => Ok(json),
            (_, Some(Ok(json))) => Err(invalid(self.reasons(&json))),
            (_, Some(Err(error))) => Err(invalid(format!("its JSON does not parse: {error}"))),
            (_, None) => Err(invalid("it holds no JSON".to_owned())),
        }
    }

    fn reasons(&self, json: &Value) -> String {
        let reasons: Vec<String> = self
            .validator
            .iter_errors(json)
            .take(MAX_REASONS)
            .map(|error| match error.instance_path().as_str() {
                "" => error.masked_with("the value").to_string(),
                path => format!("at {path}, {}", error.masked_with("the value")),
            })
            .collect();
        reasons.join("; ")
    }
}

impl fmt::Debug for OutputSchema {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("OutputSchema")
            .finish_non_exhaustive()
    }
}

/// An example of the answer, given in the place of its schema.
fn is_sample(schema: &Value) -> bool {
    let draft = Draft::default().detect(schema);
    let is_keyword = |key: &String| key.starts_with('$') || draft.is_known_keyword(key);
    (schema.as_object()).is_some_and(|keys| !keys.is_empty() && !keys.keys().any(is_keyword))
}
