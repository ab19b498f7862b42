//! JSON with comments and trailing commas.

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::{Map, Number, Value};

use crate::error::{DocumentError, Fault};
use crate::numbers::Numbers;

/// The most maps and lists that may lie one within another. The YAML parser has the same limit.
const MAX_DEPTH: usize = 64;

pub(crate) fn read(text: &str, numbers: Numbers) -> Result<Value, DocumentError> {
    // Each of these would give `0042`, `'a\b'` or `{a:1}` another meaning than YAML does.
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_loose_object_property_names: false,
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        let fault = match error.kind() {
            ParseErrorKind::NestingDepthExceeded => Fault::TooComplex,
            _ => Fault::Json,
        };
        DocumentError::new(fault, Some((error.line_display(), error.column_display())))
    })?;
    let reader = Reader { text, numbers };
    parsed
        .value
        .map_or(Ok(Value::Null), |root| reader.value(root, 0))
}

struct Reader<'t> {
    text: &'t str,
    numbers: Numbers,
}

impl Reader<'_> {
    fn value(&self, node: ast::Value<'_>, depth: usize) -> Result<Value, DocumentError> {
        if depth > MAX_DEPTH {
            return Err(self.error(Fault::TooComplex, node.start()));
        }
        Ok(match node {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(switch) => switch.value.into(),
            ast::Value::StringLit(text) => text.value.into(),
            ast::Value::NumberLit(number) => self.number(number.value),
            ast::Value::Array(list) => {
                let items = list.elements.into_iter();
                items
                    .map(|item| self.value(item, depth + 1))
                    .collect::<Result<_, _>>()?
            }
            ast::Value::Object(object) => self.map(object, depth)?.into(),
        })
    }

    fn map(
        &self,
        object: ast::Object<'_>,
        depth: usize,
    ) -> Result<Map<String, Value>, DocumentError> {
        let mut entries = Map::new();
        for entry in object.properties {
            let start = entry.start();
            let value = self.value(entry.value, depth + 1)?;
            if entries.insert(entry.name.into_string(), value).is_some() {
                return Err(self.error(Fault::RepeatedKey, start));
            }
        }
        Ok(entries)
    }

    fn number(&self, typed: &str) -> Value {
        let is_fit =
            |number: &Number| self.numbers == Numbers::Parsed || number.to_string() == typed;
        let number = typed.parse().ok().filter(is_fit);
        number.map_or_else(|| typed.into(), Value::Number)
    }

    fn error(&self, fault: Fault, offset: usize) -> DocumentError {
        let before = self.text.get(..offset).unwrap_or_default();
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        DocumentError::new(fault, Some((line, column)))
    }
}
