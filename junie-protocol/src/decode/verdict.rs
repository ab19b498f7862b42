//! Weighs what the stream said against how the process ended, and names the first cause.

use super::fault::Fault;
use super::outlet::Outlet;
use super::turn::{Phase, Turn};
use crate::events::{Event, Exit, Problem};
use crate::id::ConfirmedId;
use crate::outcome::{Completion, Ending, Failure, INTERRUPTED, Outcome};
use crate::report::Report;

const SIGINT: i32 = 2;

/// Lower-cased words of the ways in which Junie and its providers refuse a sign-in.
const SIGN_IN_FAILURES: [&str; 12] = [
    "authorization",
    "unauthorized",
    "not authorized",
    "authentication",
    "authenticate",
    "authenticated",
    "unauthenticated",
    "api key",
    "invalid token",
    "signed in",
    "logged in",
    "sign in",
];

pub(crate) fn judge(
    mut turn: Turn,
    ending: Ending,
    stderr: String,
    out: &mut Outlet<'_>,
) -> Report {
    let work = turn.work.take().unwrap_or_default();
    if ending == Ending::Cancelled {
        return Report::cancelled_after(work);
    }
    let phase = std::mem::take(&mut turn.phase);
    Report::new(
        match check_ending(phase, ending).and_then(|()| confirm(&turn)) {
            Ok(id) => judge_answer(
                Completion {
                    id: Some(id),
                    ..work
                },
                &turn,
                out,
            ),
            Err(fault) => {
                let (problem, exit) = explain(&turn, &fault, ending, stderr);
                Outcome::Failed(Failure::after(work, problem, exit))
            }
        },
    )
}

/// The error is the first cause.
fn check_ending(phase: Phase, ending: Ending) -> Result<(), Fault> {
    // Whatever Junie wrote as it was being stopped is a consequence.
    if let Some(timeout) = timeout(ending) {
        return Err(timeout);
    }
    match (phase, own_failure(ending)) {
        (Phase::Faulted(fault), Some(exit)) if fault.may_be_a_symptom() => Err(exit),
        (Phase::Faulted(fault), _) | (_, Some(fault)) => Err(fault),
        (Phase::Silent, None) => Err(Fault::EmptyStream),
        (Phase::Answered, None) if ending == Ending::Exited(0) => Ok(()),
        (Phase::Answered | Phase::Working, None) => Err(Fault::IncompleteStream),
    }
}

fn confirm(turn: &Turn) -> Result<ConfirmedId, Fault> {
    match (&turn.tentative_id, &turn.options.resume) {
        (Some(id), _) => Ok(ConfirmedId(id.clone())),
        (None, Some(_)) => Err(Fault::ForgottenSession),
        (None, None) => Err(Fault::NoSessionRecord),
    }
}

impl Outcome {
    /// The outcome of a turn in direct mode, where the process status is all that is known.
    pub fn of_direct_mode(ending: Ending) -> Self {
        // Junie has the terminal, so the user's Ctrl-C reaches it and not the caller.
        let interrupted = matches!(
            ending,
            Ending::Exited(INTERRUPTED) | Ending::Signalled(SIGINT)
        );
        match timeout(ending).or_else(|| own_failure(ending)) {
            Some(fault) if !interrupted => {
                let (problem, exit) = explain(&Turn::default(), &fault, ending, String::new());
                Self::Failed(Failure::after(Completion::default(), problem, exit))
            }
            None if ending == Ending::Exited(0) => Self::Completed(Completion::default()),
            _ => Self::Cancelled,
        }
    }
}

fn timeout(ending: Ending) -> Option<Fault> {
    match ending {
        Ending::TimedOut => Some(Fault::TurnTimeout),
        Ending::IdleTimedOut => Some(Fault::IdleTimeout),
        _ => None,
    }
}

fn own_failure(ending: Ending) -> Option<Fault> {
    let how = match ending {
        Ending::Exited(0) => return None,
        Ending::Exited(status) => format!("exited with status {status}"),
        Ending::Signalled(signal) => format!("was killed by signal {signal}"),
        _ => return None,
    };
    Some(Fault::ProcessExit(how))
}

/// The id is kept either way, so that the session can go on.
fn judge_answer(work: Completion, turn: &Turn, out: &mut Outlet<'_>) -> Outcome {
    if !work.answer.trim().is_empty() {
        return Outcome::Completed(work);
    }
    if turn.made_closing_call {
        let message = "Junie finished its task, and gave an empty answer.";
        out.emit(Event::Error(Problem::warning(
            junie_codes::EMPTY_RESULT,
            message,
        )));
        return Outcome::Completed(work);
    }
    let problem = Problem::fatal(
        junie_codes::EMPTY_RESULT,
        "Junie stopped without an answer, as it does when it reaches its step limit. \
         Check the work, and continue the session if it is not done.",
    );
    Outcome::Failed(Failure::after(work, problem, Exit::new(1)))
}

fn explain(turn: &Turn, fault: &Fault, ending: Ending, stderr: String) -> (Problem, Exit) {
    let mut problem = fault.problem();
    for clue in clues(turn, fault, &stderr) {
        problem.message.push('\n');
        problem.message.push_str(clue);
    }
    let lowered = problem.message.to_lowercase();
    // `UnauthorizedHandler.kt` is only a file.
    let ends_word = |(start, sign): (usize, &str)| {
        !lowered[start + sign.len()..].starts_with(char::is_alphabetic)
    };
    if SIGN_IN_FAILURES
        .iter()
        .any(|sign| lowered.match_indices(sign).any(ends_word))
    {
        let variables = turn.options.key_variables.join(" or ");
        let advice = format!(
            "\nSet {variables} to a valid key. A sign-in that Junie has stored in your home is not used."
        );
        problem.message.push_str(&advice);
    }

    let (status, signal) = match ending {
        Ending::Exited(status) => (Some(status), None),
        Ending::Signalled(signal) => (None, Some(signal)),
        _ => (None, None),
    };
    if let Fault::ProcessExit(_) = fault {
        problem = problem
            .with("exitCode", status)
            .with("signal", signal)
            .with("unknownEventCount", turn.unknown_records);
    }
    let exit_code = match (status, signal) {
        (Some(status), _) if status != 0 => status,
        (_, Some(_)) => INTERRUPTED,
        _ => 1,
    };
    let stderr = Some(stderr).filter(|text| !text.is_empty());
    (problem, Exit { exit_code, stderr })
}

/// What else Junie said that may explain the fault.
fn clues<'a>(turn: &'a Turn, fault: &Fault, stderr: &'a str) -> Vec<&'a str> {
    let said = turn.last_system_message.as_str();
    let clues = match fault {
        Fault::CliError(_) => vec![],
        Fault::EmptyStream => vec![turn.first_noise.as_str(), stderr],
        Fault::ProcessExit(_) if said.is_empty() => vec![stderr, turn.first_noise.as_str()],
        Fault::ProcessExit(_) | Fault::IncompleteStream => vec![said, stderr],
        _ => vec![said],
    };
    clues.into_iter().filter(|clue| !clue.is_empty()).collect()
}
