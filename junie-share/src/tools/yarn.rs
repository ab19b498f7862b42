//! Yarn 1, which also reads `.npmrc`, and Yarn 2 and later.

use serde_json::Value;

use super::npmrc::WAY_IN;
use crate::plan::Plan;

pub(super) fn plan(plan: &mut Plan<'_>) {
    classic(plan);
    modern_settings(plan);
    // `.pnp.cjs` names the archives in this folder, so it must outlive the session.
    let user = plan.user;
    let default = match user.var("XDG_DATA_HOME") {
        Some(_) => user.xdg_data().join("yarn/berry"),
        None => user.home.join(".yarn/berry"),
    };
    let users = user.path("YARN_GLOBAL_FOLDER").unwrap_or(default);
    let folder = if plan.writes_users_cache() && plan.cache(&users.join("cache")) {
        plan.create_cache(&users.join("metadata"));
        plan.cache(&users.join("metadata"));
        users
    } else {
        plan.read(&users.join("cache"));
        plan.own_cache("yarn")
    };
    plan.set("YARN_GLOBAL_FOLDER", folder);
}

/// Each line of `.yarnrc` is a name, a space and a value. Either may be in quotes.
fn classic(plan: &mut Plan<'_>) {
    let file = plan.user.home.join(".yarnrc");
    let mut staged = String::new();
    for line in plan.text(&file).unwrap_or_default().lines() {
        let Some((key, value)) = line.trim().split_once(' ') else {
            continue;
        };
        let (bare_key, value) = (key.trim_matches('"'), value.trim().trim_matches('"'));
        let (scope, name) = bare_key.rsplit_once(':').unwrap_or(("", bare_key));
        if key.starts_with('#') || is_users_folder(name) {
            continue;
        }
        if matches!(name, "key" | "cert" | "otp") {
            plan.leave_out(name);
        } else if plan
            .keep_as(name, "", scope)
            .is_some_and(|kept| kept == scope)
            && let Some(kept) = plan.keep(name, value)
        {
            staged.push_str(&format!("{}\n", line.replacen(value, &kept, 1)));
        }
    }
    plan.report(
        &file,
        "move it to `.npmrc` as `${NAME}`, and add `passSecrets: [NAME]`",
    );
    let cache = plan.user.native_cache().join("yarn");
    if plan.writes_users_cache() && plan.cache(&cache) {
        staged.push_str(&format!(
            "cache-folder {}\n",
            Value::from(cache.to_string_lossy())
        ));
    }
    if !staged.is_empty() {
        plan.file(".yarnrc", staged);
    }
}

fn modern_settings(plan: &mut Plan<'_>) {
    let file = plan.user.home.join(".yarnrc.yml");
    let Some(text) = plan.text(&file) else {
        return;
    };
    match junie_document::read_document(&text) {
        Ok(mut settings @ Value::Object(_)) => {
            keep(plan, "", &mut settings);
            plan.report(&file, WAY_IN);
            // JSON is YAML too.
            plan.file(".yarnrc.yml", settings.to_string());
        }
        Ok(Value::Null) => {}
        _ => plan.unusable(&file, "it is not a YAML map"),
    }
}

/// Takes the credentials out of a setting, and returns whether anything of it stays.
fn keep(plan: &mut Plan<'_>, name: &str, value: &mut Value) -> bool {
    match value {
        Value::Object(settings) => {
            settings.retain(|key, value| {
                let is_clean = plan.keep_as(name, "", key).is_some_and(|kept| kept == *key);
                is_clean && !is_users_folder(key) && keep(plan, key, value)
            });
            true
        }
        Value::Array(items) => items.iter_mut().all(|item| keep(plan, name, item)),
        Value::String(text) => {
            let is_login = name.starts_with("npmAuth") || name.starts_with("httpsKey");
            let judged_as = if is_login { "password" } else { name };
            let kept = plan.keep_as(name, judged_as, text);
            let kept = kept.filter(|kept| has_its_variables(plan, kept));
            kept.map(|kept| *text = kept).is_some()
        }
        Value::Number(_) => !name.starts_with("npmAuth"),
        Value::Bool(_) | Value::Null => true,
    }
}

/// Yarn refuses to start while a reference without a default has no value.
fn has_its_variables(plan: &mut Plan<'_>, value: &str) -> bool {
    let references = value.split("${").skip(1);
    let names = references.filter_map(|rest| Some(rest.split_once('}')?.0));
    let mut needed = names.filter(|name| !name.contains('-'));
    let missing = needed.find(|name| !plan.is_passed(name) || plan.user.var(name).is_none());
    if let Some(name) = missing {
        plan.missing_variable(&plan.user.home.join(".yarnrc.yml"), name, false);
    }
    missing.is_none()
}

/// These name the user's own folders, or files relative to the real home.
fn is_users_folder(name: &str) -> bool {
    #[rustfmt::skip]
    const NAMES: [&str; 8] = [
        "cache-folder", "global-folder", "prefix", "yarn-path",
        "cacheFolder", "globalFolder", "yarnPath", "plugins",
    ];
    NAMES.contains(&name.trim_start_matches("--"))
}
