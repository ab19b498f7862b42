//! Maven. It finds the session's `.m2` through the JVM's `user.home`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use encoding_rs::Encoding;
use junie_scrub::is_credential_name;
use regex::Regex;
use roxmltree::{Document, Node};

use super::jvm;
use crate::credentials::pattern;
use crate::plan::Plan;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{env\.(\w+)\}"));
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A\s*(<\?xml\s[^>]*>)?"));
static ENCODING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"<\?xml[^>]*encoding=["']([\w-]+)"#));
static REPOSITORY_OPTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"-Dmaven\.repo\.local=(?:"([^"]+)"|(\S+))"#));
static SETTINGS_OPTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|\s)(?:-s|--settings)[ =]\s*(\S+)"));

const WAY_IN: &str = "write `${env.NAME}` in a value's place, and add `passSecrets: [NAME]`";

pub(super) fn plan(plan: &mut Plan<'_>) {
    let user = plan.user;
    let m2 = user.home.join(".m2");
    jvm::plan(plan);
    plan.pass(["MAVEN_HOME", "M2_HOME", "MVNW_REPOURL"]);
    plan.pass_with(["MAVEN_OPTS", "MAVEN_ARGS"], |plan, name, options| {
        let mut options = SETTINGS_OPTION.replace_all(options, "").into_owned();
        if !plan.is_named {
            options = REPOSITORY_OPTION.replace_all(&options, "").into_owned();
        }
        jvm::keep_options(plan, name, &options)
    });
    let option = |option: &Regex| {
        let lines = ["MAVEN_ARGS", "MAVEN_OPTS"].map(|name| user.var(name));
        let found = (lines.into_iter().flatten()).find_map(|line| option.captures(line))?;
        user.absolute(found.extract::<1>().1[0])
    };

    let file = option(&SETTINGS_OPTION).unwrap_or_else(|| m2.join("settings.xml"));
    let named = settings(plan, &file, ".m2/settings.xml");
    settings(plan, &m2.join("toolchains.xml"), ".m2/toolchains.xml");
    start_script(plan, &user.home.join(".mavenrc"));
    plan.hide(&m2.join("settings-security.xml"));
    plan.hide(&m2.join("settings-security4.xml"));

    let repository = option(&REPOSITORY_OPTION).or(named);
    let repository = repository.unwrap_or_else(|| m2.join("repository"));
    if plan.is_named {
        plan.create_cache(&repository);
        plan.link_cache(&repository, ".m2/repository");
    } else {
        plan.own_cache_at("maven", ".m2/repository");
        read_behind(plan, &repository);
    }
    let wrapper = user.path_or("MAVEN_USER_HOME", ".m2").join("wrapper/dists");
    jvm::programs(plan, &wrapper, ".m2/wrapper/dists", 2);
}

/// From 3.9 on, Maven looks in a second repository for what its own lacks, and never writes there.
fn read_behind(plan: &mut Plan<'_>, repository: &Path) {
    let path = repository.to_string_lossy();
    // Maven's start script splits its options at spaces, and Maven this one at commas.
    let is_one_word = !path.contains(|letter: char| letter.is_whitespace() || letter == ',');
    if is_one_word && plan.read(repository) {
        let option = format!("-Dmaven.repo.local.tail={path}");
        plan.shared.extended.push(("MAVEN_OPTS".to_owned(), option));
    }
}

/// Stages one XML file, and returns the local repository that it names.
fn settings(plan: &mut Plan<'_>, file: &Path, place: &str) -> Option<PathBuf> {
    let text = plan.text_in(file, declared_encoding);
    let text = text.filter(|text| !text.trim().is_empty())?;
    // The copy is UTF-8, whatever the declaration says.
    let mut text = DECLARATION
        .replace(&text, "")
        .replace("${user.home}", "${env.HOME}");
    for (name, folder) in plan.user.home_variables() {
        text = text.replace(
            &format!("${{env.{name}}}"),
            &escaped(&folder.to_string_lossy()),
        );
    }
    let document = match Document::parse(&text) {
        Ok(document) => document,
        Err(error) => {
            plan.unusable(file, &format!("line {} is not XML", error.pos().row));
            return None;
        }
    };

    let mut staged = String::new();
    let mut copied_to = 0;
    for node in document.descendants() {
        if node.range().start >= copied_to
            && let Some((range, replacement)) = edit(plan, file, node)
        {
            staged.push_str(&text[copied_to..range.start]);
            staged.push_str(&replacement);
            copied_to = range.end;
        }
    }
    staged.push_str(&text[copied_to..]);
    plan.report(file, WAY_IN);
    plan.file(place, staged);
    let repository = child_text(document.root_element(), "localRepository")?;
    plan.user.absolute(&repository)
}

