//! The way out of the decoder: the caller's redactor, then the caller's sink.

use std::borrow::Cow;

use crate::events::{Event, EventSink};

type Redact = dyn Fn(&str) -> Cow<'_, str> + Send + Sync;

#[derive(Default)]
pub(crate) struct Redactor(Option<Box<Redact>>);

impl Redactor {
    pub(crate) fn new(redact: impl Fn(&str) -> Cow<'_, str> + Send + Sync + 'static) -> Self {
        Self(Some(Box::new(redact)))
    }
}

pub(crate) struct Outlet<'a> {
    sink: &'a mut dyn EventSink,
    redactor: &'a Redactor,
}

impl<'a> Outlet<'a> {
    pub(crate) fn new(sink: &'a mut dyn EventSink, redactor: &'a Redactor) -> Self {
        Self { sink, redactor }
    }

    pub(crate) fn emit(&mut self, event: Event) {
        self.sink.emit(event);
    }

    pub(crate) fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match &self.redactor.0 {
            Some(redact) => redact(text),
            None => Cow::Borrowed(text),
        }
    }
}
