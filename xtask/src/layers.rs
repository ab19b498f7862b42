//! Which crate may depend on which. ARCHITECTURE.md gives the reasons.

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::tools::{cargo, packages, read};

/// These compose the others, so they may use any crate.
const ON_TOP: [&str; 2] = ["session", "adapter"];
const MAY_DEPEND_ON: &[(&str, &[&str])] = &[
    ("codes", &[]),
    ("git", &[]),
    ("trust", &[]),
    ("protocol", &[]),
    ("scrub", &[]),
    ("shell", &[]),
    ("credentials", &[]),
    ("policy", &["shell", "credentials"]),
    ("args", &["protocol"]),
    ("env", &["protocol", "scrub", "git"]),
    ("words", &[]),
    ("document", &[]),
    ("store", &["protocol", "scrub", "env", "git"]),
    ("assets", &["protocol", "scrub", "env", "document"]),
    ("share", &["protocol", "scrub", "env", "document", "trust"]),
    (
        "config",
        &[
            "protocol", "document", "env", "share", "sandbox", "policy", "hooks", "install",
        ],
    ),
    ("process", &[]),
    (
        "sandbox",
        &["process", "network", "git", "credentials", "trust"],
    ),
    ("network", &["process"]),
    ("checks", &["scrub", "process"]),
    ("snapshot", &["git", "trust"]),
    ("undo", &["snapshot"]),
    (
        "worktree",
        &["snapshot", "git", "process", "sandbox", "network", "trust"],
    ),
    ("hooks", &["scrub", "process", "shell", "policy", "trust"]),
    ("install", &["protocol", "env", "process", "trust"]),
    ("fixtures", &[]),
];
/// Every crate has errors and named values.
const FOR_ALL: [&str; 2] = ["codes", "words"];
const WITHOUT_RUNTIME: &[&str] = &[
    "protocol", "scrub", "shell", "policy", "args", "env", "document", "store", "assets", "share",
];

pub(crate) fn check() -> Result<()> {
    let breaches: Vec<_> = packages()?.iter().flat_map(breaches).collect();
    ensure!(
        breaches.is_empty(),
        "the layers are broken: {}",
        breaches.join("; ")
    );

    for name in WITHOUT_RUNTIME {
        let tree = read(&mut cargo(&format!(
            "tree --package junie-{name} --edges normal --all-features --prefix none"
        )))?;
        ensure!(
            !tree.lines().any(|line| line.starts_with("tokio ")),
            "junie-{name} pulls in tokio"
        );
    }
    Ok(())
}

fn breaches(package: &Value) -> Vec<String> {
    let Some(name) = short_name(package).filter(|name| !ON_TOP.contains(name)) else {
        return Vec::new();
    };
    let Some((_, allowed)) = MAY_DEPEND_ON.iter().find(|(listed, _)| *listed == name) else {
        return vec![format!("junie-{name} is not in the table")];
    };
    let dependencies = package["dependencies"].as_array().into_iter().flatten();
    dependencies
        .filter(|dependency| dependency["kind"] != "dev")
        .filter_map(short_name)
        .filter(|dependency| !FOR_ALL.contains(dependency) && !allowed.contains(dependency))
        .map(|dependency| format!("junie-{name} may not depend on junie-{dependency}"))
        .collect()
}

fn short_name(package: &Value) -> Option<&str> {
    package["name"].as_str()?.strip_prefix("junie-")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn only_tests_may_reach_across_layers() {
        let dependencies = json!([
            {"name": "junie-protocol", "kind": null},
            {"name": "junie-scrub", "kind": null},
            {"name": "junie-fixtures", "kind": "dev"},
        ]);
        let breaches =
            super::breaches(&json!({"name": "junie-args", "dependencies": dependencies}));
        assert_eq!(breaches, ["junie-args may not depend on junie-scrub"]);
    }
}
