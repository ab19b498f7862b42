//! `codegen` and `dist`: what is made from the binary.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::tools::{built, cargo, npm, npm_install, read, root, run};

pub(crate) fn codegen() -> Result<()> {
    run(&mut cargo("build --workspace --exclude xtask"))?;
    let mut tables = cargo("test --workspace --exclude xtask --bin junie-adapter cli::manual");
    run(tables.env("UPDATE_MANUAL", "1"))?;
    npm_install()?;
    run(npm("run --silent codegen").env("JUNIE_ADAPTER_BIN", built("debug", "junie-adapter")?))
}

pub(crate) fn packages() -> Result<()> {
    run(&mut cargo("build --locked --release"))?;
    let (binary, dist) = (built("release", "junie-adapter")?, root().join("dist"));
    let staging = tempfile::tempdir()?;
    fs::create_dir_all(&dist)?;
    archive(&binary, staging.path(), &dist)?;
    tarball(&binary, &staging.path().join("package"), &dist)
}

fn archive(binary: &Path, staging: &Path, dist: &Path) -> Result<()> {
    let name = format!("junie-adapter-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    copy_into(binary, &staging.join(&name))?;
    for item in ["README.md", "ARCHITECTURE.md", "LICENSE", "docs"] {
        copy_into(&root().join(item), &staging.join(&name))?;
    }
    let archive = dist.join(format!("{name}.tar.gz"));
    run(Command::new("tar")
        .arg("-czf")
        .arg(&archive)
        .arg(name)
        .current_dir(staging))?;
    println!("{}", archive.display());
    Ok(())
}

fn tarball(binary: &Path, package: &Path, dist: &Path) -> Result<()> {
    let source = root().join("oneworks");
    copy_into(binary, &package.join("bin"))?;
    for item in ["README.md", "LICENSE", "generated", "src"] {
        copy_into(&source.join(item), package)?;
    }

    let mut manifest: Value = serde_json::from_slice(&fs::read(source.join("package.json"))?)?;
    let fields = manifest
        .as_object_mut()
        .context("package.json is not an object")?;
    fields.retain(|name, _| name != "scripts" && name != "devDependencies");
    let node = |property: &str| read(Command::new("node").args(["-p", property]));
    manifest["os"] = json!([node("process.platform")?.trim()]);
    manifest["cpu"] = json!([node("process.arch")?.trim()]);
    manifest["bin"] =
        json!({ "junie-adapter": format!("bin/junie-adapter{}", std::env::consts::EXE_SUFFIX) });
    fs::write(package.join("package.json"), format!("{manifest:#}\n"))?;

    let name = read(
        npm("pack --silent --pack-destination")
            .arg(dist)
            .current_dir(package),
    )?;
    println!("{}", dist.join(name.trim()).display());
    Ok(())
}

/// Copies a file, or a folder with all that it holds.
fn copy_into(source: &Path, folder: &Path) -> Result<()> {
    let parent = source.parent().context("the source has no parent")?;
    for entry in WalkDir::new(source) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let copy = folder.join(entry.path().strip_prefix(parent)?);
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
