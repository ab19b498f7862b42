//! Chooses the answer among a report's candidates. The schema has no say in this, so a value that
//! fits can never stand in for one that does not.

use serde_json::Value;

use super::candidates::{Candidate, Place, candidates, is_footnote, starts_like_json};

const MAX_REPORT_BYTES: usize = 4 << 20;

/// The error is a clause that says why the report has no answer.
pub(super) fn choose(report: &str) -> Result<Value, String> {
    if report.len() > MAX_REPORT_BYTES {
        return Err("it is over 4 MiB".to_owned());
    }
    let report = report.trim_start_matches('\u{feff}').trim();
    let found = without_prose(candidates(report));
    let Some((last, earlier)) = found.split_last() else {
        return Err("it holds no JSON".to_owned());
    };
    let answer = serde_json::from_str::<Value>(last.text);
    let differs = |other: &&Candidate<'_>| match &answer {
        Ok(answer) => serde_json::from_str::<Value>(other.text).ok().as_ref() != Some(answer),
        Err(_) => other.text != last.text,
    };
    let ends_report = report.ends_with(last.text);
    let mut rivals = earlier.iter().filter(differs);
    if rivals.any(|rival| !overrides(last.place, ends_report, rival)) {
        return Err(
            "it holds different JSON values, and it is not clear which one is the answer"
                .to_owned(),
        );
    }
    if found.iter().all(|it| it.place == Place::InCode) {
        return Err("it holds JSON only inside a block of other text".to_owned());
    }
    answer.map_err(|error| format!("its JSON does not parse: {error}"))
}

/// Whether the report's last value is plainly the answer, and an earlier one a quotation.
fn overrides(last: Place, ends_report: bool, earlier: &Candidate<'_>) -> bool {
    let is_template = || serde_json::from_str::<Value>(earlier.text).is_err();
    match earlier.place {
        Place::InCode => last > Place::InCode,
        // Such as `{"ok": ...}`.
        Place::InSentence if is_template() => last > Place::InSentence,
        // The earlier value may be the answer, and a fence after it an example or a quoted output.
        Place::InSentence | Place::Fenced => last == Place::Bare && ends_report,
        Place::Bare => false,
    }
}

/// Leaves out what prose and code have by chance, if there is anything else: `{}`, the footnote
/// `[1]`, and a list of plain values where the other candidates are objects.
fn without_prose(mut found: Vec<Candidate<'_>>) -> Vec<Candidate<'_>> {
    let is_quoted = |it: &Candidate<'_>| it.place <= Place::InSentence;
    let has_object = (found.iter()).any(|it| {
        it.place > Place::InCode && it.text.starts_with('{') && starts_like_json(it.text)
    });
    let is_chance = |it: &Candidate<'_>| {
        let is_plain_list = it.text.starts_with('[') && !starts_like_json(it.text);
        let is_empty_object = it.text.starts_with('{') && !starts_like_json(it.text);
        let is_out_of_place = is_plain_list && (has_object || it.place == Place::InCode);
        is_quoted(it) && (is_empty_object || is_footnote(it.text) || is_out_of_place)
    };
    if !found.iter().all(is_chance) {
        found.retain(|it| !is_chance(it));
    }
    found
}
