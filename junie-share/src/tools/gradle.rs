//! Gradle. The session has a Gradle home of its own, and so its own daemons.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use junie_scrub::is_credential_name;
use regex::{Captures, Regex};

use super::jvm;
use crate::credentials::pattern;
use crate::plan::Plan;

/// A property's name with its separator, and its value.
static PROPERTY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^((?:\\.|[^\\=:\s])*)\s*[=:]?\s*(.*)$"));
/// A comment or a string, in Groovy or Kotlin.
static COMMENT_OR_STRING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|'''.*?'''|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'"#)
});
/// The start of a call whose argument is a name to look up, not a value.
static LOOKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\b(?:getenv|environmentVariable|property|(?:get|find|has|gradle|system|set)Property)\s*\(|\[)\s*$",
    )
});
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[A-Za-z_][\w.-]*\w"));

pub(super) fn plan(plan: &mut Plan<'_>) {
    let user = plan.user;
    let home = user.path_or("GRADLE_USER_HOME", ".gradle");
    plan.check_not_passed("GRADLE_USER_HOME");
    plan.set("GRADLE_USER_HOME", plan.session_home.join(".gradle"));
    jvm::plan(plan);
    plan.pass([
        "GRADLE_HOME",
        "GRADLE_RO_DEP_CACHE",
        "ANDROID_HOME",
        "ANDROID_SDK_ROOT",
    ]);
    plan.pass(user.names("ORG_GRADLE_PROJECT_"));
    plan.pass_with(["GRADLE_OPTS", "JAVA_OPTS"], jvm::keep_options);

    properties(plan, &home.join("gradle.properties"));
    let listed = fs::read_dir(home.join("init.d"))
        .into_iter()
        .flatten()
        .flatten();
    let mut scripts: Vec<_> = listed
        .map(|entry| format!("init.d/{}", entry.file_name().to_string_lossy()))
        .filter(|name| name.ends_with(".gradle") || name.ends_with(".gradle.kts"))
        .chain(["init.gradle".to_owned(), "init.gradle.kts".to_owned()])
        .collect();
    scripts.sort();
    for name in scripts {
        init_script(plan, &home.join(&name), &format!(".gradle/{name}"));
    }

    // The rest of `caches` is compiled scripts and plugins, which are programs.
    let downloads = home.join("caches/modules-2");
    if plan.writes_users_cache() {
        plan.create_cache(&downloads);
        plan.link_cache(&downloads, ".gradle/caches/modules-2");
    } else {
        plan.own_cache_at("gradle", ".gradle/caches");
        if plan.read(&downloads) {
            plan.set("GRADLE_RO_DEP_CACHE", home.join("caches"));
        }
    }
    jvm::programs(
        plan,
        &home.join("wrapper/dists"),
        ".gradle/wrapper/dists",
        3,
    );
    jvm::programs(plan, &home.join("jdks"), ".gradle/jdks", 1);
}

fn properties(plan: &mut Plan<'_>, file: &Path) {
    // Java reads these files as Latin-1.
    let Some(text) = plan.text_in(file, |_| encoding_rs::WINDOWS_1252) else {
        return;
    };
    let mut staged = String::new();
    let mut lines = text.lines().map(str::trim_start);
    while let Some(first) = lines.next() {
        if first.is_empty() || first.starts_with(['#', '!']) {
            continue;
        }
        let mut line = first.to_owned();
        while (line.len() - line.trim_end_matches('\\').len()) % 2 == 1 {
            line.pop();
            line.push_str(lines.next().unwrap_or_default());
        }
        if let Some((_, [name, value])) = PROPERTY.captures(&line).map(|found| found.extract())
            && let Some(kept) = keep_property(plan, name, value)
        {
            staged.push_str(&format!("{name}={kept}\n"));
        }
    }
    let way_in = "export one as ORG_GRADLE_PROJECT_<name>, and add that variable to `passSecrets`";
    plan.report(file, way_in);
    plan.file(".gradle/gradle.properties", in_ascii(&staged));
}

fn in_ascii(properties: &str) -> String {
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    properties.encode_utf16().map(escaped).collect()
}

fn keep_property(plan: &mut Plan<'_>, name: &str, value: &str) -> Option<String> {
    // Tools that write this file escape both, which would hide a URL or an option.
    let value = value
        .replace(r"\\", r"\u005c")
        .replace(r"\:", ":")
        .replace(r"\=", "=");
    let value = value.replace(r"\u005c", r"\\");
    match name.trim_start_matches("systemProp.") {
        property if jvm::HOME_PROPERTIES.contains(&property) => None,
        property if property.ends_with("jvmargs") => jvm::keep_options(plan, name, &value),
        _ => plan.keep(name, &value),
    }
}

/// Stages a script without its comments, and with an empty string for each credential.
fn init_script(plan: &mut Plan<'_>, file: &Path, place: &str) {
    let Some(script) = plan.text(file) else {
        return;
    };
    let has_headers = script.contains("HttpHeaderCredentials");
    let staged = COMMENT_OR_STRING.replace_all(&script, |found: &Captures<'_>| {
        let token = found.get_match();
        if token.as_str().starts_with('/') {
            return " ".to_owned();
        }
        let before = script[..token.start()].trim_end();
        let statement = before.rsplit(['\n', ';', '{']).next().unwrap_or_default();
        let words = WORD.find_iter(statement).map(|word| word.as_str());
        let mut words = words.map(|word| word.trim_end_matches(".set"));
        let name = words.find(|word| is_credential_name(word) || (has_headers && *word == "value"));

        let text = token.as_str().trim_matches(['"', '\'']);
        let is_literal = !LOOKUP.is_match(statement) && !is_interpolated(token.as_str());
        let label = name.unwrap_or("a string");
        let name = if name.is_some() && is_literal {
            "password"
        } else {
            ""
        };
        let kept = plan.keep_as(label, name, text).unwrap_or_default();
        token.as_str().replacen(text, &kept, 1)
    });
    let staged = staged.into_owned();
    let way_in = "read the value with `System.getenv(\"NAME\")`, and add `passSecrets: [NAME]`";
    plan.report(file, way_in);
    plan.file(place, staged);
}

/// Whether a string, with its quotes, starts by taking a value from elsewhere.
fn is_interpolated(string: &str) -> bool {
    static INTERPOLATED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"^"(?:\w+ )?\$(?:\{|[A-Za-z_][\w.]*"$)"#));
    INTERPOLATED.is_match(string)
}
