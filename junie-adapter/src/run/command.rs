//! One turn, from the flags to the exit status.

use std::future::pending;

use junie_process::Control;
use junie_protocol::{Event, Mode, Outcome, Problem, Report, TurnStatus};
use junie_scrub::KnownSecrets;
use junie_session::{Error, Session, Turn};

use super::next_command::suggestions;
use super::prompt::{self, Task};
use super::recall::{Recalled, recall};
use super::worktree::{self, NewWorktree};
use super::{settings, stdin};
use crate::cli::{RunArgs, with_secrets_of};
use crate::signals::{self, Interrupts};
use crate::status::Status;
use crate::view::status_line::StatusLine;
use crate::view::{self, Detail, HumanView, JsonView, Printer, Suggestion, View};

/// A turn that is over and cleaned up, with what has not been shown of it yet.
struct Ended {
    unshown: Vec<Event>,
    status: TurnStatus,
    suggestions: Vec<Suggestion>,
    was_interrupted: bool,
}

struct Run<'a> {
    args: &'a RunArgs,
    status_line: StatusLine,
    printer: Printer,
    warning: Option<Problem>,
}

pub(crate) async fn run(mut args: RunArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let (recalled, new_worktree) = match recall_and_enter(&mut args).await {
        Ok((recalled, new_worktree)) => (Ok(recalled), new_worktree),
        Err(refusal) => (Err(refusal), None),
    };
    let secrets = &with_secrets_of(&args.setup.config_files(), secrets);
    let status_line = match args.quiet {
        true => StatusLine::hidden(),
        false => StatusLine::new(),
    };
    let detail = match (args.quiet, args.verbose) {
        (true, _) => Detail::Quiet,
        (_, true) => Detail::Verbose,
        _ => Detail::Normal,
    };
    let view: Box<dyn View> = match args.setup.json {
        true => Box::new(JsonView::default()),
        false => Box::new(HumanView::live(status_line.clone(), secrets).detail(detail)),
    };
    let run = Run {
        args: &args,
        status_line: status_line.clone(),
        printer: Printer::start(view)?,
        warning: new_worktree.as_ref().and_then(|it| it.warning.clone()),
    };
    let mode = args.mode.parse().unwrap_or_default();
    // Reading stdin comes first, while a signal can still end the program on the spot.
    let prepared = recalled.and_then(|recalled| run.prepare(recalled, secrets));
    let mut interrupts = Interrupts::listen()?;
    let turn = match prepared {
        Ok((session, task)) => run.turn(&session, task, mode, &mut interrupts).await,
        Err(refusal) => Err(refusal),
    };
    if let (Err(_), Some(new_worktree)) = (&turn, new_worktree) {
        new_worktree.take_back().await;
    }
    let ended = turn.map_err(with_flag).unwrap_or_else(|refusal| {
        if args.setup.json {
            status_line.clear();
            view::report_refusal(&refusal, secrets);
        }
        Ended::before_start(&refusal.report(secrets), mode)
    });
    Ok(run.show_the_rest(ended, &mut interrupts).await)
}

async fn recall_and_enter(args: &mut RunArgs) -> Result<(Recalled, Option<NewWorktree>), Error> {
    let mut recalled = recall(args)?;
    let new_worktree = worktree::enter(args, &mut recalled).await?;
    Ok((recalled, new_worktree))
}

/// A host can only change the config, but here a flag is quicker.
fn with_flag(refusal: Error) -> Error {
    let (message, key) = (refusal.to_string(), junie_sandbox::Refusal::OFF);
    match message.strip_suffix(&format!("set {key}")) {
        Some(start) => Error::new(
            refusal.code(),
            format!("{start}pass `--sandbox off` or set {key}"),
        ),
        None => refusal,
    }
}

impl Ended {
    fn before_start(report: &Report, mode: Mode) -> Self {
        Self {
            unshown: report.closing_events(mode),
            status: report.status(),
            suggestions: Vec::new(),
            was_interrupted: report.status() == TurnStatus::Cancelled,
        }
    }
}

