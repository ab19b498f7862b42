//! `serve`: one session for a host, over JSON lines.

mod channel;
mod host;
mod orders;
mod prompt;
mod start;
pub(crate) mod wire;

use junie_session::{Error, Event, Outcome, Turn};
use tokio::sync::mpsc;

use self::host::Host;
use self::orders::{Order, Orders};
use self::start::{Served, Stdio};
use self::wire::{PROTOCOL_VERSION, Response, Start};
use crate::cli::ServeArgs;
use crate::signals::Interrupts;
use crate::status::Status;
use crate::view::refusal_events;

pub(crate) async fn serve(args: &ServeArgs) -> Result<Status, Error> {
    let interrupts = Interrupts::listen()?;
    let (reader, writer) = channel::open(args.connect.as_deref()).await?;
    let (output, queue) = mpsc::channel(channel::QUEUE);
    let host = Host::new(&output);
    host.send(Response::Hello {
        protocol: PROTOCOL_VERSION,
        version: env!("CARGO_PKG_VERSION"),
    })
    .await;

    let (sender, incoming) = mpsc::unbounded_channel();
    let writing = tokio::spawn(channel::write_lines(writer, queue));
    tokio::spawn(orders::read_orders(reader, host.clone(), sender));
    let mut server = Server {
        host,
        output,
        orders: Orders::new(incoming, interrupts),
        stdio: if args.connect.is_some() {
            Stdio::Free
        } else {
            Stdio::CarriesProtocol
        },
    };
    server.run().await;

    let Server {
        output, mut orders, ..
    } = server;
    drop(output);
    tokio::select! {
        _ = writing => {}
        () = orders.signal() => {}
    }
    Ok(Status::Success)
}

struct Server {
    host: Host,
    output: mpsc::Sender<Response>,
    orders: Orders,
    stdio: Stdio,
}

impl Server {
    async fn run(&mut self) {
        let mut served = None;
        loop {
            match (self.orders.next().await, &served) {
                (Order::Stop, _) => return,
                (Order::Interrupt, _) => {}
                (Order::Start(start), None) => served = self.start(*start).await,
                (Order::Start(_), Some(_)) => {
                    self.complain("a server has one session; start another server")
                        .await
                }
                (Order::Turn(prompt), Some(served)) => self.turn(served, prompt).await,
                (Order::CancelledTurn, Some(_)) => {
                    self.send_events(Outcome::Cancelled.closing_events()).await
                }
                (Order::Turn(_) | Order::CancelledTurn, None) => {
                    self.complain("there is no session; send `start` first")
                        .await
                }
            }
        }
    }

    async fn start(&mut self, start: Start) -> Option<Served> {
        let opened = tokio::select! {
            opened = Served::open(start, &self.host, self.stdio) => opened,
            () = self.orders.stop() => return None,
        };
        let (served, response) = match opened {
            Ok((served, init)) => (Some(served), Response::Started { init }),
            Err(error) => (
                None,
                Response::Refused(self.host.complaint(error.code(), &error.to_string())),
            ),
        };
        self.host.send(response).await;
        served
    }

    async fn turn(&mut self, served: &Served, prompt: String) {
        let started = tokio::select! {
            turn = served.turn(prompt, &self.host) => Some(turn),
            () = self.orders.cancellation() => None,
        };
        match started {
            Some(Ok(turn)) => self.follow(turn).await,
            Some(Err(error)) => {
                self.send_events(refusal_events(&error, &self.host.secrets()))
                    .await
            }
            None => self.send_events(Outcome::Cancelled.closing_events()).await,
        }
    }

    /// Returns when Junie has gone and its files are clean, whatever becomes of the host.
    async fn follow(&mut self, mut turn: Turn) {
        loop {
            let next =
                async { Some((self.output.reserve().await.ok()?, turn.next_event().await?)) };
            tokio::select! {
                next = next => match next {
                    Some((room, event)) => room.send(Response::Event { event }),
                    None => break,
                },
                () = self.orders.cancellation() => turn.cancel(),
            }
        }
        if self.output.is_closed() {
            self.orders.set_stopped();
            self.host.hang_up();
            turn.cancel();
            turn.outcome().await;
        }
    }

    async fn send_events(&self, events: Vec<Event>) {
        for event in events {
            self.host.send(Response::Event { event }).await;
        }
    }

    async fn complain(&self, message: &str) {
        self.host
            .send(Response::Error(
                self.host.complaint("junie_serve_out_of_order", message),
            ))
            .await;
    }
}
