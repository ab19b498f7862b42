//! What the supervisor and its helper threads share.

use std::net::SocketAddr;
use std::sync::Arc;

use super::insiders::Insiders;
use super::sockets::Sockets;
use crate::judge::Judge;

pub(super) struct State {
    pub(super) judge: Arc<Judge>,
    pub(super) insiders: Arc<Insiders>,
    pub(super) sockets: Sockets,
    pub(super) proxy: SocketAddr,
    /// The server that the self-test must fail to reach. Nobody is told or asked about it.
    pub(super) decoy: SocketAddr,
}
