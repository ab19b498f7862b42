//! One JSON value per line, for `run`, `replay` and `serve` alike.

use std::io;

use junie_protocol::Event;
use serde::Serialize;

use super::output::{View, print};

pub(crate) fn push_json_line(lines: &mut Vec<u8>, value: &impl Serialize) -> io::Result<()> {
    // Escaping text is half of a replay's time with serde_json.
    sonic_rs::to_writer(&mut *lines, value).map_err(io::Error::other)?;
    lines.push(b'\n');
    Ok(())
}

#[derive(Default)]
pub(crate) struct JsonView {
    lines: Vec<u8>,
}

impl View for JsonView {
    fn show(&mut self, events: &[Event]) -> io::Result<()> {
        self.lines.clear();
        for event in events {
            push_json_line(&mut self.lines, event)?;
        }
        print(&self.lines)
    }
}
