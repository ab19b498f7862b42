#![doc = include_str!("../README.md")]

mod archive;
mod checkout;
mod clean_up;
mod closing;
mod diff;
mod error;
mod git;
mod locks;
mod obstacle;
mod own_work;
mod record;
mod recording;
mod timeline;
mod undo;

pub use archive::Archive;
pub use closing::Outcome;
pub use diff::{Diff, Turns};
pub use error::Error;
pub use obstacle::Obstacle;
pub use own_work::Discard;
pub use record::Direction;
pub use recording::{Access, Recording, Turn};
pub use timeline::Timeline;
pub use undo::{Action, Options, Restored, RestoredFile, SkippedFile};
