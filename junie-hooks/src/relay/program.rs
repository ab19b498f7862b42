//! The hook command. It starts no runtime and reads no config, so that a call stays cheap.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, process, thread};

use serde_json::{Map, Value, json};

use crate::error::Error;
use crate::handler::output::HookOutput;
use crate::native::events::Kind;
use crate::relay::endpoint::{self, Connection};
use crate::relay::shell::{BLOCK, Shell};
use crate::relay::wire::{self, ExtraTime, MAX_PAYLOAD_BYTES};

const SUBCOMMAND: &str = "__junie-hook-relay";
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// A longer gap between two looks means that the relay was suspended, and the adapter with it.
const LONGEST_GAP: Duration = Duration::from_secs(1);

static IS_OWN_RELAY: AtomicBool = AtomicBool::new(false);
/// Set once the request has been sent.
static CONNECTION: OnceLock<Connection> = OnceLock::new();
static HAS_HEARD_GATE: AtomicBool = AtomicBool::new(false);

/// A program that calls [`relay_if_invoked`] first in its `main`. The default is this program.
#[derive(Clone, Debug, Default)]
pub struct Relay(Option<PathBuf>);

impl Relay {
    /// Another program, such as `junie-adapter`.
    pub fn at(program: impl Into<PathBuf>) -> Self {
        Self(Some(program.into()))
    }

    /// A copy of the program in `folder`, for when Junie could replace the program itself, and so
    /// answer its own hooks. Where `folder` allows no program to run, it is the original.
    ///
    /// # Errors
    ///
    /// `junie_gate_unavailable` if the program is missing or cannot be copied.
    pub fn copied_to(&self, folder: &Path) -> Result<Self, Error> {
        let program = self.program()?;
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        fs::create_dir_all(folder)
            .and_then(|()| fs::copy(&program, folder.join(&*name)))
            .map_err(|_| Error::Relay("its program cannot be copied; check the free space"))?;
        let copy = junie_trust::programs_in(&name, [folder.to_owned()]).next();
        Ok(copy.map_or_else(|| self.clone(), Self::at))
    }

    /// The value of `hooks` in Junie's config.
    pub(crate) fn hooks(
        &self,
        address: &str,
        events: impl Iterator<Item = Kind>,
        extra: ExtraTime,
    ) -> Result<Map<String, Value>, Error> {
        let program = self.program()?;
        let program = program.to_str().ok_or(Error::Relay(
            "its path is not UTF-8; move it to one that is",
        ))?;
        let mut hooks = Map::new();
        for kind in events {
            let mut command = Shell::CURRENT.join(&[program, SUBCOMMAND, kind.name(), address])?;
            let mut group = Map::new();
            if kind == Kind::PreToolUse {
                command = Shell::CURRENT.failing_closed(&command);
                group.insert("matcher".to_owned(), ".*".into());
            } else {
                command = Shell::CURRENT.in_place_of_shell(command);
            }
            let timeout = extra.junie_timeout(kind).as_secs();
            let mut hook = json!({ "type": "command", "command": command, "timeout": timeout });
            if kind == Kind::PreToolUse {
                // Newer builds then deny when the hook fails, and older ones ignore it.
                hook["blockOnError"] = true.into();
            }
            group.insert("hooks".to_owned(), json!([hook]));
            hooks.insert(kind.name().to_owned(), json!([group]));
        }
        Ok(hooks)
    }

    /// The program, which a sandbox must leave readable.
    ///
    /// # Errors
    ///
    /// `junie_gate_unavailable` if there is none.
    pub fn program(&self) -> Result<PathBuf, Error> {
        let program = match &self.0 {
            Some(program) => std::path::absolute(program),
            None if IS_OWN_RELAY.load(Ordering::Relaxed) => env::current_exe(),
            None => {
                return Err(Error::Relay(
                    "call `junie_session::helpers_if_invoked()` or `relay_if_invoked()` first in `main`, or name a relay program",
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

    let parent = parent_id();
    thread::spawn(move || watch(kind, parent));
    let answer = exchange(kind, address.as_ref())
        .unwrap_or_else(|error| give_up(kind, &format!("the adapter cannot be reached ({error})")));
    if parent_id() != parent || io::stdout().write_all(&answer).is_err() {
        tell_gate(wire::UNHEARD);
        process::exit(BLOCK);
    }
    // `cmd` first runs the user's AutoRun commands. If they print, Junie cannot read the answer.
    if cfg!(windows)
        && let Some(reason) = reason_for_denial(&answer)
    {
        let _ = writeln!(io::stderr(), "{reason}");
        process::exit(BLOCK);
    }
    process::exit(0)
}

fn reason_for_denial(answer: &[u8]) -> Option<String> {
    let answer: Value = serde_json::from_slice(answer).ok()?;
    let reason = answer["reason"].as_str().unwrap_or_default();
    (answer["decision"] == "deny").then(|| reason.to_owned())
}

fn exchange(kind: Kind, address: &Path) -> io::Result<Vec<u8>> {
    let mut payload = Vec::new();
    io::stdin()
        .take(MAX_PAYLOAD_BYTES as u64 + 1)
        .read_to_end(&mut payload)?;
    let mut stream = endpoint::connect(address)?;
    stream.write_all(wire::header(kind, payload.len()).as_bytes())?;
    if payload.len() <= MAX_PAYLOAD_BYTES {
        stream.write_all(&payload)?;
    } else {
        // The length alone gets the refusal. Junie must still be able to finish its write.
        io::copy(&mut io::stdin(), &mut io::sink())?;
    }

    let mut reader = BufReader::new(CONNECTION.get_or_init(|| stream));
    while reader.fill_buf()?.first() == Some(&wire::STILL_DECIDING) {
        reader.consume(1);
        HAS_HEARD_GATE.store(true, Ordering::Relaxed);
    }
    let mut answer = Vec::new();
    reader.read_until(b'\n', &mut answer)?;
    if !answer.ends_with(b"\n") {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(answer)
}

/// Ends the relay when the gate has been silent too long, or Junie no longer waits for it.
fn watch(kind: Kind, parent: Option<u32>) -> ! {
    let mut silence = Duration::ZERO;
    while silence < kind.relay_timeout() {
        let before = Instant::now();
        thread::sleep(WATCH_INTERVAL);
        silence += before.elapsed().min(LONGEST_GAP);
        if HAS_HEARD_GATE.swap(false, Ordering::Relaxed) {
            silence = Duration::ZERO;
        }
        // Junie may kill the hook's shell alone. Leaving shows the gate that it did.
        if CONNECTION.get().is_some() && parent_id() != parent {
            process::exit(BLOCK);
        }
    }
    // On Windows a write would wait for the other thread's read.
    if cfg!(unix) {
        tell_gate(wire::GAVE_UP);
    }
    give_up(kind, "the adapter did not answer in time")
}

fn tell_gate(byte: u8) {
    if let Some(mut connection) = CONNECTION.get() {
        // A frozen gate may have left the socket full.
        #[cfg(unix)]
        let _ = connection.set_write_timeout(Some(WATCH_INTERVAL));
        let _ = connection.write_all(&[byte]);
    }
}

fn parent_id() -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::process::parent_id());
    #[cfg(windows)]
    junie_process::parent_id()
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
