//! The process that cleans up when the adapter is killed.
//!
//! Its stdin is a pipe with one line of keys and then one [`Order`] a line. The adapter holds the
//! pipe open, and so does the watchdog that kills Junie after it, so the pipe's end means that all
//! of them are dead. Its stdout and stderr are the session's lock files, whose locks it shares.

use std::ffi::OsString;
use std::io::{self, PipeWriter, Read, Write};
use std::path::{self, Path, PathBuf};
use std::process::{self, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, panic};

use junie_env::files::{self, FileError};
use junie_scrub::KnownSecrets;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::{ClockWatch, sweep};
use crate::session::StoredSession;
use crate::{JanitorProcess, SessionLock};

const SUBCOMMAND: &str = "__junie-janitor";
/// All that the janitor keeps of the environment: a program may not start without them.
const LOADER_VARIABLES: [&str; 3] = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT"];

static IS_OWN_JANITOR: AtomicBool = AtomicBool::new(false);

/// A program that calls [`janitor_if_invoked`] first in its `main`. The default is this program.
#[derive(Clone, Debug, Default)]
pub struct JanitorProgram(Option<PathBuf>);

impl JanitorProgram {
    /// Another program, such as `junie-adapter`.
    pub fn at(program: impl Into<PathBuf>) -> Self {
        Self(Some(program.into()))
    }

    /// What to give [`SessionLock::start_janitor`], once `junie_process::detach` has had it.
    ///
    /// `None` if the program is this one and has not called [`janitor_if_invoked`].
    pub fn command(&self) -> Option<Command> {
        let program = match &self.0 {
            Some(program) => path::absolute(program).unwrap_or_else(|_| program.clone()),
            None if !IS_OWN_JANITOR.load(Ordering::Relaxed) => return None,
            // This is still the running program after an upgrade has replaced its file.
            None if cfg!(target_os = "linux") => "/proc/self/exe".into(),
            None => env::current_exe().ok()?,
        };
        let mut command = Command::new(program);
        // Whoever kills the adapter by its name must not hit the janitor too.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, "janitor");
        command.arg(SUBCOMMAND).current_dir("/").env_clear();
        for name in LOADER_VARIABLES {
            command.envs(env::var_os(name).map(|value| (name, value)));
        }
        Some(command)
    }
}

/// The line to a process that waits for this one to die.
///
/// If that happens while the [`SessionLock`] is held, the janitor keeps the session locked, waits
/// until Junie has gone, masks the keys, removes `mcp.json` and exits. Dropping the lock dismisses
/// it; dropping this value does not.
#[derive(Debug)]
pub struct Janitor(PipeWriter);

impl Janitor {
    /// Has it remove this folder too. A janitor that has itself been killed is no error.
    pub fn remove_later(&self, folder: &Path) {
        let _ = path::absolute(folder).and_then(|folder| self.send(&Order::Remove(folder.into())));
    }

    /// Has it pass this turn's number to the function given to [`janitor_with_if_invoked`].
    pub fn close_turn_later(&self, number: u64) {
        let _ = self.send(&Order::CloseTurn(number));
    }

    /// The janitor does not begin while this is open. Give it to Junie's
    /// `junie_process::Command::hold_until_gone`.
    pub fn into_pipe(self) -> PipeWriter {
        self.0
    }

    fn send(&self, order: &Order) -> io::Result<()> {
        self.send_line(&serde_json::to_string(order)?)
    }

    fn send_line(&self, line: &str) -> io::Result<()> {
        (&self.0).write_all(line.as_bytes())?;
        (&self.0).write_all(b"\n")
    }
}

#[derive(Serialize, Deserialize)]
enum Order {
    Clean {
        project_home: OsString,
        name: String,
    },
    Remove(OsString),
    CloseTurn(u64),
}

impl SessionLock {
    /// Starts a janitor with `command`, from [`JanitorProgram::command`], and hands it `secrets`
    /// by a pipe. Call it before anything is staged. It does not wait for the program to load.
    ///
    /// # Errors
    ///
    /// If the program cannot be started.
    pub fn start_janitor(
        &mut self,
        command: Command,
        secrets: &KnownSecrets,
    ) -> Result<Janitor, FileError> {
        let program = PathBuf::from(command.get_program());
        self.spawn_janitor(command, secrets)
            .map_err(FileError::of("start the janitor", &program))
    }

    fn spawn_janitor(
        &mut self,
        mut command: Command,
        secrets: &KnownSecrets,
    ) -> io::Result<Janitor> {
        let (reader, writer) = io::pipe()?;
        let janitor = Janitor(writer.try_clone()?);
        command
            .stdin(reader)
            .stdout(self.session_lock.0.try_clone()?)
            .stderr(self.janitor_lock.0.try_clone()?);
        self.janitor = Some(JanitorProcess {
            process: command.spawn()?,
            _pipe: writer,
        });
        // With our copy of the reading end closed, a write to a dead janitor cannot block.
        drop(command);

        janitor.send_line(secrets.export().expose_secret())?;
        janitor.send(&Order::Clean {
            project_home: path::absolute(self.dir.project_home())?.into(),
            name: self.dir.name().as_str().to_owned(),
        })?;
        Ok(janitor)
    }
}

/// Call this first in `main`. If the program was started as a [`Janitor`], it does that work and
/// exits. Otherwise it returns, and the program can be its own [`JanitorProgram`].
pub fn janitor_if_invoked() {
    janitor_with_if_invoked(|_, _, _| {});
}

/// Further work for a killed turn. It gets the session, the keys and the turn's number.
pub type CloseTurn = fn(&StoredSession, &KnownSecrets, u64);

/// Like [`janitor_if_invoked`]. Once the keys are masked, and while the session is still locked,
/// the janitor calls `close_turn` if it was [told to](Janitor::close_turn_later).
pub fn janitor_with_if_invoked(close_turn: CloseTurn) {
    if env::args_os()
        .nth(1)
        .is_none_or(|first| first != SUBCOMMAND)
    {
        return IS_OWN_JANITOR.store(true, Ordering::Relaxed);
    }
    // A panic's message could quote a key, and stderr is a file.
    panic::set_hook(Box::new(|_| {}));
    // Nobody is left to tell. After a failure the session's next turn tries again, and reports.
    process::exit(i32::from(wait_and_clean(close_turn).is_none()))
}

fn wait_and_clean(close_turn: CloseTurn) -> Option<()> {
    let clock = ClockWatch::start();
    let mut input = Zeroizing::new(String::new());
    io::stdin().read_to_string(&mut input).ok()?;
    let mut lines = input.lines();
    let secrets = KnownSecrets::import(lines.next()?)?;
    // The kill may have cut the last line short.
    let mut orders = lines.filter_map(|line| serde_json::from_str(line).ok());
    let Some(Order::Clean { project_home, name }) = orders.next() else {
        return None;
    };
    let dir = StoredSession::new(project_home, name.parse().ok()?);
    // Windows shares no lock with a child, and does not say when it has ended Junie.
    #[cfg(windows)]
    let _lock = dir.lock_as_janitor().ok().inspect(|_| {
        std::thread::sleep(std::time::Duration::from_millis(500));
    })?;
    let mut outcome = sweep::after_kill(&dir, &secrets, clock).ok();
    for order in orders {
        match order {
            Order::Remove(folder) => outcome = outcome.and(files::remove(folder.as_ref()).ok()),
            Order::CloseTurn(number) => close_turn(&dir, &secrets, number),
            Order::Clean { .. } => {}
        }
    }
    outcome
}