fn declared_encoding(xml: &[u8]) -> &'static Encoding {
    let start = String::from_utf8_lossy(&xml[..xml.len().min(200)]);
    let label = ENCODING.captures(&start);
    let declared = label.and_then(|label| Encoding::for_label(label[1].as_bytes()));
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    declared.map_or(encoding_rs::UTF_8, Encoding::output_encoding)
}

/// What to put in a node's place, if it cannot stay.
fn edit(plan: &mut Plan<'_>, file: &Path, node: Node<'_, '_>) -> Option<(Range<usize>, String)> {
    // Old passwords are kept in comments.
    if node.is_comment() {
        return Some((node.range(), String::new()));
    }
    if !node.is_element() || node.first_element_child().is_some() {
        return None;
    }
    let tag = node.tag_name().name();
    if tag == "localRepository" && !plan.is_named {
        return Some((node.range(), String::new()));
    }
    let is_header = node.ancestors().any(|up| up.has_tag_name("httpHeaders"));
    let name = match tag {
        // A header's name says little: `Private-Token`, `X-JFrog-Art-Api`.
        "value" if is_header => "authorization".to_owned(),
        "value" => child_text(node.parent()?, "name").unwrap_or_default(),
        _ => tag.to_owned(),
    };
    let owner = node.ancestors().find_map(|up| child_text(up, "id"));
    let label = owner.map_or_else(|| tag.to_owned(), |id| format!("{tag} of {id}"));

    let value = text_of(node);
    let kept = plan.keep_as(&label, &name, &value);
    for reference in REFERENCE.captures_iter(kept.as_deref().unwrap_or_default()) {
        let variable = &reference[1];
        if !plan.is_passed(variable) && !plan.is_set(variable) {
            plan.missing_variable(file, variable, is_credential_name(&name));
        }
    }
    match kept {
        Some(kept) if kept == value => None,
        Some(kept) => Some((node.range(), format!("<{tag}>{}</{tag}>", escaped(&kept)))),
        None if is_header => Some((node.range(), format!("<{tag}/>"))),
        None => Some((node.range(), String::new())),
    }
}

/// `.mavenrc`, the shell script in which users choose Maven's JDK and options.
fn start_script(plan: &mut Plan<'_>, file: &Path) {
    let Some(script) = plan.text(file) else {
        return;
    };
    let home = plan.user.home.to_string_lossy();
    let mut staged = String::new();
    for line in script
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
    {
        let assigned = line.split_once('=').map_or("", |(left, _)| left);
        let name = assigned.rsplit(' ').next().unwrap_or_default();
        let kept = plan.keep(name, line).unwrap_or_else(|| ":".to_owned());
        let kept = kept
            .replace("${HOME}", &home)
            .replace("$HOME/", &format!("{home}/"));
        staged.push_str(&format!("{kept}\n"));
    }
    plan.report(
        file,
        "export the variable yourself, and name it in `passSecrets`",
    );
    plan.file(".mavenrc", staged);
}

fn child_text(parent: Node<'_, '_>, tag: &str) -> Option<String> {
    let child = parent.children().find(|child| child.has_tag_name(tag));
    child.map(text_of)
}

fn text_of(element: Node<'_, '_>) -> String {
    let pieces = element.children().filter(Node::is_text);
    let text: String = pieces.filter_map(|piece| piece.text()).collect();
    text.trim().to_owned()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
