//! The one line at the bottom of stderr that keeps moving. It is absent when stderr is piped.
//!
//! Any call can wait for a stalled stderr, so none may be made on the runtime's thread in a turn.

use std::borrow::Cow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use junie_install::Progress;

use super::output::say;
use super::text::clock;

const FRAME: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(crate) struct StatusLine(ProgressBar);

impl StatusLine {
    pub(crate) fn new() -> Self {
        Self(ProgressBar::no_length())
    }

    pub(crate) fn hidden() -> Self {
        Self(ProgressBar::hidden())
    }

    /// A spinner, the time so far and what is going on.
    pub(crate) fn busy(&self, doing: impl Into<Cow<'static, str>>) {
        self.0.set_message(doing);
        self.animate("{clock:>6.dim} {spinner:.cyan} {wide_msg:.dim}");
    }

    pub(crate) fn install(&self, progress: Progress) {
        match progress {
            Progress::Waiting => self.announce("Waiting for another install of Junie"),
            Progress::Downloading { done, total, .. } => self.downloading(done, total),
            Progress::Unpacking => self.announce("Unpacking Junie"),
            Progress::RunningNpm => self.announce("Installing Junie with npm"),
            _ => self.busy("Checking Junie's version"),
        }
    }

    /// Slow work is worth a line in a log too.
    fn announce(&self, doing: &'static str) {
        if !self.is_live() && self.0.message() != doing {
            self.say(doing);
        }
        self.busy(doing);
    }

    fn downloading(&self, done: u64, total: u64) {
        if self.0.length() != Some(total) {
            self.0.set_length(total);
            self.announce("Downloading Junie");
            self.animate("{msg} {wide_bar:.cyan/dim} {bytes}/{total_bytes}, {eta} left");
        }
        self.0.set_position(done);
    }

    pub(crate) fn is_live(&self) -> bool {
        !self.0.is_hidden()
    }

    /// Writes a line that stays, above the moving one.
    pub(crate) fn say(&self, line: &str) {
        self.0.suspend(|| say(line));
    }

    /// Takes the line away while `work` has the terminal. Other lines wait until then.
    pub(crate) fn hold<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.suspend(work)
    }

    pub(crate) fn clear(&self) {
        self.0.finish_and_clear();
    }

    fn animate(&self, template: &str) {
        let Some(style) = ProgressStyle::with_template(template)
            .ok()
            .filter(|_| self.is_live())
        else {
            return;
        };
        let write_clock = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&clock(state.elapsed()));
        };
        self.0.set_style(
            style
                .with_key("clock", write_clock)
                .tick_chars("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏ "),
        );
        self.0.enable_steady_tick(FRAME);
    }
}
