//! The check that an answer is JSON of a given form.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use jsonschema::Draft;
use junie_scrub::Scrub;
use serde_json::Value;

use super::choice::choose;
use super::validation;
use crate::check::{Check, Work};
use crate::error::{Error, Failure};

const MAX_RETRIES: u32 = 3;
const MAX_REASON_BYTES: usize = 2048;

/// A checked JSON Schema for a turn's answer. A wrong answer is sent back 3 times at most.
///
/// Where a report holds different values, the last one is the answer if its form shows that: it
/// is a block and the others are in sentences, or it ends the report unfenced and the others are
/// in fences or sentences. Any other such report is rejected.
#[derive(Clone)]
pub struct OutputSchema(Arc<Value>);

impl OutputSchema {
    /// Checks `schema`, as draft 2020-12 unless its `$schema` names another. Nothing is fetched.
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
        validation::compile(schema).map_err(|error| Error::SchemaInvalid {
            place: match error.instance_path().as_str() {
                "" => String::new(),
                pointer => format!(" at {pointer}"),
            },
            source: error.into(),
        })?;
        Ok(Self(Arc::new(schema.clone())))
    }

    /// The text that tells the agent of the schema. Add it to the agent's instructions.
    pub fn instructions(&self) -> String {
        format!(
            "# The form of your answer\n\nA program reads your final answer. It must hold exactly one JSON value that fits the JSON Schema below, in one fenced block marked `json`, with no comments. Put the JSON in the answer itself, not in a file. Quote no other JSON outside that block, not even an example or the schema.\n\n```json\n{:#}\n```\n",
            self.0
        )
    }

    async fn find_in(&self, report: &str) -> Result<Value, String> {
        let report = report.to_owned();
        let chosen = tokio::task::spawn_blocking(move || choose(&report)).await;
        let answer = Arc::new(chosen.map_err(|_| "it could not be read".to_owned())??);
        validation::validate(&self.0, &answer).await?;
        Ok(Arc::unwrap_or_clone(answer))
    }
}

#[async_trait]
impl Check for OutputSchema {
    async fn run(&self, work: Work<'_>) -> Result<Option<Value>, Failure> {
        let Some(report) = work.answer else {
            return Ok(None);
        };
        let found = self.find_in(report).await;
        found
            .map(Some)
            .map_err(|reasons| failure(&reasons, work.scrub))
    }

    fn longest_run(&self) -> Duration {
        validation::LONGEST_RUN
    }
}

fn failure(reasons: &str, scrub: &dyn Scrub) -> Failure {
    let reasons = scrub.scrub(reasons);
    let reasons = &reasons[..reasons.floor_char_boundary(MAX_REASON_BYTES)];
    Failure {
        code: junie_codes::OUTPUT_INVALID,
        message: format!("Junie's answer does not fit the output schema: {reasons}"),
        feedback: format!(
            "Your answer does not fit the JSON Schema in your instructions: {reasons}\n\nAnswer again, with the whole corrected JSON in one ```json block, and no other JSON outside it."
        ),
        max_retries: MAX_RETRIES,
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
