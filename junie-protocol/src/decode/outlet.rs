//! The way out of the decoder: the caller's redactor, then the caller's sink.

use std::borrow::Cow;
use std::panic::AssertUnwindSafe;

use crate::events::{Event, EventSink};

type Redact = dyn Fn(&str) -> Cow<'_, str> + Send + Sync;

/// It is only ever shared, so a panic leaves nothing of it half-changed.
#[derive(Default)]
pub(crate) struct Redactor(Option<AssertUnwindSafe<Box<Redact>>>);

impl Redactor {
    pub(crate) fn new(redact: impl Fn(&str) -> Cow<'_, str> + Send + Sync + 'static) -> Self {
        Self(Some(AssertUnwindSafe(Box::new(redact))))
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
        #[expect(deprecated, reason = "a sink that redacts still relies on it")]
        let text = self.sink.redact(text);
        match (&self.redactor.0, text) {
            (None, text) => text,
            (Some(redact), Cow::Borrowed(text)) => redact.0(text),
            (Some(redact), Cow::Owned(text)) => redact.0(&text).into_owned().into(),
        }
    }
}
