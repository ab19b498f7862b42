//! Where things are: One Works' homes, and the paths of one session.

mod homes;
mod name;
mod session_dir;

pub use homes::{bootstrap_dir, project_home, real_home};
pub use name::SessionName;
pub(crate) use session_dir::LastTurn;
pub use session_dir::{SessionDir, SessionInfo};
