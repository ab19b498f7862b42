//! [`Scrub`] behind pointers.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value;

use crate::{KnownSecrets, Scrub, Scrubber};

macro_rules! forward {
    ($($header:tt)+) => {
        $($header)+ {
            fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
                (**self).scrub(text)
            }

            fn scrub_strings(&self, value: &Value) -> Value {
                (**self).scrub_strings(value)
            }
        }
    };
}

forward!(impl<S: Scrub + ?Sized> Scrub for Arc<S>);
// Other crates may implement the trait for `&Theirs` and `Box<Theirs>`, which blanket
// implementations here would break.
forward!(impl Scrub for Box<dyn Scrub + '_>);
forward!(impl Scrub for &(dyn Scrub + '_));
forward!(impl Scrub for &KnownSecrets);
forward!(impl Scrub for &Scrubber);
