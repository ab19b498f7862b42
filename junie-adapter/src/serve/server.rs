//! Carries out the host's orders, one at a time.

use junie_protocol::{Mode, Report};
use junie_scrub::KnownSecrets;
use junie_session::{Error, Event, Outcome, Turn};
use serde_json::Value;
use tokio::sync::mpsc;

use super::change_lines::DiffRequest;
use super::changes::{Answer, ChangesOrder};
use super::channel;
use super::host::Host;
use super::orders::{self, Inbox, Order, Orders};
use super::start::{Served, Stdio, enforced_guards};
use super::wire::{PROTOCOL_VERSION, Response, Start};
use crate::cli::ServeArgs;
use crate::signals::Interrupts;
use crate::status::Status;

pub(crate) async fn serve(args: &ServeArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let interrupts = Interrupts::listen()?;
    let (reader, writer) = channel::open(args.connect.as_deref()).await?;
    let (output, queue) = mpsc::channel(channel::QUEUE);
    let host = Host::new(&output, secrets.clone());
    host.send(Response::Hello {
        protocol: PROTOCOL_VERSION,
        version: env!("CARGO_PKG_VERSION"),
        guards: enforced_guards(),
    })
    .await;

    let (inbox, orders) = Inbox::new();
    let writing = tokio::spawn(channel::write_lines(writer, queue, inbox.stopping()));
    tokio::spawn(orders::stop_on_signal(interrupts, inbox.clone()));
    tokio::spawn(orders::read_orders(reader, host.clone(), inbox));
    let stdio = match args.connect {
        Some(_) => Stdio::Free,
        None => Stdio::CarriesProtocol,
    };
    Server {
        host,
        output,
        orders,
        stdio,
    }
    .run()
    .await;
    let _ = writing.await;
    Ok(Status::Success)
}

enum State {
    Unstarted,
    /// The last `start` failed, and so does each message until another succeeds.
    Refused(Error, Mode),
    Serving(Served),
}

struct Server {
    host: Host,
    output: mpsc::Sender<Response>,
    orders: Orders,
    stdio: Stdio,
}

impl Server {
    async fn run(mut self) {
        let mut state = State::Unstarted;
        while !self.output.is_closed() {
            match (self.orders.next().await, &state) {
                (Order::Stop, _) => return,
                (Order::Interrupt, _) => {}
                (Order::Send(response), _) => drop(self.host.send(*response).await),
                (Order::Start(_), State::Serving(_)) => {
                    self.complain("a server has one session; start another server")
                        .await
                }
                (Order::Start(start), _) => state = self.start(*start).await,
                (Order::Turn(content), State::Serving(served)) => self.turn(served, content).await,
                (Order::CancelledTurn, State::Serving(served)) => {
                    self.end(&Report::new(Outcome::Cancelled), served.mode())
                        .await
                }
                (Order::Changes(order), State::Serving(served)) => drop(
                    self.host
                        .send(answer(order, served, &self.host).await)
                        .await,
                ),
                (Order::Changes(_), _) => {
                    self.complain("there is no session; send `start` first")
                        .await
                }
                (Order::Turn(_) | Order::CancelledTurn, state) => {
                    self.complain("there is no session; send `start` first")
                        .await;
                    if let State::Refused(refusal, mode) = state {
                        self.end(&refusal.report(&self.host.secrets()), *mode).await;
                    }
                }
            }
        }
    }

    async fn start(&mut self, start: Start) -> State {
        let mode = start.mode.as_deref().and_then(|mode| mode.parse().ok());
        let opened = tokio::select! {
            opened = Served::open(start, &self.host, self.stdio) => opened,
            () = self.orders.stop() => return State::Unstarted,
        };
        let (response, state) = match opened {
            Ok((served, init)) => (Response::Started { init }, State::Serving(served)),
            Err(error) => (
                Response::Refused(self.host.complaint(error.code(), &error.to_string())),
                State::Refused(error, mode.unwrap_or_default()),
            ),
        };
        self.host.send(response).await;
        state
    }

    async fn turn(&mut self, served: &Served, content: Value) {
        let secrets = self.host.secrets();
        let started = tokio::select! {
            turn = served.turn(&content, &secrets) => Some(turn),
            () = self.orders.cancellation() => None,
        };
        match started {
            Some(Ok(turn)) => self.follow(turn, served).await,
            Some(Err(refusal)) => {
                self.end(&refusal.report(&self.host.secrets()), served.mode())
                    .await
            }
            None => {
                self.end(&Report::new(Outcome::Cancelled), served.mode())
                    .await
            }
        }
    }

    /// Returns when Junie has gone and its files are clean, whatever becomes of the host.
    async fn follow(&mut self, mut turn: Turn, served: &Served) {
        loop {
            let next =
                async { Some((self.output.reserve().await.ok()?, turn.next_event().await?)) };
            tokio::select! {
                next = next => match next {
                    Some((room, Event::Result(result))) if served.sends_diffs && !result.changes.is_empty() => {
                        // A turn without snapshots has only Junie's list, and no diff.
                        let order = ChangesOrder::Diff(DiffRequest::default());
                        match order.answer(served.changes()).await {
                            Ok(Answer::Diff(diff)) => room.send(Response::Diff(diff)),
                            _ => drop(room),
                        }
                        self.host.send(Response::Event { event: Event::Result(result) }).await;
                    }
                    Some((room, event)) => room.send(Response::Event { event }),
                    None => break,
                },
                () = self.orders.cancellation() => turn.cancel(),
            }
        }
        if self.output.is_closed() {
            self.host.hang_up();
            turn.cancel();
            turn.outcome().await;
        }
    }

    /// Ends a turn that never started.
    async fn end(&self, report: &Report, mode: Mode) {
        let events: Vec<Event> = report.closing_events(mode);
        for event in events {
            self.host.send(Response::Event { event }).await;
        }
    }

    async fn complain(&self, message: &str) {
        let complaint = self
            .host
            .complaint(junie_codes::SERVE_OUT_OF_ORDER, message);
        self.host.send(Response::Error(complaint)).await;
    }
}

async fn answer(order: ChangesOrder, served: &Served, host: &Host) -> Response {
    match order.answer(served.changes()).await {
        Ok(Answer::Diff(diff)) => Response::Diff(diff),
        Ok(Answer::Restored(restored)) => Response::Restored(restored),
        Err(error) => Response::Error(host.complaint(error.code(), &error.to_string())),
    }
}
