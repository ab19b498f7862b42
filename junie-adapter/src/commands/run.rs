//! `run`: one turn, from the flags to the exit status.

use junie_protocol::{Mode, Outcome};
use junie_scrub::KnownSecrets;
use junie_session::{Error, Session, Turn};

use super::next_command::next_command;
use super::run_settings;
use crate::cli::RunArgs;
use crate::signals::Interrupts;
use crate::status::Status;
use crate::view::status_line::StatusLine;
use crate::view::{self, HumanView, JsonView, Printer, View};

pub(crate) async fn run(args: RunArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let status_line = StatusLine::new();
    let result = run_turn(&args, &status_line, secrets).await;
    status_line.clear();
    match result {
        Err(error) if args.setup.json => Err(view::refuse_in_json(error, secrets)),
        other => other,
    }
}

async fn run_turn(
    args: &RunArgs,
    status_line: &StatusLine,
    secrets: &KnownSecrets,
) -> Result<Status, Error> {
    let mode: Mode = args.mode.parse()?;
    let session = run_settings::session(args, mode, status_line)?;
    let prompt = run_settings::prompt(args, mode)?;
    let mut interrupts = Interrupts::listen()?;
    let view: Box<dyn View> = if args.setup.json {
        Box::new(JsonView::default())
    } else {
        let next_command = next_command(args, session.dir().name());
        Box::new(HumanView::live(status_line.clone(), secrets, next_command))
    };
    let printer = Printer::start(view)?;

    let turn = tokio::select! {
        turn = start(&session, prompt, mode, status_line) => Some(turn?),
        () = interrupts.next() => None,
    };
    let outcome = match turn {
        Some(turn) => follow(turn, &printer, &mut interrupts, status_line).await,
        None => {
            for event in Outcome::Cancelled.closing_events() {
                let _ = printer.events.send(event).await;
            }
            Outcome::Cancelled
        }
    };
    let status = Status::of(&outcome);
    tokio::select! {
        written = printer.finish(outcome) => Ok(status.after_writing(written)),
        () = interrupts.next() => Ok(status),
    }
}

async fn start(
    session: &Session,
    prompt: Option<String>,
    mode: Mode,
    status_line: &StatusLine,
) -> Result<Turn, Error> {
    if mode == Mode::Direct {
        // The install may draw on the terminal, but must have left it before Junie starts.
        session.prepare().await?;
        status_line.clear();
    }
    let turn = match prompt {
        Some(prompt) => session.turn(prompt).await?,
        None => session.interactive_turn().await?,
    };
    status_line.busy("Working");
    Ok(turn)
}

/// Passes events on until the turn is over. No signal cuts this short, since keys may be on disk.
async fn follow(
    mut turn: Turn,
    printer: &Printer,
    interrupts: &mut Interrupts,
    status_line: &StatusLine,
) -> Outcome {
    let mut is_stopping = false;
    loop {
        let next = async {
            Some((
                printer.events.reserve().await.ok()?,
                turn.next_event().await?,
            ))
        };
        tokio::select! {
            biased;
            next = next => match next {
                Some((room, event)) => room.send(event),
                None => break,
            },
            () = interrupts.next() => {
                if is_stopping && printer.events.capacity() == 0 {
                    break;
                }
                is_stopping = true;
                turn.cancel();
                status_line.busy("Stopping Junie and cleaning up");
            }
        }
    }
    // Unless the turn is over, nobody reads its events, and Junie must not work unseen.
    turn.cancel();
    turn.outcome().await
}
