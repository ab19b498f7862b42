//! PowerShell's cmdlets and the programs of Windows.
//!
//! A cmdlet's parameters are read in lower case and with two dashes, so that `-Rec` is a short
//! form of `--recurse`. The value of `-Path` is left to be an operand.

use crate::arg::Arg;
use crate::file_use::Access::{Delete, DeleteTree, Look, ReadTree, Write};
use crate::programs::arguments::Arguments;
use crate::programs::program::{Files, Operands, Program, Runs, program, reader, used, wrapper};
use crate::risk::Risk::{Data, Live, Machine, Publish, Root};
use crate::wildcard::is_listed;

/// Each cmdlet with its aliases, and with the commands of `cmd` that do the same.
const ALIASES: &[(&str, &str)] = &[
    ("add-content", "ac"),
    ("copy-item", "cp copy cpi"),
    ("foreach-object", "%"),
    ("format-list", "fl"),
    ("format-table", "ft"),
    ("get-childitem", "ls dir gci"),
    ("get-command", "gcm"),
    ("get-content", "cat type gc"),
    ("get-item", "gi"),
    ("get-location", "pwd gl"),
    ("get-process", "ps gps"),
    ("invoke-expression", "iex"),
    ("invoke-restmethod", "irm"),
    ("invoke-webrequest", "iwr"),
    ("measure-object", "measure"),
    ("move-item", "mv move mi"),
    ("new-item", "ni md mkdir"),
    ("remove-item", "rm del erase rd rmdir ri"),
    ("rename-item", "ren rni"),
    ("select-object", "select"),
    ("select-string", "sls"),
    ("set-location", "cd chdir sl pushd push-location"),
    ("sort-object", "sort"),
    ("start-process", "start saps"),
    ("tee-object", "tee"),
    ("where-object", "where ?"),
    ("write-output", "echo write"),
];

const COMMON: &str = "--erroraction --encoding --itemtype --type --value --filter --exclude --include --tail --totalcount --depth --inputobject";

pub(super) const PROGRAMS: &[Program] = &[
    reader("write-output write-host select-object sort-object where-object measure-object group-object format-list \
        format-table out-string out-null out-host convertfrom-json convertto-json convertfrom-csv compare-object \
        get-location get-date get-command get-process get-member get-service get-unique split-path join-path \
        start-sleep pop-location")
        .no_files(),
    reader("get-childitem get-item get-itemproperty get-filehash get-acl test-path resolve-path set-location").valued(COMMON).all(Look),
    reader("get-content import-csv").valued(COMMON),
    reader("select-string findstr").valued("--pattern --context --encoding").operands(Operands::AfterFirst(ReadTree, "--pattern")),
    // With a name rather than a block, it calls a method.
    reader("foreach-object").no_files().reads_if(|arguments| arguments.operands().all(|operand| !operand.is_known())),
    program("set-content add-content clear-content out-file new-item tee-object export-csv set-itemproperty")
        .valued(COMMON)
        .files(|arguments| used(arguments.operand(0), Write)),
    program("remove-item").valued(COMMON).files(removed),
    program("rename-item").valued(COMMON).all(Delete).moves_files(),
    program("copy-item").valued("--destination --erroraction --filter --exclude").operands(Operands::Transfer(ReadTree)),
    program("move-item").valued("--destination --erroraction").operands(Operands::Transfer(Delete)).moves_files(),
    program("expand-archive compress-archive").outputs("--destinationpath").all(ReadTree),
    program("xcopy robocopy").files(|arguments| {
        let mirrors = arguments.operands().any(|arg| is_listed("/mir /purge", &arg.text.to_ascii_lowercase()));
        arguments.operands().cloned().zip([ReadTree, if mirrors { DeleteTree } else { Write }]).collect()
    }),
    program("invoke-webrequest invoke-restmethod").network().valued("--method").inputs("--infile").outputs("--outfile").no_files().asks(&[("--method=delete|put|patch", Live)]),
    program("new-object").network(),
    wrapper("invoke-expression", Runs::WindowsLine("--command")),
    wrapper("powershell pwsh", Runs::WindowsLine("-c -command")),
    wrapper("cmd", Runs::WindowsLine("/c /k //c")),
    program("start-process").runs(Runs::WindowsLine("")).asks_if(|arguments| arguments.all.iter().any(|arg| arg.text.eq_ignore_ascii_case("runas")).then_some(Root)),
    program("publish-module publish-script publish-psresource").asks(&[("", Publish)]),
    program("format format-volume clear-disk diskpart clear-recyclebin").asks(&[("", Data)]),
    program("stop-computer restart-computer set-executionpolicy stop-service restart-service setx").asks(&[("", Machine)]),
    program("reg").asks(&[("add|delete|import", Machine)]),
];

/// The cmdlet that a name stands for in PowerShell, if it is one.
pub(crate) fn cmdlet(name: &str) -> Option<&str> {
    let aliased = ALIASES.iter().find(|(_, aliases)| is_listed(aliases, name));
    let is_cmdlet = || name.contains('-') && PROGRAMS.iter().any(|row| is_listed(row.names, name));
    aliased
        .map(|(cmdlet, _)| *cmdlet)
        .or_else(|| is_cmdlet().then_some(name))
}

pub(crate) fn normalize_parameter(arg: &mut Arg) {
    if is_listed("/s /S -rf -fr", &arg.text) {
        arg.text = "--recurse".to_owned();
    } else if is_listed("/q /Q /f /F /y /Y", &arg.text) {
        arg.text = "--force".to_owned();
    } else if arg.text.starts_with('-') {
        let (name, value) = arg.text.split_once(':').unwrap_or((&arg.text, ""));
        let sign = if value.is_empty() { "" } else { "=" };
        let name = name.trim_start_matches('-').to_ascii_lowercase();
        arg.text = match name.as_str() {
            "path" | "literalpath" if !value.is_empty() => value.to_owned(),
            _ => format!("--{name}{sign}{value}"),
        };
    }
}

/// Without a path, it deletes whatever the pipeline brings.
fn removed(arguments: &Arguments<'_>) -> Files {
    let mut paths: Vec<Arg> = arguments.operands().cloned().collect();
    let is_tree = arguments.may_have("--recurse") || paths.is_empty();
    if paths.is_empty() {
        paths.push(Arg::pattern("*"));
    }
    used(
        &paths,
        if arguments.has("--whatif") {
            Look
        } else if is_tree {
            DeleteTree
        } else {
            Delete
        },
    )
}
