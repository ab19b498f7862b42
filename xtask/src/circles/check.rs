//! Checks the workspace's libraries and programs.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{graph, modules};
use crate::tools::packages;

/// Checks one package, or all.
pub(crate) fn check(only: Option<&str>) -> Result<()> {
    let (mut checked, mut failed) = (0, Vec::new());
    for package in packages()? {
        let name = package["name"].as_str().unwrap_or_default();
        if only.is_some_and(|only| only != name && Some(only) != name.strip_prefix("junie-")) {
            continue;
        }
        checked += 1;
        let mut circles = Vec::new();
        for target in package["targets"].as_array().into_iter().flatten() {
            if let Some(root) = target["src_path"].as_str()
                && matches!(target["kind"][0].as_str(), Some("lib" | "bin"))
            {
                let read = |file: &Path| fs::read_to_string(file).ok();
                circles.extend(graph::circles(&modules::load(root.as_ref(), &read)?));
            }
        }
        if !circles.is_empty() {
            eprintln!("{name}\n  {}", circles.join("\n  "));
            failed.push(name.to_owned());
        }
    }
    ensure!(checked > 0, "the workspace has no such crate");
    ensure!(
        failed.is_empty(),
        "there are import circles in {}",
        failed.join(", ")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The edges of the circles in a crate of these files.
    fn circles(files: &[(&str, &str)]) -> Vec<String> {
        let read = |path: &Path| {
            let (_, text) = files.iter().find(|(name, _)| Path::new(name) == path)?;
            Some((*text).to_owned())
        };
        let lines = graph::circles(&modules::load("lib.rs".as_ref(), &read).unwrap());
        let edge = |line: &String| line.split(": ").next().unwrap().to_owned();
        lines.iter().map(edge).collect()
    }

    #[test]
    fn every_way_to_name_a_sibling_counts() {
        let with = |b: &str| {
            circles(&[
                ("lib.rs", "mod a; mod b; pub use a::{A as Renamed, *};"),
                ("a.rs", "use crate::b::B; pub struct A; pub fn globbed() {}"),
                ("b.rs", &format!("pub struct B; {b}")),
            ])
        };
        for import in [
            "use crate::a::A;",
            "use crate::{Renamed};",
            "use super::a::{self};",
            "use crate::globbed;",
            "fn f(_: crate::Renamed) {}",
            "fn f() { use super::a::*; }",
            "fn f() { println!(\"{}\", crate::globbed::<u8>()); }",
        ] {
            assert_eq!(with(import), ["a -> b", "b -> a"], "{import}");
        }
        for harmless in [
            "/// [`crate::a::A`]\nconst C: &str = \"crate::a::A\";",
            "#[cfg(test)] mod tests { use crate::a::A; fn f() {} }",
            "use std::a::A;",
        ] {
            assert_eq!(with(harmless), [""; 0], "{harmless}");
        }
    }

    #[test]
    fn folders_are_units() {
        let found = circles(&[
            ("lib.rs", "mod a; mod b;"),
            ("a/mod.rs", "mod x; mod y; pub use y::Y;"),
            ("a/x.rs", "use crate::b::B; struct X;"),
            ("a/y.rs", "pub struct Y;"),
            ("b.rs", "use crate::a::Y; pub struct B;"),
        ]);
        assert_eq!(found, ["a -> b", "b -> a"]);
    }

    #[test]
    fn a_parent_counts_once_it_defines_something() {
        let found = circles(&[
            ("lib.rs", "mod a; pub use a::A; pub trait Shared {}"),
            ("a.rs", "use crate::Shared; pub struct A;"),
        ]);
        assert_eq!(found, ["a -> crate itself", "crate itself -> a"]);
    }
}
