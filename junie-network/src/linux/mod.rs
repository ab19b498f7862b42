//! Linux: a seccomp filter sends a program's socket calls to a supervisor in this process.
//!
//! A program can change its memory and its descriptors while a call waits. So the supervisor never
//! lets a call go on because of what it saw there. The fence rests on three things instead:
//!
//! 1. The supervisor makes every IP socket, and ties it to the loopback device.
//! 2. The supervisor makes every `connect` itself, on its own copy of the address.
//! 3. A datagram socket is shut for sending before the program gets it. The supervisor sends in
//!    its place.

mod call;
mod connect;
mod create;
mod datagram;
mod enforcer;
mod filter;
mod insiders;
mod orphans;
mod peer;
mod self_test;
mod socket_table;
mod sockets;
mod state;
mod supervisor;
mod sys;

pub(crate) use enforcer::Enforcer;
pub(crate) use insiders::Insiders;
pub(crate) use self_test::{check_system, refusal};
pub(crate) use sys::copy;
