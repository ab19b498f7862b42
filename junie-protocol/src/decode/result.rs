//! The strict reading of a `result` record.

use serde::Deserialize;

use super::outlet::Outlet;
use super::wire::{self, Field, Record};
use crate::events::{Change, ChangeKind, Usage};
use crate::outcome::Completion;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct UsageRow<'a> {
    #[serde(borrow)]
    model: Field<'a>,
    calls: Field<'a>,
    cost: Field<'a>,
    input_tokens: Field<'a>,
    cache_input_tokens: Field<'a>,
    cache_create_tokens: Field<'a>,
    output_tokens: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ChangeRow<'a> {
    #[serde(borrow)]
    before_relative_path: Field<'a>,
    after_relative_path: Field<'a>,
}

/// What a `result` record holds, redacted. Its usage rows have no ids and times yet.
///
/// The error says which part is wrong, and holds none of the record's text.
pub(crate) fn validate(record: &Record<'_>, out: &Outlet<'_>) -> Result<Completion, String> {
    record.result.text().ok_or("`result` is not a string")?;
    salvage(record, out)
}

/// The same for a turn that has failed anyway, where the usage counts even without an answer.
pub(crate) fn salvage(record: &Record<'_>, out: &Outlet<'_>) -> Result<Completion, String> {
    let rows = record.error_code.and_then(wire::objects::<UsageRow<'_>>);
    let rows = rows.ok_or("`errorCode` is not a list of usage rows")?;

    let mut usage = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let row = row.as_ref().ok_or_else(|| "is not an object".to_owned());
        let row = row.and_then(|row| usage_of(row, out));
        usage.push(row.map_err(|fault| format!("`errorCode[{index}]` {fault}"))?);
    }

    // The list of changes only informs, so a row that names no path is skipped.
    let changes = record.changes.and_then(wire::objects::<ChangeRow<'_>>);
    let changes = changes.iter().flatten().flatten();

    let answer = record.result.text().unwrap_or_default();
    Ok(Completion {
        id: None,
        answer: out.redact(answer).into_owned(),
        changes: changes.filter_map(|row| change_of(row, out)).collect(),
        usage,
    })
}

fn usage_of(row: &UsageRow<'_>, out: &Outlet<'_>) -> Result<Usage, String> {
    let model = row.model.nonblank().ok_or("has no `model`")?;
    let calls = row.calls.non_negative();
    if calls.is_none_or(|calls| calls.fract() != 0.0) {
        return Err("has no whole number of `calls`".to_owned());
    }
    let tokens = |name, field| optional_amount(name, field).map(|n| n.unwrap_or(0.0) as u64);
    Ok(Usage {
        id: String::new(),
        model: out.redact(model).into_owned(),
        input_tokens: tokens("inputTokens", &row.input_tokens)?,
        output_tokens: tokens("outputTokens", &row.output_tokens)?,
        cache_read_input_tokens: tokens("cacheInputTokens", &row.cache_input_tokens)?,
        cache_creation_input_tokens: tokens("cacheCreateTokens", &row.cache_create_tokens)?,
        cost_usd: optional_amount("cost", &row.cost)?,
        aggregation_mode: "delta".into(),
        quality: "provider_reported".into(),
        observed_at: 0,
    })
}

fn optional_amount(name: &str, field: &Field<'_>) -> Result<Option<f64>, String> {
    match (field, field.non_negative()) {
        (Field::Absent, _) => Ok(None),
        (_, Some(amount)) => Ok(Some(amount)),
        (_, None) => Err(format!("has a negative or non-numeric `{name}`")),
    }
}

fn change_of(row: &ChangeRow<'_>, out: &Outlet<'_>) -> Option<Change> {
    let path = |field: &Field<'_>| Some(out.redact(field.nonblank()?).into_owned());
    let before = path(&row.before_relative_path);
    let after = path(&row.after_relative_path);
    let (path, kind) = match (before, after) {
        (None, None) => return None,
        (None, Some(path)) => (path, ChangeKind::Added),
        (Some(path), None) => (path, ChangeKind::Deleted),
        (Some(from), Some(path)) if from == path => (path, ChangeKind::Modified),
        (Some(from), Some(path)) => (path, ChangeKind::Renamed { from }),
    };
    Some(Change::new(path, kind))
}
