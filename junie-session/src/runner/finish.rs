//! The one way in which a turn that has started ends.

use std::mem;
use std::time::Duration;

use junie_protocol::{Event, Outcome, Problem, Report, TurnStatus};
use junie_scrub::Scrub;
use tokio::sync::{mpsc, watch};

use super::state::{Finished, Host, Inbox, Request, Runner, off_thread};
use crate::changes::Findings;
use crate::id_store::store_failure;
use crate::{Continuation, Error};

const RECOVERY_ADVICE: &str =
    "Junie's conversation is kept: run this session again with `--recover` to go on with it.";

impl Runner {
    /// Runs the turn to its end. Nothing here waits for the reader.
    pub(crate) async fn run(
        mut self,
        reader: mpsc::Sender<Vec<Event>>,
        requests: mpsc::UnboundedReceiver<Request>,
        session: watch::Receiver<()>,
    ) -> Finished {
        let inbox = Inbox {
            requests,
            session,
            is_cancelled: false,
        };
        let mut host = Host { reader, inbox };
        let mut report = self.follow(&mut host).await;
        self.conclude_checks(&mut report, &mut host).await;
        self.finish(report)
            .await
            .unwrap_or_else(|_| Finished::interrupted())
    }

    /// The output schema and `verify` have the last word, since `Stop` may never have fired.
    async fn conclude_checks(&mut self, report: &mut Report, host: &mut Host) {
        let Outcome::Completed(done) = report.outcome() else {
            return;
        };
        if !self.settings.config().verify.is_empty() {
            self.journal.label(|| "Verifying the work".to_owned());
        }
        let answer = done.answer.clone();
        let mut conclusion = std::pin::pin!(self.checks.conclude(&answer));
        let conclusion = loop {
            tokio::select! {
                biased;
                conclusion = &mut conclusion => break conclusion,
                request = host.inbox.next() => match request {
                    Request::Cancel => return report.cancel(),
                    Request::Fail(problem) => return report.fail(problem.code, problem.message),
                    Request::Warn(warning) => self.journal.warn(warning),
                },
                () = self.journal.tend(&host.reader) => {}
            }
        };
        match conclusion {
            Ok(output) => report.output = output,
            Err(failure) => report.fail(failure.code, failure.message),
        }
    }

    /// Ends what Junie left, masks the keys, takes the closing snapshot, closes the gate, commits
    /// and records, in that order. The lock is free when it returns.
    async fn finish(mut self, mut report: Report) -> Result<Finished, Error> {
        self.settle_descendants(&report).await;
        let has_completed = report.status() == TurnStatus::Completed;
        let (mut runner, masked, findings) = off_thread(move || {
            let masked = self.open_turn.clean_up();
            let findings = self.snapshots.close(has_completed);
            (self, masked, findings)
        })
        .await?;
        runner.close_gate(&mut report).await;
        runner.open_turn.dismiss_janitor();
        let stored = match masked {
            Ok(()) => runner.commit(&report).await,
            Err(error) => Err(error.into()),
        };
        if let Err(error) = stored {
            runner.fail_or_warn(&mut report, error);
        }
        runner.add_findings(&mut report, findings);
        runner.complete(&mut report);
        off_thread(move || runner.record(report)).await
    }

    async fn settle_descendants(&mut self, report: &Report) {
        let is_completed =
            report.status() == TurnStatus::Completed && self.journal.fatal_warning.is_none();
        let Some(junie) = self
            .junie
            .as_mut()
            .ok()
            .filter(|_| self.settings.config().keep_daemons)
        else {
            return;
        };
        if !is_completed {
            let ended = junie.end_descendants().await;
            return self.note_ended(&ended);
        }
        if !junie.leave_descendants().is_empty()
            && let Err(error) = self.settings.dir.note_daemons()
        {
            self.journal
                .warn(Problem::warning(error.code(), error.to_string()));
        }
    }

    async fn close_gate(&mut self, report: &mut Report) {
        let Some(gate) = self.gate.take() else {
            return;
        };
        for event in gate.finish(Duration::MAX).await {
            let Some(fatal) = self.journal.hear(event) else {
                continue;
            };
            // After a failure, Junie's hooks died with it and prove nothing. A lost socket
            // is the failure's cause, since it denies even the closing call.
            let is_cause = match report.status() {
                TurnStatus::Failed => fatal.code == junie_codes::GATE_UNAVAILABLE,
                status => status == TurnStatus::Completed,
            };
            if is_cause {
                report.fail(fatal.code, fatal.message);
                report.forget_id();
            }
        }
    }

    async fn commit(&mut self, report: &Report) -> Result<(), Error> {
        let Some(id) = report.confirmed_id() else {
            return Ok(());
        };
        let store = &self.settings.boundaries.store;
        store
            .commit(&self.settings.dir, id)
            .await
            .map_err(store_failure)?;
        self.memory.continuation = Continuation::Resume;
        Ok(())
    }

    /// The first cause stays the turn's one fatal error.
    fn fail_or_warn(&mut self, report: &mut Report, error: Error) {
        let error = error.scrubbed(&self.journal.redactor);
        match report.status() {
            TurnStatus::Completed => report.fail(error.code(), error.to_string()),
            _ => self
                .journal
                .warn(Problem::warning(error.code(), error.to_string())),
        }
        report.forget_id();
    }

    fn add_findings(&mut self, report: &mut Report, findings: Findings) {
        let redactor = self.journal.redactor.clone();
        if let Some(changes) = findings.changes_without(&redactor) {
            report.set_changes(changes);
        }
        for warning in findings.warnings {
            self.journal.warn(warning);
        }
        match findings.leak {
            Some(leak) if report.status() == TurnStatus::Completed => {
                report.fail(leak.code, redactor.scrub(&leak.message))
            }
            Some(leak) => self.journal.warn(leak),
            None => {}
        }
    }

    fn complete(&mut self, report: &mut Report) {
        fail_on_request(report, self.journal.fatal_warning.take());
        if self.journal.is_recoverable && report.confirmed_id().is_none() {
            report.advise(RECOVERY_ADVICE);
        }
        report.denied = mem::take(&mut self.journal.denied);
        report.duration = self.began.instant.elapsed();
    }

    /// It blocks.
    fn record(mut self, mut report: Report) -> Finished {
        self.journal.end_activity();
        let mut unsent = mem::take(&mut self.journal.unsent);
        if let Some(mut warning) = self.journal.recorder.finish(&report) {
            warning.message = self.journal.redactor.scrub(&warning.message).into_owned();
            let is_fatal = self.settings.config().fails_on(&warning.code);
            fail_on_request(&mut report, is_fatal.then(|| warning.clone()));
            unsent.push(Event::Error(warning));
        }
        Finished { unsent, report }
    }
}

/// `warning` is one that `failOn` names. An earlier cause stays the turn's one fatal error.
fn fail_on_request(report: &mut Report, warning: Option<Problem>) {
    if let Some(warning) = warning
        && report.status() == TurnStatus::Completed
    {
        let message = format!("{}\n`--fail-on` makes this warning fatal.", warning.message);
        report.fail(warning.code, message);
    }
}
