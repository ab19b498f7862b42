//! The lists by which a server's entry keeps some of its tools from the model.

use serde_json::{Map, Value};

/// Each counts in any case, and with `_` or `-` between its words.
const ALLOWING: [&str; 4] = ["includeTools", "allowedTools", "enabledTools", "tools"];
#[rustfmt::skip]
const DENYING: [&str; 6] = [
    "excludeTools", "excludedTools", "disabledTools", "disallowedTools", "blockedTools", "deniedTools",
];
const EVERY_TOOL: &str = "*";

/// Names, with `*` for any text, and whether each is allowed. The last that matches decides.
#[derive(Clone, Debug)]
pub(super) struct ToolList {
    field: &'static str,
    rules: Vec<(String, bool)>,
}

/// The tool lists of a session's MCP servers. Junie knows none of them, so a gate must ask here.
#[derive(Clone, Debug, Default)]
pub struct McpToolLists(pub(super) Vec<(String, Vec<ToolList>)>);

impl McpToolLists {
    /// Whether no tool can be denied, so that no gate is needed.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|(_, lists)| lists.is_empty())
    }

    /// Why the tool that a hook calls `mcp_<server>_<tool>` is denied, or `None` if it is not.
    ///
    /// Case and punctuation do not count, since Junie may adapt a name to what a model takes.
    /// With servers `git` and `git_hub`, the tool `mcp_git_hub_push` is the latter's, but it is
    /// also denied if `git` denies `hub_push` by name.
    pub fn denial(&self, tool: &str) -> Option<String> {
        let written = tool.strip_prefix("mcp_")?;
        let name = folded(written);
        let owners: Vec<_> = (self.0.iter())
            .filter_map(|(server, lists)| {
                let own_name = name.strip_prefix(&folded(server))?.strip_prefix('_')?;
                let fit = (name.len() - own_name.len(), written.starts_with(server));
                Some((fit, server, lists, own_name))
            })
            .collect();
        let best_fit = owners.iter().map(|(fit, ..)| *fit).max()?;
        owners.into_iter().find_map(|(fit, server, lists, name)| {
            let list = lists.iter().find(|list| {
                let rule = list.denying_rule(name);
                rule.is_some_and(|rule| fit == best_fit || rule != EVERY_TOOL)
            })?;
            Some(format!(
                "the MCP server `{server}` has this tool turned off by its `{}`",
                list.field
            ))
        })
    }
}

impl ToolList {
    fn denying_rule(&self, tool: &str) -> Option<&str> {
        let (pattern, is_allowed) = self.rules.iter().rfind(|(p, _)| matches(p, tool))?;
        (!is_allowed).then_some(pattern)
    }

    /// `None` if it denies nothing, as Copilot's `["*"]`.
    fn new(field: &'static str, mut rules: Vec<(String, bool)>) -> Option<Self> {
        let reset = rules.iter().rposition(|(pattern, _)| pattern == EVERY_TOOL);
        rules.drain(..reset.unwrap_or(0));
        let denies = rules.iter().any(|(_, is_allowed)| !is_allowed);
        denies.then_some(Self { field, rules })
    }
}

/// Takes the lists out of a server's fields. One that cannot be understood is an error.
pub(super) fn take_all(fields: &mut Map<String, Value>) -> Result<Vec<ToolList>, String> {
    let mut lists = Vec::new();
    for (key, list) in std::mem::take(fields) {
        let spelling = key.replace(['_', '-'], "");
        let mut known = ALLOWING.into_iter().chain(DENYING);
        match known.find(|field| field.eq_ignore_ascii_case(&spelling)) {
            // A number under `tools` only says how many there are.
            Some(field) if !(list.is_null() || (field == "tools" && list.is_u64())) => {
                let rules = rules_of(&list, ALLOWING.contains(&field))
                    .ok_or(format!("has bad `{key}`; give a list of its tools' names"))?;
                lists.extend(ToolList::new(field, rules));
            }
            _ => drop(fields.insert(key, list)),
        }
    }
    Ok(lists)
}

fn rules_of(list: &Value, allows: bool) -> Option<Vec<(String, bool)>> {
    let mut rules = vec![(EVERY_TOOL.to_owned(), !allows)];
    match list {
        Value::String(names) => rules.extend(names.split(',').map(|name| (pattern(name), allows))),
        Value::Array(names) => {
            for name in names {
                rules.push((pattern(name.as_str().or(name["name"].as_str())?), allows));
            }
        }
        Value::Object(entries) if allows => return rules_in_map(entries),
        _ => return None,
    }
    Some(rules)
}

/// `{"include": […], "exclude": […]}`, or `{"name": false}`.
fn rules_in_map(entries: &Map<String, Value>) -> Option<Vec<(String, bool)>> {
    let list = |key: &str| entries.get(key).filter(|list| list.is_array());
    let mut rules = list("include").map_or(Some(Vec::new()), |list| rules_of(list, true))?;
    for (name, value) in entries {
        match (name.as_str(), value) {
            ("include", Value::Array(_)) => {}
            ("exclude", Value::Array(_)) => rules.extend(rules_of(value, false)?.drain(1..)),
            _ => rules.push((
                pattern(name),
                value.as_bool().or(value["enabled"].as_bool())?,
            )),
        }
    }
    Some(rules)
}

/// opencode keeps these beside the servers, as `"<server>_<tool>": false` under `tools`, or
/// `"deny"` under `permission`. A question is a denial, since this list can ask nobody.
pub(super) fn beside_servers(file: &Value, server: &str) -> Vec<ToolList> {
    let prefix = folded(server);
    let rule = |(key, value): (&String, &Value)| {
        let key = folded(key);
        let rest = key.strip_prefix(&prefix)?;
        let tool = rest
            .strip_prefix('_')
            .or(rest.starts_with('*').then_some(rest))?;
        Some((tool.to_owned(), value == true || value == "allow"))
    };
    let list = |field: &'static str| {
        let rules = file[field].as_object()?.iter().filter_map(rule);
        ToolList::new(field, rules.collect())
    };
    ["tools", "permission"]
        .into_iter()
        .filter_map(list)
        .collect()
}

/// Gemini also takes `name(arguments)`.
fn pattern(name: &str) -> String {
    folded(name.split('(').next().unwrap_or_default().trim())
}

fn folded(name: &str) -> String {
    let fold = |letter: char| match letter.is_ascii_alphanumeric() || letter == '*' {
        true => letter.to_ascii_lowercase(),
        false => '_',
    };
    name.chars().map(fold).collect()
}

/// Both are folded, so `*` is the only sign in them.
fn matches(pattern: &str, name: &str) -> bool {
    wildcard::Wildcard::new(pattern.as_bytes())
        .is_ok_and(|pattern| pattern.is_match(name.as_bytes()))
}
