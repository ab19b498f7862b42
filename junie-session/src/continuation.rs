//! Decides whether a turn resumes.

use junie_protocol::{Mode, NativeId, Problem};

use crate::Error;

/// How a session relates to an earlier one of its name. After one success it always resumes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Continuation {
    /// Continues it, or creates it if there is none.
    #[default]
    Auto,
    /// Continues it, and refuses if there is none.
    Resume,
    /// Starts a new native session, whose id replaces any stored one.
    Create,
    /// Continues the conversation of a turn that was cut before its id was confirmed, or else the
    /// stored one. The id is stored only if the turn then succeeds.
    Recover,
}

/// What earlier turns have left of a session.
#[derive(Debug)]
pub(crate) struct Past {
    pub(crate) has_folder: bool,
    pub(crate) stored_id: Option<NativeId>,
    pub(crate) unconfirmed_id: Option<NativeId>,
    /// What the earlier turns were asked and did, if Junie cannot resume them.
    pub(crate) recap: Option<String>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Start {
    Resume(NativeId),
    Recover(NativeId),
    New { warning: Option<Problem> },
}

impl Continuation {
    pub(crate) fn start(self, mode: Mode, past: &Past) -> Result<Start, Error> {
        match (self, past.stored_id.clone(), past.unconfirmed_id.clone()) {
            (Self::Create, ..) => Ok(anew(mode)),
            (Self::Recover, _, Some(id)) => Ok(Start::Recover(id)),
            (_, Some(id), _) => Ok(Start::Resume(id)),
            (Self::Auto, ..) if !past.has_folder => Ok(anew(mode)),
            _ if !past.has_folder => Err(Error::new(
                junie_codes::SESSION_NOT_FOUND,
                "there is no such session to resume; check its name and the state folder, or start it without resuming",
            )),
            (Self::Recover, ..) => Err(Error::new(
                junie_codes::SESSION_NOT_RESUMABLE,
                "Junie was stopped before it began a conversation in this session, so there is none to recover; run the turn again without recovering",
            )),
            _ if mode == Mode::Direct => Err(Error::new(
                junie_codes::SESSION_NOT_RESUMABLE,
                "direct mode can resume only after a successful turn in stream mode; use stream mode, or a new session",
            )),
            _ => Ok(Start::New {
                warning: Some(Problem::warning(
                    junie_codes::SESSION_RESTARTED,
                    match past.recap {
                        Some(_) => {
                            "no turn of this session was completed, so Junie starts anew, and is told the earlier prompts and steps"
                        }
                        None => {
                            "no turn of this session was completed and it has no history, so Junie starts anew and remembers nothing"
                        }
                    },
                )),
            }),
        }
    }
}

fn anew(mode: Mode) -> Start {
    let warning = Problem::warning(
        junie_codes::DIRECT_SESSION_ID_UNOBSERVABLE,
        "Junie shows no session id in direct mode, so this session cannot be resumed; begin in stream mode if you need that",
    );
    Start::New {
        warning: (mode == Mode::Direct).then_some(warning),
    }
}
