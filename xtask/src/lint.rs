//! `lint`: what tools and tables can check without running the code.

use anyhow::Result;

use crate::tools::{cargo, npm, npm_install, run};
use crate::{codes, layers};

pub(crate) fn all() -> Result<()> {
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("fmt --manifest-path fuzz/Cargo.toml --check"))?;
    layers::check()?;
    codes::check()?;
    run(&mut cargo(
        "clippy --workspace --all-targets --all-features -- -D warnings",
    ))?;
    run(cargo("doc --workspace --no-deps --all-features").env("RUSTDOCFLAGS", "-D warnings"))?;
    // libFuzzer does not build on Windows without a sanitizer's runtime.
    if !cfg!(windows) {
        run(&mut cargo(
            "clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings",
        ))?;
    }
    npm_install()?;
    run(&mut npm("run --silent lint"))
}
