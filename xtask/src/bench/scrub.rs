//! The scrubber as a library, against Node's warmed-up parser. Neither side pays for a start.

use std::fs;
use std::process::Command;

use anyhow::Result;
use junie_scrub::{KnownSecrets, Scrubber};
use serde_json::json;

use super::data::{self, KEYS};
use super::measure::{Target, millis, race, report, versus};
use crate::scratch::KEY;
use crate::tools::read;

const MB: usize = 1_000_000;

fn known() -> KnownSecrets {
    KnownSecrets::new(KEYS.map(|(_, value)| value.into()))
}

fn full_scrub(json: &str) -> Result<f64> {
    let scrubber = Scrubber::new(known());
    millis(|| Ok(scrubber.scrub_json(json)?))
}

fn stream_scrub(text: &str) -> Result<f64> {
    let (mut stream, mut output) = (known().stream(), Vec::new());
    millis(|| {
        for chunk in text.as_bytes().chunks(64 * 1024) {
            stream.push(chunk, &mut output);
            output.clear();
        }
        Ok(stream.finish(&mut output))
    })
}

/// The median of five runs of `work`, which sees the input as `text`.
fn node_millis(text: &str, work: &str) -> Result<f64> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, text)?;
    let script = format!(
        "const text = require('fs').readFileSync(process.argv[1], 'utf8')
         const time = () => {{ const start = performance.now(); {work}; return performance.now() - start }}
         console.log(Array.from({{ length: 5 }}, time).sort((a, b) => a - b)[2])"
    );
    Ok(
        read(Command::new("node").args(["-e", &script]).arg(file.path()))?
            .trim()
            .parse()?,
    )
}

pub(super) fn config() -> Result<()> {
    let config = data::config(MB);
    let theirs = || node_millis(&config, "JSON.stringify(JSON.parse(text))");
    let (ours, theirs) = race(11, || full_scrub(&config), theirs)?;
    let work = "Full scrub of a 1 MB config, against Node's parse and stringify";
    report(
        work,
        ours / theirs,
        "times the time",
        &versus(ours, theirs),
        Target::AtMost(3.0),
    );
    Ok(())
}

pub(super) fn log() -> Result<()> {
    let log = data::log(30 * MB);
    let theirs = || {
        node_millis(
            &log,
            "for (const line of text.split('\\n')) if (line) JSON.parse(line)",
        )
    };
    let (ours, theirs) = race(5, || stream_scrub(&log), theirs)?;
    let work = "Scrub of a 30 MB log, against Node's split and parse";
    report(
        work,
        theirs / ours,
        "times the speed",
        &versus(ours, theirs),
        Target::AtLeast(1.0),
    );
    Ok(())
}

pub(super) fn growth() -> Result<()> {
    let mut worst = (0.0, String::new());
    let mut compare =
        |name: &str, scrub: fn(&str) -> Result<f64>, input: &dyn Fn(usize) -> String| {
            let (large, small) = (input(10 * MB), input(MB));
            let (large, small) = race(7, || scrub(&large), || scrub(&small))?;
            if large / small > worst.0 {
                worst = (large / small, format!("{name}: {}", versus(large, small)));
            }
            anyhow::Ok(())
        };
    compare("config", full_scrub, &data::config)?;
    compare("log", stream_scrub, &data::log)?;

    let hostile = [
        &KEY[..KEY.len() - 1],
        "%25",
        "\\\\u005c",
        "&amp;",
        "QUFB",
        "41",
        "a://b:c@",
        "token=",
        "{\"a\":[",
        "eyJ.",
        "--key '",
        "key: \"",
    ];
    for unit in hostile {
        let text = |bytes: usize| unit.repeat(bytes / unit.len());
        compare(&format!("`{unit}` repeated, as text"), stream_scrub, &text)?;
        compare(
            &format!("`{unit}` repeated, in JSON"),
            full_scrub,
            &|bytes| json!([text(bytes)]).to_string(),
        )?;
    }
    let work = "Scrub of 10 MB against 1 MB, the worst of 2 ordinary and 24 hostile inputs";
    report(
        work,
        worst.0,
        "times the time",
        &worst.1,
        Target::AtMost(12.0),
    );
    Ok(())
}
