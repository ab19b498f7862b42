//! Checks the manual's tables of commands, flags and config keys against the code. With
//! `UPDATE_MANUAL=1`, which `cargo xtask codegen` sets, it rewrites them.

use std::fs;
use std::path::Path;

use clap::{Arg, Command, CommandFactory};
use junie_session::Config;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::{Cli, flag_of};

#[test]
fn the_tables_are_up_to_date() {
    let cli = Cli::command();
    let run = cli.find_subcommand("run").unwrap();
    check("command-line.md", "commands", &commands_table(&cli));
    check("command-line.md", "flags", &flag_tables(run));
    check("configuration.md", "keys", &keys_table());
}

fn check(page: &str, name: &str, table: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../docs")
        .join(page);
    let text = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
    let (start, end) = (format!("<!-- generated: {name} -->\n"), "<!-- end -->");
    let (before, rest) = text.split_once(&start).unwrap();
    let (_, after) = rest.split_once(end).unwrap();
    let wanted = format!("{before}{start}\n{table}\n{end}{after}");
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        fs::write(file, wanted).unwrap();
    } else {
        assert!(
            text == wanted,
            "the table of {name} in docs/{page} is out of date; run `cargo xtask codegen`"
        );
    }
}

fn commands_table(cli: &Command) -> String {
    let mut table = header(&["Command", "What it does"]);
    for command in cli.get_subcommands() {
        let name = command.get_name();
        if !command.has_subcommands() {
            table += &command_row(name, command);
        }
        for action in command.get_subcommands() {
            table += &command_row(&format!("{name} {}", action.get_name()), action);
        }
    }
    table
}

fn command_row(name: &str, command: &Command) -> String {
    row(&[
        &format!("`{name}`"),
        &command.get_about().unwrap().to_string(),
    ])
}

/// One table for each heading of `--help`.
fn flag_tables(command: &Command) -> String {
    let flags = || command.get_arguments().filter(|arg| !arg.is_positional());
    let mut headings = Vec::new();
    for heading in flags().map(Arg::get_help_heading) {
        if !headings.contains(&heading) {
            headings.push(heading);
        }
    }
    let tables = headings.into_iter().map(|heading| {
        let flags = flags().filter(|flag| flag.get_help_heading() == heading);
        let rows: String = flags.map(flag_row).collect();
        header(&[heading.unwrap_or("Flag"), "What it does"]) + &rows
    });
    tables.collect::<Vec<_>>().join("\n")
}

fn flag_row(flag: &Arg) -> String {
    let mut usage = format!("--{}", flag.get_long().unwrap());
    let mut help = flag.get_help().unwrap().to_string();
    if flag.get_action().takes_values() {
        usage += &format!(" {}", flag.get_value_names().unwrap()[0]);
        let words = flag.get_possible_values();
        if !words.is_empty() {
            help += &format!(
                ". One of {}",
                quoted(words.iter().map(|word| word.get_name()))
            );
        }
    }
    let short = flag.get_short().map(|letter| format!(", `-{letter}`"));
    row(&[&format!("`{usage}`{}", short.unwrap_or_default()), &help])
}

fn keys_table() -> String {
    let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<Config>();
    let mut table = header(&["Key", "Value", "Flag", "Meaning"]);
    for (name, key) in schema.as_value()["properties"].as_object().unwrap() {
        match key["properties"].as_object() {
            Some(section) => {
                for (inner, key) in section {
                    table += &key_row(&format!("{name}.{inner}"), key);
                }
            }
            None => table += &key_row(name, key),
        }
    }
    table
}

fn key_row(path: &str, key: &Value) -> String {
    let flag = flag_of(path).map(|flag| format!("`--{flag}`"));
    let meaning = key["description"].as_str().unwrap();
    row(&[
        &format!("`{path}`"),
        &values_of(key),
        &flag.unwrap_or_default(),
        meaning,
    ])
}

/// The words that a schema allows, or else its types.
fn values_of(schema: &Value) -> String {
    let list = |field: &str| schema[field].as_array().into_iter().flatten();
    let words = list("enum")
        .chain([&schema["const"]])
        .filter_map(Value::as_str);
    let words = quoted(words);
    if !words.is_empty() {
        return words;
    }
    let types = list("type")
        .chain([&schema["type"]])
        .filter_map(Value::as_str);
    let types = types.filter_map(|name| match name {
        "boolean" => Some("`true`, `false`"),
        "string" => Some("text"),
        "integer" | "number" => Some("a number"),
        "array" => Some("a list"),
        "object" => Some("a map"),
        _ => None,
    });
    let choices = list("oneOf").chain(list("anyOf")).map(values_of);
    let values = types.map(str::to_owned).chain(choices);
    let values: Vec<_> = values.filter(|value| !value.is_empty()).collect();
    values.join(", ")
}

fn quoted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let words: Vec<_> = words.map(|word| format!("`{word}`")).collect();
    words.join(", ")
}

fn header(titles: &[&str]) -> String {
    row(titles) + &"|---".repeat(titles.len()) + "|\n"
}

fn row(cells: &[&str]) -> String {
    let cells = cells
        .iter()
        .map(|cell| cell.replace('\n', " ").replace('|', "\\|"));
    format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
}
