//! Systems other than Linux. macOS has Seatbelt, **which has never been run**; the rest refuse.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use junie_process::Confinement;

use crate::fence::Workarounds;
use crate::judge::{Judge, Owner};
use crate::{Error, seatbelt_rules};

const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";

pub(crate) fn check_system() -> Result<(), Error> {
    match cfg!(target_os = "macos") && Path::new(SANDBOX_EXEC).is_file() {
        true => Ok(()),
        false => Err(Error::Unsupported(
            "only Linux and macOS can confine a program's connections; on Windows, run it in WSL 2",
        )),
    }
}

/// Here the self-test runs when the fence starts, so a command never fails by it.
pub(crate) fn refusal(_: &io::Error) -> Option<Error> {
    None
}

pub(crate) fn copy(mut from: &TcpStream, mut to: &TcpStream) -> io::Result<()> {
    io::copy(&mut from, &mut to).map(drop)
}

pub(crate) struct Enforcer {
    profile: String,
}

impl Enforcer {
    pub(crate) fn start(
        judge: &Arc<Judge>,
        proxy: SocketAddr,
        _: Workarounds,
    ) -> Result<Self, Error> {
        let rules = seatbelt_rules(&judge.rules, proxy.port(), &[]);
        let enforcer = Self {
            profile: format!("(version 1)\n(allow default)\n{rules}"),
        };
        let decoy = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        if !enforcer.lets_through(proxy)? || enforcer.lets_through(decoy.local_addr()?)? {
            return Err(Error::Unsupported(
                "Seatbelt failed the self-test; run the program in a Linux virtual machine",
            ));
        }
        Ok(enforcer)
    }

    fn lets_through(&self, server: SocketAddr) -> io::Result<bool> {
        let status = Command::new(SANDBOX_EXEC)
            .args(["-p", &self.profile, "--", "/usr/bin/nc", "-z", "-n"])
            .args([server.ip().to_string(), server.port().to_string()])
            .env_clear()
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()?;
        Ok(status.success())
    }

    pub(crate) fn confinement(&self) -> Confinement {
        Confinement::wrapper(SANDBOX_EXEC, ["-p", &self.profile, "--"])
    }

    pub(crate) fn insiders(&self) -> Arc<Insiders> {
        Arc::new(Insiders)
    }
}

/// Seatbelt does not say whose a socket is.
pub(crate) struct Insiders;

impl Insiders {
    pub(crate) fn take_client(&self, _: SocketAddr) -> bool {
        true
    }

    pub(crate) fn tcp_owner(&self, _: SocketAddr) -> io::Result<Owner> {
        Ok(Owner::Outsider)
    }
}
