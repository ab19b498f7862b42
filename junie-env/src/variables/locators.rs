//! The two Linux variables by which Junie reaches the user's credential service.

use super::vars::Vars;
use crate::platform::Platform;

const MAX_PATH: usize = 4096;
const MAX_ABSTRACT_NAME: usize = 255;

pub(crate) const RUNTIME_DIR: &str = "XDG_RUNTIME_DIR";
pub(crate) const BUS_ADDRESS: &str = "DBUS_SESSION_BUS_ADDRESS";

/// The names of those that may pass.
pub(crate) fn valid(ambient: &Vars) -> impl Iterator<Item = &'static str> {
    let runtime_dir = ambient
        .get(RUNTIME_DIR)
        .is_some_and(is_runtime_dir)
        .then_some(RUNTIME_DIR);
    let bus = ambient
        .get(BUS_ADDRESS)
        .is_some_and(is_local_bus)
        .then_some(BUS_ADDRESS);
    runtime_dir
        .into_iter()
        .chain(bus)
        .filter(|_| ambient.platform() == Platform::Linux)
}

fn is_runtime_dir(path: &str) -> bool {
    path.starts_with('/')
        && path.chars().count() <= MAX_PATH
        && path.trim() == path
        && !path.contains(['\0', '\r', '\n'])
}

/// One Unix socket. Other transports reach the network or run a program.
fn is_local_bus(address: &str) -> bool {
    let socket = match address.split_once(",guid=") {
        Some((socket, guid))
            if guid.len() == 32 && guid.bytes().all(|byte| byte.is_ascii_hexdigit()) =>
        {
            socket
        }
        _ => address,
    };
    let (name, limit) = match socket.split_once('=') {
        Some(("unix:path", path)) if path.starts_with('/') => (path, MAX_PATH),
        Some(("unix:abstract", name)) => (name, MAX_ABSTRACT_NAME),
        _ => return false,
    };
    let is_separator =
        |character: char| matches!(character, ',' | ';' | '\0') || character.is_whitespace();
    (1..=limit).contains(&name.chars().count()) && !name.contains(is_separator)
}
