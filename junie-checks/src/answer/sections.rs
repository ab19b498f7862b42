//! Cuts a Markdown report into prose and fenced blocks.

pub(super) enum Section<'r> {
    Prose(&'r str),
    Fenced { language: &'r str, body: &'r str },
}

struct OpenFence<'r> {
    marker: &'r str,
    language: &'r str,
    body_start: usize,
}

/// A block that is never closed runs to the end of the report.
pub(super) fn for_each_section<'r>(report: &'r str, mut take: impl FnMut(Section<'r>)) {
    let (mut open, mut prose_start, mut end) = (None::<OpenFence<'r>>, 0, 0);
    for line in report.split_inclusive('\n') {
        let start = end;
        end += line.len();
        if let Some(fence) = &open {
            if let Some(last_part) = fence.text_before_closing(line) {
                take(fence.section(report, start + last_part.len()));
                (open, prose_start) = (None, end);
            }
        } else if let Some(fence) = OpenFence::opened_by(line, end) {
            take(Section::Prose(&report[prose_start..start]));
            open = Some(fence);
        }
    }
    take(match open {
        Some(fence) => fence.section(report, report.len()),
        None => Section::Prose(&report[prose_start..]),
    });
}

impl<'r> OpenFence<'r> {
    fn opened_by(line: &'r str, body_start: usize) -> Option<Self> {
        let line = line.trim();
        let symbol = line.chars().next().filter(|first| "`~".contains(*first))?;
        let info = line.trim_start_matches(symbol);
        let marker = &line[..line.len() - info.len()];
        // A line such as ```code``` or ```json {"a": 1} opens no block.
        (marker.len() >= 3 && !info.contains(['`', '{', '['])).then(|| Self {
            marker,
            language: info.split_whitespace().next().unwrap_or_default(),
            body_start,
        })
    }

    /// `None` unless the line closes the block. Models also put the marker right after the JSON.
    fn text_before_closing(&self, line: &'r str) -> Option<&'r str> {
        let before = line.trim_end().strip_suffix(self.marker)?;
        let before = before.trim_end_matches(['`', '~']);
        (before.trim().is_empty() || before.ends_with(['}', ']'])).then_some(before)
    }

    fn section(&self, report: &'r str, end: usize) -> Section<'r> {
        Section::Fenced {
            language: self.language,
            body: &report[self.body_start..end],
        }
    }
}
