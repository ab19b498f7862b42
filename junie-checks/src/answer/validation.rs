//! Validates an answer within limits.
//!
//! Saying where a value differs from a recursive schema can take exponential time and memory, and
//! a validator cannot be interrupted. So it runs in a child process, which is this program started
//! again. That reads the schema and the answer from stdin, one line each. It prints [`FITS`], or
//! [`UNFIT`] and then the reasons, and it ends itself at a limit.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, process, thread};

use jsonschema::{ValidationError, Validator};
use junie_process::Command;
use serde_json::Value;

const SUBCOMMAND: &str = "__junie-validator";
/// All that the child gets of the environment: a program may not start without them.
const LOADER_VARIABLES: [&str; 3] = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT"];
const FITS: &str = "fits\n";
const UNFIT: &str = "unfit\n";

const FOR_THE_VERDICT: Limits = Limits {
    time: Duration::from_secs(10),
    memory: 256 << 20,
};
/// The verdict stands without its reasons, so they get less.
const FOR_THE_REASONS: Limits = Limits {
    time: Duration::from_secs(2),
    memory: 32 << 20,
};
pub(super) const LONGEST_RUN: Duration = Duration::from_secs(20);
const WATCH_INTERVAL: Duration = Duration::from_millis(2);
/// Deep answers need more than a thread's default, and it is used only as needed.
const STACK_BYTES: usize = 64 << 20;
const MAX_REASONS: usize = 10;

const NO_REASONS: &str = "its JSON differs from the schema, which is too complex to say where";
const TOO_COSTLY: &str = "it could not be validated within 10 s and 256 MiB";

static CAN_START_ITSELF: AtomicBool = AtomicBool::new(false);

struct Limits {
    time: Duration,
    /// In bytes, on top of what the process has already.
    memory: usize,
}

pub(super) fn compile(schema: &Value) -> Result<Validator, ValidationError<'static>> {
    jsonschema::options().offline().build(schema)
}

/// The error says why the answer is rejected. It names places and keys, and quotes no value.
pub(super) async fn validate(schema: &Arc<Value>, answer: &Arc<Value>) -> Result<(), String> {
    let printed = match in_child(schema, answer).await {
        Some(printed) => printed,
        None => on_thread(Arc::clone(schema), Arc::clone(answer)).await,
    };
    match printed.strip_prefix(UNFIT).map(str::trim) {
        Some("") => Err(NO_REASONS.to_owned()),
        Some(reasons) => Err(reasons.to_owned()),
        None if printed == FITS => Ok(()),
        None => Err(TOO_COSTLY.to_owned()),
    }
}

/// `None` if no child can be started.
async fn in_child(schema: &Value, answer: &Value) -> Option<String> {
    let program = env::current_exe().ok();
    let child = Command::new(program.filter(|_| CAN_START_ITSELF.load(Ordering::Relaxed))?)
        .args([SUBCOMMAND])
        .envs(
            LOADER_VARIABLES
                .iter()
                .filter_map(|name| Some((*name, env::var(name).ok()?))),
        )
        .stdin(format!("{schema}\n{answer}\n").into_bytes())
        .timeout(LONGEST_RUN)
        .grace(Duration::ZERO);
    let output = child.output().await.ok()?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A thread cannot be ended, so it leaves out the reasons where they might not be bounded.
async fn on_thread(schema: Arc<Value>, answer: Arc<Value>) -> String {
    let work = tokio::task::spawn_blocking(move || {
        let validator = compile(&schema).ok()?;
        let has_references = schema.to_string().to_ascii_lowercase().contains("ref\":\"");
        Some(match validator.is_valid(&answer) {
            true => FITS.to_owned(),
            false if has_references => UNFIT.to_owned(),
            false => format!("{UNFIT}{}", reasons(&validator, &answer)),
        })
    });
    match tokio::time::timeout(FOR_THE_VERDICT.time, work).await {
        Ok(Ok(Some(printed))) => printed,
        _ => String::new(),
    }
}

/// Call this first in `main`. If the program was started to validate an answer, it does that and
/// exits. Otherwise it returns, and answers are from then on validated in a process of their own.
pub fn validator_if_invoked() {
    if env::args_os()
        .nth(1)
        .is_none_or(|first| first != SUBCOMMAND)
    {
        return CAN_START_ITSELF.store(true, Ordering::Relaxed);
    }
    process::exit(if answer_parent().is_some() { 0 } else { 1 })
}

fn answer_parent() -> Option<()> {
    let mut lines = io::stdin().lines();
    let mut next = || serde_json::from_str::<Value>(&lines.next()?.ok()?).ok();
    let (schema, answer) = (next()?, next()?);
    let validator = within(&FOR_THE_VERDICT, || compile(&schema).ok())??;
    if within(&FOR_THE_VERDICT, || validator.is_valid(&answer))? {
        return io::stdout().write_all(FITS.as_bytes()).ok();
    }
    io::stdout().write_all(UNFIT.as_bytes()).ok()?;
    let reasons = within(&FOR_THE_REASONS, || reasons(&validator, &answer))?;
    writeln!(io::stdout(), "{reasons}").ok()
}

/// Ends the process if `work` goes past a limit.
fn within<T: Send>(limits: &Limits, work: impl FnOnce() -> T + Send) -> Option<T> {
    let memory = || memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
    let (began, most_memory) = (Instant::now(), memory() + limits.memory);
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = worker.spawn_scoped(scope, work).ok()?;
        while !worker.is_finished() {
            if began.elapsed() > limits.time || memory() > most_memory {
                process::exit(1);
            }
            thread::sleep(WATCH_INTERVAL);
        }
        worker.join().ok()
    })
}

fn reasons(validator: &Validator, answer: &Value) -> String {
    let reasons: Vec<String> = validator
        .iter_errors(answer)
        .take(MAX_REASONS)
        .map(|error| match error.instance_path().as_str() {
            "" => error.masked_with("the value").to_string(),
            path => format!("at {path}, {}", error.masked_with("the value")),
        })
        .collect();
    reasons.join("; ")
}
