//! The project's automation: `cargo xtask --help`.

mod bench;
mod codes;
mod demo;
mod dist;
mod fuzz;
mod layers;
mod lint;
mod matrix;
mod mirrors;
mod scratch;
mod test;
mod tools;

use std::ffi::OsString;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the Rust and JavaScript tests
    Test,
    /// Check formatting, lints, docs, types and the layers
    Lint,
    /// Show two simulated turns, a diff and an undo, which need no account
    Demo,
    /// Measure speed and memory beside Node: all of it, or the named parts
    Bench { names: Vec<String> },
    /// Kill, crowd and wear out the adapter
    Faults,
    /// Run real tools with a restricted network, against mirrors on loopback
    Mirrors,
    /// Build and test a project for each common tool in the sandbox: all, or the named ones
    Matrix {
        /// Use the programs that are built already
        #[arg(long)]
        no_build: bool,
        names: Vec<String>,
        /// More flags for each `run`
        #[arg(last = true)]
        flags: Vec<String>,
    },
    /// Fuzz every target, or the named ones
    Fuzz {
        /// How long each target runs
        #[arg(long, default_value_t = 180)]
        seconds: u32,
        targets: Vec<String>,
    },
    /// Give each fuzz target each seed once
    Seeds,
    /// Regenerate the manual's tables, and the npm package's schemas and types
    Codegen,
    /// Regenerate only the page of codes
    Codes,
    /// Make the binary archive and the npm tarball in dist/
    Dist,
    /// Print a command's peak memory in KiB
    #[command(hide = true)]
    Peak {
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test => test::all(),
        Task::Lint => lint::all(),
        Task::Demo => demo::show(),
        Task::Bench { names } => bench::measure(&names),
        Task::Faults => test::faults(),
        Task::Mirrors => mirrors::try_all(),
        Task::Matrix {
            no_build,
            names,
            flags,
        } => matrix::run(&names, &flags, !no_build),
        Task::Fuzz { seconds, targets } => fuzz::explore(seconds, targets),
        Task::Seeds => fuzz::replay_seeds(),
        Task::Codegen => codes::write_page().and_then(|()| dist::codegen()),
        Task::Codes => codes::write_page(),
        Task::Dist => dist::packages(),
        Task::Peak { command } => bench::print_peak(&command),
    }
}
