//! The hook command. It starts no runtime and reads no config, so that a call stays cheap.
//!
//! A request is the event's name, a space, the payload's length, LF and the payload.
//! The answer is one line.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, process, thread};

use serde_json::{Map, Value, json};

use crate::native::{Kind, MAX_PAYLOAD_BYTES};
use crate::{Error, HookOutput, Shell, endpoint};

const SUBCOMMAND: &str = "__junie-hook-relay";
/// The only status that makes Junie stop a tool.
const BLOCK: i32 = 2;

static IS_OWN_RELAY: AtomicBool = AtomicBool::new(false);

/// A program that calls [`relay_if_invoked`] first in its `main`. The default is this program.
#[derive(Clone, Debug, Default)]
pub struct Relay(Option<PathBuf>);

impl Relay {
    /// Another program, such as `junie-adapter`.
    pub fn at(program: impl Into<PathBuf>) -> Self {
        Self(Some(program.into()))
    }

    /// The value of `hooks` in Junie's config.
    pub(crate) fn hooks(&self, address: &str) -> Result<Map<String, Value>, Error> {
        let program = self.program()?;
        let program = program.to_str().ok_or(Error::Relay(
            "its path is not UTF-8; move it to one that is",
        ))?;
        let mut hooks = Map::new();
        for kind in Kind::ALL {
            let mut command = Shell::CURRENT.join(&[program, SUBCOMMAND, kind.name(), address])?;
            let mut group = Map::new();
            if kind == Kind::PreToolUse {
                // Junie runs the tool after any other failure, a missing relay included.
                command.push_str(&format!(" || exit {BLOCK}"));
                group.insert("matcher".to_owned(), ".*".into());
            }
            let hook = json!({ "type": "command", "command": command, "timeout": kind.junie_timeout().as_secs() });
            group.insert("hooks".to_owned(), json!([hook]));
            hooks.insert(kind.name().to_owned(), json!([group]));
        }
        Ok(hooks)
    }

    fn program(&self) -> Result<PathBuf, Error> {
        let program = match &self.0 {
            Some(program) => std::path::absolute(program),
            None if IS_OWN_RELAY.load(Ordering::Relaxed) => env::current_exe(),
            None => {
                return Err(Error::Relay(
                    "call `relay_if_invoked()` first in `main`, or name a relay program",
                ));
            }
        };
        program
            .ok()
            .filter(|program| program.is_file())
            .ok_or(Error::Relay("its program is missing; restore it"))
    }
}

/// Call this first in `main`. If Junie started the program as a hook, it relays the event and
/// exits. Otherwise it returns, and the program can be its own [`Relay`].
pub fn relay_if_invoked() {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|first| first != SUBCOMMAND) {
        return IS_OWN_RELAY.store(true, Ordering::Relaxed);
    }
    let kind = args
        .next()
        .and_then(|name| Kind::named(name.to_str()?))
        .unwrap_or(Kind::PreToolUse);
    let address: OsString = args.next().unwrap_or_default();

    thread::spawn(move || {
        thread::sleep(kind.relay_timeout());
        give_up(kind, "the adapter did not answer in time")
    });
    match exchange(kind, address.as_ref()) {
        Ok(()) => process::exit(0),
        Err(error) => give_up(kind, &format!("the adapter cannot be reached ({error})")),
    }
}

fn exchange(kind: Kind, address: &Path) -> io::Result<()> {
    let mut payload = Vec::new();
    io::stdin()
        .take(MAX_PAYLOAD_BYTES as u64 + 1)
        .read_to_end(&mut payload)?;
    let mut stream = endpoint::connect(address)?;
    stream.write_all(format!("{} {}\n", kind.name(), payload.len()).as_bytes())?;
    if payload.len() <= MAX_PAYLOAD_BYTES {
        stream.write_all(&payload)?;
    } else {
        // The length alone gets the refusal. Junie must still be able to finish its write.
        io::copy(&mut io::stdin(), &mut io::sink())?;
    }

    let mut answer = String::new();
    BufReader::new(stream).read_line(&mut answer)?;
    if !answer.ends_with('\n') {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    io::stdout().write_all(answer.as_bytes())
}

fn give_up(kind: Kind, cause: &str) -> ! {
    let reason = format!("the policy gate failed: {cause}");
    let _ = writeln!(io::stderr(), "{reason}");
    let blocks = kind == Kind::PreToolUse;
    let output = if blocks {
        HookOutput::deny(reason)
    } else {
        HookOutput::default()
    };
    let _ = writeln!(io::stdout(), "{}", output.to_native(kind.name()));
    process::exit(if blocks { BLOCK } else { 0 })
}
