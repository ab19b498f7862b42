//! Decides whether a turn resumes.

use junie_protocol::{Mode, NativeId, Problem};

use crate::Error;

/// How a session relates to an earlier one of its name. After one success it always resumes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Continuation {
    /// Continues it, or creates it if there is none.
    #[default]
    Auto,
    /// Continues it, and refuses if there is none.
    Resume,
    /// Starts a new native session, whose id replaces any stored one.
    Create,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Start {
    Resume(NativeId),
    New { warning: Option<Problem> },
}

impl Continuation {
    pub(crate) fn start(
        self,
        mode: Mode,
        stored: Option<NativeId>,
        folder_exists: bool,
    ) -> Result<Start, Error> {
        let continues = self == Self::Resume || (self == Self::Auto && folder_exists);
        let warn = |code, message: &str| {
            Ok(Start::New {
                warning: Some(Problem::warning(code, message)),
            })
        };
        match (
            stored.filter(|_| self != Self::Create),
            continues,
            mode == Mode::Direct,
        ) {
            (Some(id), ..) => Ok(Start::Resume(id)),
            (None, false, false) => Ok(Start::New { warning: None }),
            (None, false, true) => warn(
                "junie_direct_session_id_unobservable",
                "Junie shows no session id in direct mode, so this session cannot be resumed; begin in stream mode if you need that",
            ),
            (None, true, _) if !folder_exists => Err(Error::new(
                "junie_session_not_found",
                "there is no such session to resume; check its name and the state folder, or start it without resuming",
            )),
            (None, true, false) => warn(
                "junie_session_restarted",
                "no turn of this session has been stored, so Junie starts anew and remembers nothing",
            ),
            (None, true, true) => Err(Error::new(
                "junie_session_not_resumable",
                "direct mode can resume only after a successful turn in stream mode; use stream mode, or a new session",
            )),
        }
    }
}
