//! What the host wants done, in the order that it said so.

use std::collections::VecDeque;

use junie_undo::Direction;
use serde_json::Value;
use tokio::sync::{mpsc, watch};

use super::changes::ChangesOrder;
use super::channel::{self, Line, MAX_LINE_BYTES, Reader};
use super::host::Host;
use super::wire::{Request, Response, Start};
use crate::signals::Interrupts;

pub(super) enum Order {
    Start(Box<Start>),
    /// The content of a message.
    Turn(Value),
    /// A turn that was interrupted before it could begin.
    CancelledTurn,
    /// The answer to a bad line, for which the output had no room.
    Send(Box<Response>),
    Changes(ChangesOrder),
    Interrupt,
    Stop,
}

/// Takes orders from the host's lines and from signals.
#[derive(Clone)]
pub(super) struct Inbox {
    orders: mpsc::UnboundedSender<Order>,
    stopping: watch::Sender<bool>,
}

impl Inbox {
    pub(super) fn new() -> (Self, Orders) {
        let (orders, incoming) = mpsc::unbounded_channel();
        let stopping = watch::Sender::new(false);
        (
            Self { orders, stopping },
            Orders {
                incoming,
                deferred: VecDeque::new(),
                is_stopped: false,
            },
        )
    }

    /// It turns true as soon as a stop arrives, however busy the server is.
    pub(super) fn stopping(&self) -> watch::Receiver<bool> {
        self.stopping.subscribe()
    }

    fn put(&self, order: Order) {
        if let Order::Stop = order {
            self.stopping.send_replace(true);
        }
        let _ = self.orders.send(order);
    }
}

pub(super) async fn stop_on_signal(mut interrupts: Interrupts, inbox: Inbox) {
    interrupts.next().await;
    inbox.put(Order::Stop);
}

/// Reads the host's lines for as long as it writes any. It never waits for the output, and
/// replies never wait behind an order.
pub(super) async fn read_orders(mut reader: Reader, host: Host, inbox: Inbox) {
    while let Some(line) = channel::read_line(&mut reader).await {
        let request = match line {
            Line::Whole(line) if line.trim_ascii().is_empty() => continue,
            Line::Whole(line) => Request::parse(&line),
            Line::TooLong => Err(format!("the line is over {} MiB", MAX_LINE_BYTES >> 20)),
        };
        match request.and_then(|request| order_of(request, &host)) {
            Ok(Some(order)) => inbox.put(order),
            Ok(None) => {}
            Err(problem) => {
                let message = format!("{problem}; see `junie-adapter schema serve`");
                let complaint =
                    Response::Error(host.complaint(junie_codes::SERVE_BAD_LINE, &message));
                if let Some(unsent) = host.try_send(complaint) {
                    inbox.put(Order::Send(Box::new(unsent)));
                }
            }
        }
    }
    host.hang_up();
    inbox.put(Order::Stop);
}

fn order_of(request: Request, host: &Host) -> Result<Option<Order>, String> {
    Ok(Some(match request {
        Request::Start(start) => Order::Start(start),
        Request::Message { content } => Order::Turn(content),
        Request::Interrupt => Order::Interrupt,
        Request::Stop => Order::Stop,
        Request::Diff(request) => Order::Changes(ChangesOrder::Diff(request)),
        Request::Undo(request) => Order::Changes(ChangesOrder::Restore(Direction::Undo, request)),
        Request::Redo(request) => Order::Changes(ChangesOrder::Restore(Direction::Redo, request)),
        Request::Reply(reply) => {
            let unasked = || "no call has the id of this reply".to_owned();
            return host.take_reply(reply).then_some(None).ok_or_else(unasked);
        }
    }))
}

pub(super) struct Orders {
    incoming: mpsc::UnboundedReceiver<Order>,
    /// What came while the server was busy.
    deferred: VecDeque<Order>,
    is_stopped: bool,
}

impl Orders {
    /// The next thing to do, when the server is idle.
    pub(super) async fn next(&mut self) -> Order {
        if self.is_stopped {
            return Order::Stop;
        }
        match self.deferred.pop_front() {
            Some(order) => order,
            None => self.receive().await,
        }
    }

    /// Ends at an interrupt or a stop, and defers other orders. It is cancel-safe.
    pub(super) async fn cancellation(&mut self) {
        loop {
            match self.receive().await {
                Order::Interrupt | Order::Stop => return,
                // Afterwards it would undo this turn, which is not the one that the host meant.
                Order::Changes(ChangesOrder::Restore(..)) => self
                    .deferred
                    .push_back(Order::Changes(ChangesOrder::RestoreDuringTurn)),
                other => self.deferred.push_back(other),
            }
        }
    }

    /// Ends at a stop, and defers other orders. It is cancel-safe.
    pub(super) async fn stop(&mut self) {
        while !self.is_stopped {
            match self.receive().await {
                // With no turn running, it is meant for the one that waits.
                Order::Interrupt => self.interrupt_first_waiting_turn(),
                other => self.deferred.push_back(other),
            }
        }
    }

    fn interrupt_first_waiting_turn(&mut self) {
        if let Some(turn) = self
            .deferred
            .iter_mut()
            .find(|order| matches!(order, Order::Turn(_)))
        {
            *turn = Order::CancelledTurn;
        }
    }

    /// After a stop it never ends.
    async fn receive(&mut self) -> Order {
        if self.is_stopped {
            return std::future::pending().await;
        }
        let order = self.incoming.recv().await.unwrap_or(Order::Stop);
        self.is_stopped = matches!(order, Order::Stop);
        order
    }
}
