//! What the host wants done, in the order that it said so.

use std::collections::VecDeque;

use tokio::sync::mpsc;

use super::channel::{self, Line, MAX_LINE_BYTES, Reader};
use super::host::Host;
use super::prompt::prompt_of;
use super::wire::{Request, Response, Start};
use crate::signals::Interrupts;

pub(super) enum Order {
    Start(Box<Start>),
    Turn(String),
    /// A turn that was interrupted before it could begin.
    CancelledTurn,
    Interrupt,
    Stop,
}

/// Reads the host's lines for as long as it writes any. Replies never wait behind an order.
pub(super) async fn read_orders(
    mut reader: Reader,
    host: Host,
    orders: mpsc::UnboundedSender<Order>,
) {
    while let Some(line) = channel::read_line(&mut reader).await {
        let request = match line {
            Line::Whole(line) if line.trim_ascii().is_empty() => continue,
            Line::Whole(line) => Request::parse(&line),
            Line::TooLong => Err(format!("the line is over {} MiB", MAX_LINE_BYTES >> 20)),
        };
        match request.and_then(|request| order_of(request, &host)) {
            Ok(Some(order)) => drop(orders.send(order)),
            Ok(None) => {}
            Err(problem) => {
                let message = format!("{problem}; see `junie-adapter schema serve`");
                host.send(Response::Error(
                    host.complaint("junie_serve_bad_line", &message),
                ))
                .await;
            }
        }
    }
    host.hang_up();
}

fn order_of(request: Request, host: &Host) -> Result<Option<Order>, String> {
    Ok(Some(match request {
        Request::Start(start) => Order::Start(start),
        Request::Message { content } => Order::Turn(prompt_of(&content)),
        Request::Interrupt => Order::Interrupt,
        Request::Stop => Order::Stop,
        Request::Reply(reply) => {
            let unasked = || "no call has the id of this reply".to_owned();
            return host.take_reply(reply).then_some(None).ok_or_else(unasked);
        }
    }))
}

pub(super) struct Orders {
    incoming: mpsc::UnboundedReceiver<Order>,
    interrupts: Interrupts,
    /// What came while the server was busy.
    deferred: VecDeque<Order>,
    is_stopped: bool,
}

impl Orders {
    pub(super) fn new(incoming: mpsc::UnboundedReceiver<Order>, interrupts: Interrupts) -> Self {
        Self {
            incoming,
            interrupts,
            deferred: VecDeque::new(),
            is_stopped: false,
        }
    }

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

    pub(super) async fn signal(&mut self) {
        self.interrupts.next().await;
    }

    pub(super) fn set_stopped(&mut self) {
        self.is_stopped = true;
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

    /// A signal and the end of the input both count as a stop.
    async fn receive(&mut self) -> Order {
        let order = tokio::select! {
            order = self.incoming.recv(), if !self.is_stopped => order.unwrap_or(Order::Stop),
            () = self.interrupts.next() => Order::Stop,
        };
        self.is_stopped |= matches!(order, Order::Stop);
        order
    }
}
