//! Reads one JSON object into the fields that any record may have, whatever their types.
//!
//! Types are judged later, once the record's `type` is known: an unknown record may hold anything.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Record<'a> {
    #[serde(borrow, rename = "type")]
    pub(crate) kind: Field<'a>,
    pub(crate) timestamp: Field<'a>,
    pub(crate) session_id: Field<'a>,
    pub(crate) name: Field<'a>,
    pub(crate) message: Field<'a>,
    pub(crate) details: Field<'a>,
    pub(crate) output: Field<'a>,
    pub(crate) result: Field<'a>,
    /// Left unparsed, since it may hold whole file bodies.
    pub(crate) changes: Option<&'a RawValue>,
    /// The usage rows, in spite of the name.
    pub(crate) error_code: Option<&'a RawValue>,
}

impl Record<'_> {
    /// The distinct texts of a record that is shown as prose, one per line.
    pub(crate) fn prose(&self) -> String {
        let mut parts: Vec<&str> = Vec::new();
        for text in [&self.message, &self.details, &self.output] {
            parts.extend(text.nonblank().filter(|text| !parts.contains(text)));
        }
        parts.join("\n")
    }

    /// The first field that should be text or absent, and is neither.
    pub(crate) fn field_that_is_not_text(&self) -> Option<&'static str> {
        [
            ("name", &self.name),
            ("message", &self.message),
            ("details", &self.details),
            ("output", &self.output),
        ]
        .into_iter()
        .find(|(_, field)| matches!(field, Field::Number(_) | Field::Other))
        .map(|(name, _)| name)
    }
}

/// A JSON value, of which only text and numbers are kept. `null` counts as absent.
#[derive(Default)]
pub(crate) enum Field<'a> {
    #[default]
    Absent,
    Text(Cow<'a, str>),
    Number(f64),
    Other,
}

impl Field<'_> {
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn nonblank(&self) -> Option<&str> {
        self.text().filter(|text| !text.trim_start().is_empty())
    }

    pub(crate) fn non_negative(&self) -> Option<f64> {
        match self {
            Self::Number(number) if *number >= 0.0 => Some(*number),
            _ => None,
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Field<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FieldVisitor)
    }
}

struct FieldVisitor;

impl<'de> Visitor<'de> for FieldVisitor {
    type Value = Field<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Field::Absent)
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Field::Text(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Field::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Field::Number(number as f64))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Field::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Field::Number(number))
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self::Value, E> {
        Ok(Field::Other)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Field::Other)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_map(entries).map(|_| Field::Other)
    }
}

/// Parses a list of objects; an item that is no object is `None`.
pub(crate) fn objects<'a, T: Deserialize<'a>>(list: &'a RawValue) -> Option<Vec<Option<T>>> {
    let items: Vec<&RawValue> = serde_json::from_str(list.get()).ok()?;
    let parse = |item: &'a RawValue| {
        // serde would also fill a struct from a list.
        let object = Some(item.get()).filter(|json| json.starts_with('{'))?;
        serde_json::from_str(object).ok()
    };
    Some(items.into_iter().map(parse).collect())
}
