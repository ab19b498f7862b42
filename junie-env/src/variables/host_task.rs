//! What the commands that One Works offers its agents need, in a session that it started.

use std::path::{Path, PathBuf};

use super::names::project_entry;
use super::vars::Vars;
use crate::files::{self, Durability, FileError};
use crate::layout::SessionDir;

/// The host's command prints this name when it fails to store a task, so the name is the message.
const STORE_FOLDER: &str = "child-tasks-are-not-available-to-junie";

/// What the host's commands write in the memory folder.
#[rustfmt::skip]
const NOTE_FOLDERS: [&str; 8] = [
    "global", "channels", "conversations", "entities", "rooms", "sessions", "users", "emoji-registry",
];
/// It holds a file for each chat session, with the token that lets its holder act for that session.
const CONTEXT_FOLDER: &str = "runtime-context";

/// A turn that One Works runs.
///
/// Its `oneworks mem` works. Its child tasks cannot: the host's server would start one outside the
/// sandbox, with any permission mode that Junie wrote into the request.
#[derive(Clone, Debug)]
pub struct HostTask {
    memory: Option<PathBuf>,
    context: Option<PathBuf>,
}

impl HostTask {
    /// A paragraph for Junie's guidelines, which follows the host's own advice to start tasks.
    pub const INSTRUCTIONS: &str = "One Works' child tasks are not available in this session, \
        whatever other instructions say: `oneworks` cannot start a session or reach another one \
        (`session.start`, `session.message` and the like), and fails if you try. Do the work \
        yourself or with your own subagents. If the user asks for a child task, say that they can \
        start it in One Works.";

    /// `None` unless the variables are those of a One Works task.
    pub fn of(ambient: &Vars) -> Option<Self> {
        let entry = |name: &str| ambient.non_blank(&project_entry(name));
        let memory = entry("CHANNEL_MEMORY_ROOT").map(PathBuf::from);
        let is_task = memory.is_some() || entry("SESSION_ID").is_some();
        is_task.then(|| Self {
            memory: memory.filter(|folder| folder.is_absolute()),
            context: (entry("CHANNEL_CONTEXT_PATH").map(PathBuf::from))
                .filter(|file| file.is_absolute()),
        })
    }

    /// Where `oneworks mem` keeps a chat channel's notes. A sandbox must let Junie write these.
    pub fn note_folders(&self) -> Vec<PathBuf> {
        let memory = self.memory.iter();
        let folders = memory.flat_map(|memory| NOTE_FOLDERS.map(|name| memory.join(name)));
        folders.collect()
    }

    /// The folder with the tokens of all chat sessions. A sandbox must hide it.
    pub fn context_folder(&self) -> Option<PathBuf> {
        Some(self.memory.as_ref()?.join(CONTEXT_FOLDER))
    }

    /// This session's own file in that folder, which `oneworks mem` reads.
    pub fn own_context(&self) -> Option<&Path> {
        let folder = self.context_folder();
        (self.context.as_deref()).filter(|file| file.parent() == folder.as_deref())
    }

    /// Makes a child task fail at once, where it would report success and then be lost with the
    /// turn. Junie must be given the variable that comes back.
    ///
    /// # Errors
    ///
    /// If a file cannot be written in the session's home.
    pub fn block_child_tasks(&self, dir: &SessionDir) -> Result<(String, String), FileError> {
        let store = dir.home().join(STORE_FOLDER);
        files::remove(&store)?;
        // The host keeps its tasks in a folder of this name.
        files::write(
            &store.join("runtime"),
            Self::INSTRUCTIONS,
            Durability::Scratch,
        )?;
        let store = store.to_string_lossy().into_owned();
        Ok((project_entry("HOME_PROJECT_DIR"), store))
    }
}
