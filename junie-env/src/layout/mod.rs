//! The name and the paths of one session.

mod name;
mod session_dir;

pub use name::SessionName;
pub use session_dir::SessionDir;
