//! The judge as a library.

use anyhow::{Result, ensure};
use junie_policy::{Judge, Places, Preset};
use serde_json::json;

use super::measure::{millis, race, report_growth};

/// With more, some shapes would pass the limit on work, and not be read to their end.
const LONG_LINE_BYTES: usize = 120_000;

/// A line's start, what repeats in it, and its end.
const SHAPES: [(&str, &str, &str); 12] = [
    ("", "git status --short && ", "ls"),
    ("", "cat a.txt | ", "wc"),
    ("", "cd a; cd ..; ", "ls"),
    ("", "A=b; ", "ls"),
    ("", "for a in b c; do ls $a; done\n", "ls"),
    ("echo ", "$(ls) ", ""),
    ("rm ", "a/b.txt ", ""),
    ("az ", "-a b ", ""),
    ("aws s3 cp ", "-a b ", ""),
    ("git commit -m '", "word ", "'"),
    ("cat <<END\n", "a $b c\n", "END"),
    ("ls ", "a/../", "b"),
];

pub(super) fn growth() -> Result<()> {
    let places = Places::new("/home/user/project").home("/home/user");
    let judge = Judge::new().places(places).preset(Preset::Guarded);
    let mut worst = ("", (0.0, 1.0));
    for (start, unit, end) in SHAPES {
        let [long, short] = [LONG_LINE_BYTES, LONG_LINE_BYTES / 10].map(|bytes| {
            json!({ "command": format!("{start}{}{end}", unit.repeat(bytes / unit.len())) })
        });
        ensure!(
            judge.judge("Bash", &long).decision().is_none(),
            "a line of {unit:?} was not read to its end"
        );
        let time = |input| millis(|| Ok(judge.judge("Bash", input)));
        let (long, short) = race(21, || time(&long), || time(&short))?;
        if long / short > worst.1.0 / worst.1.1 {
            worst = (unit, (long, short));
        }
    }
    let work = format!(
        "A shell line of 120 KB against 12 KB, the worst of {} shapes ({:?})",
        SHAPES.len(),
        worst.0
    );
    report_growth(&work, worst.1);
    Ok(())
}