impl Run<'_> {
    fn prepare(
        &self,
        recalled: Recalled,
        secrets: &KnownSecrets,
    ) -> Result<(Session, Task), Error> {
        if let Some(folder) = recalled.other_folder.as_ref().filter(|_| !self.args.quiet) {
            let note = format!(
                "This session works in {}. `--project` moves it.",
                folder.display()
            );
            view::say(&view::text::printable(&note, secrets));
        }
        let mode = self.args.mode.parse()?;
        let builder = settings::builder(self.args, recalled, mode, &self.status_line)?;
        Ok((builder.build()?, prompt::read(self.args, mode)?))
    }

    async fn turn(
        &self,
        session: &Session,
        task: Task,
        mode: Mode,
        interrupts: &mut Interrupts,
    ) -> Result<Ended, Error> {
        signals::pause_on_ctrl_z(Control::clone(session.control()))?;
        let turn = tokio::select! {
            turn = self.start(session, task.text, mode) => turn?,
            () = interrupts.next() => return Ok(Ended::before_start(&Report::new(Outcome::Cancelled), mode)),
        };
        self.warning
            .iter()
            .for_each(|warning| turn.warn(warning.clone()));
        let ended = self.follow(turn, interrupts, task.is_stdin_silent).await;
        let mut offered = worktree::suggestions(session.dir());
        if !self.args.setup.json && mode != Mode::Direct {
            offered.extend(suggestions(self.args, session.dir()));
        }
        Ok(Ended {
            suggestions: offered,
            ..ended
        })
    }

    async fn start(
        &self,
        session: &Session,
        prompt: Option<String>,
        mode: Mode,
    ) -> Result<Turn, Error> {
        if mode == Mode::Direct {
            // The install may draw on the terminal, but must have left it before Junie starts.
            session.prepare().await?;
            self.status_line.clear();
        }
        self.status_line.busy("Working");
        match prompt {
            Some(prompt) => session.turn(prompt).await,
            None => session.interactive_turn().await,
        }
    }

    /// Passes events on until the turn is over. No signal cuts this short, since keys may be on disk.
    async fn follow(
        &self,
        mut turn: Turn,
        interrupts: &mut Interrupts,
        mut watches_stdin: bool,
    ) -> Ended {
        let mut was_interrupted = false;
        let mut late_input = std::pin::pin!(stdin::late_input());
        let mut over = std::pin::pin!(turn.over());
        loop {
            let next = async {
                Some((
                    self.printer.events.reserve().await.ok()?,
                    turn.next_event().await?,
                ))
            };
            tokio::select! {
                biased;
                () = interrupts.next() => {
                    was_interrupted = true;
                    turn.cancel();
                }
                problem = &mut late_input, if watches_stdin => {
                    watches_stdin = false;
                    turn.fail(problem);
                }
                () = &mut over => break,
                next = next => match next {
                    Some((room, event)) => room.send(event),
                    None => break,
                },
            }
        }
        // Unless the turn is over, nobody reads its events, and Junie must not work unseen.
        turn.cancel();
        let mut unshown = Vec::new();
        while let Some(event) = turn.next_event().await {
            unshown.push(event);
        }
        Ended {
            unshown,
            status: turn.result().await.status,
            suggestions: Vec::new(),
            was_interrupted,
        }
    }

    /// After an interrupt, a reader that has stalled is not waited for.
    async fn show_the_rest(self, ended: Ended, interrupts: &mut Interrupts) -> Status {
        let status = Status::of(ended.status);
        let progress = self.printer.progress.clone();
        let given_up = async {
            match ended.was_interrupted {
                true => progress.stalled().await,
                false => pending().await,
            }
        };
        tokio::select! {
            written = self.printer.finish(ended.unshown, ended.suggestions) => {
                self.status_line.clear();
                status.after_writing(written)
            }
            () = given_up => status,
            () = interrupts.next() => status,
        }
    }
}
