//! A sign of life while Junie is silent.

use serde::{Deserialize, Serialize};

/// A flat label for what is going on. It claims no relation between tasks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type")]
#[non_exhaustive]
pub enum Operation {
    /// The label to show from now on, in place of the last one with this id.
    #[serde(rename = "operation_started")]
    #[non_exhaustive]
    Started {
        /// What the label is known by.
        #[serde(rename = "operationId")]
        id: String,
        /// The label.
        message: String,
    },
    /// The label with this id no longer holds.
    #[serde(rename = "operation_completed")]
    #[non_exhaustive]
    Completed {
        /// What the label is known by.
        #[serde(rename = "operationId")]
        id: String,
    },
}

impl Operation {
    /// Shows `message`, which must hold no secret.
    pub fn started(id: impl Into<String>, message: impl Into<String>) -> Self {
        Self::Started {
            id: id.into(),
            message: message.into(),
        }
    }

    /// Takes the label down.
    pub fn completed(id: impl Into<String>) -> Self {
        Self::Completed { id: id.into() }
    }
}
