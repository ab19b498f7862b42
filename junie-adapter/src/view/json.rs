//! One event per line.

use std::io;

use junie_protocol::{Event, Outcome};

use super::{View, print};

#[derive(Default)]
pub(crate) struct JsonView {
    lines: Vec<u8>,
}

impl View for JsonView {
    fn show(&mut self, events: &[Event]) -> io::Result<()> {
        self.lines.clear();
        for event in events {
            // Escaping text is half of a replay's time with serde_json.
            sonic_rs::to_writer(&mut self.lines, event).map_err(io::Error::other)?;
            self.lines.push(b'\n');
        }
        print(&self.lines)
    }

    fn finish(&mut self, _: &Outcome) -> io::Result<()> {
        Ok(())
    }
}
