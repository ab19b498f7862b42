//! Where things are: One Works' homes, and the paths of one session.

mod homes;
mod name;
mod session_dir;

pub(crate) use homes::repository_of;
pub use homes::{bootstrap_dir, project_home, project_homes, projects_dir, real_home};
pub use name::SessionName;
pub use session_dir::SessionDir;
pub(crate) use session_dir::{LastTurn, sessions_folder};
