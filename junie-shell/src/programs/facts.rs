//! What the tables say of one command.

use super::arguments::Arguments;
use super::command::Command;
use super::pattern::{self, Doubt};
use super::program::{Created, Discarded, Files, Operands, Program, used};
use super::scripts::destroys_data;
use super::{names, tables};
use crate::arg::Arg;
use crate::file_use::Access;
use crate::risk::Risk;
use crate::wildcard::{is_listed, matches_any};

/// Options with which any program uses a file of credentials without showing it.
const KEY_OPTIONS: &str = "--env-file --env_file --envfile --dotenv --kubeconfig --key --identity --private-key \
    --exclude --ignore --ignore-path --settings --userconfig";

#[derive(Debug, Default)]
pub(crate) struct Facts {
    pub(crate) risk: Option<Risk>,
    /// Whether it is known to change nothing but `files`.
    pub(crate) only_reads: bool,
    pub(crate) uses_network: bool,
    /// Whether an option redirects what a reader prints, as in `git log --output`.
    pub(crate) has_output_file: bool,
    pub(crate) files: Vec<(Arg, Access)>,
    /// Whether its files are all that it is about, as with `cp`.
    pub(crate) is_file_utility: bool,
    /// The steps to the folder in which its relative paths start.
    pub(crate) folders: Vec<Arg>,
    /// Whether it changes files in that folder without naming them, as `git pull` does.
    pub(crate) changes_folder: bool,
    /// Whether it is the real program, with no global option that changes what it does.
    pub(crate) is_plain: bool,
    pub(crate) moves_files: bool,
    /// The paths whose changes it throws away, if that is all that it does.
    pub(crate) discards: Discarded,
    pub(crate) creates: Vec<(Arg, Created)>,
    /// The one file or folder that holds all that it may destroy.
    pub(crate) scope: Option<Arg>,
}

/// The row that describes a command, and the arguments that the row is about.
pub(super) struct Reading<'a> {
    pub(super) program: &'static Program,
    pub(super) arguments: Arguments<'a>,
}

impl<'a> Reading<'a> {
    pub(super) fn of(command: &'a Command) -> Self {
        let program = command.program();
        Self {
            program,
            arguments: Arguments::parse(&command.args, program.grammar()),
        }
    }

    pub(super) fn subcommand(&self) -> Option<Self> {
        let (name, args) = self.arguments.starting_at_operand(0).split_first()?;
        let program = self
            .program
            .subcommands
            .iter()
            .find(|row| is_listed(row.names, &name.text))?;
        Some(Self {
            program,
            arguments: Arguments::parse(args, program.grammar()),
        })
    }

    fn risk(&self) -> Option<Risk> {
        let (program, arguments) = (self.program, &self.arguments);
        let is_dry = |value: &Option<Arg>| {
            value
                .as_ref()
                .is_none_or(|value| is_listed("true client server", &value.text))
        };
        let is_dry_run = arguments
            .flags
            .iter()
            .any(|flag| flag.is("--help --dry-run --dryrun") && is_dry(&flag.value));
        if is_dry_run && !arguments.has("--no-dry-run") {
            return None;
        }
        let mut asks = program.asks.iter();
        let listed = asks
            .find(|(pattern, _)| pattern::holds(pattern, arguments, Doubt::Holds(program.globals)));
        let subcommand_decides = !program.subcommands.is_empty()
            || program
                .asks
                .iter()
                .any(|(pattern, _)| pattern::names_subcommand(pattern));
        let is_computed = subcommand_decides
            && arguments
                .operands()
                // `cargo +nightly` names a toolchain.
                .find(|word| !word.text.starts_with('+'))
                .is_some_and(|first| !first.is_known() && !first.text.contains('/'));
        listed
            .map(|(_, risk)| *risk)
            .or_else(|| (program.asks_if)(arguments))
            .or(is_computed.then_some(Risk::Computed))
    }

    fn has_harmless_globals(&self) -> bool {
        let program = self.program;
        let is_for_looks =
            |value: &Arg| value.is_known() && matches_any(program.settings, &value.text);
        self.arguments.leading_flags().all(|flag| {
            flag.is(program.globals)
                || flag.is(program.folder)
                || (flag.is("-c") && flag.value.as_ref().is_some_and(is_for_looks))
        })
    }

    fn only_reads(&self) -> bool {
        let (program, arguments) = (self.program, &self.arguments);
        let holds = |pattern: &&str| {
            pattern::holds(pattern, arguments, Doubt::Fails)
                && (!pattern::names_subcommand(pattern) || self.has_harmless_globals())
        };
        let hides_output = arguments
            .flags
            .iter()
            .any(|flag| flag.value.is_none() && flag.may_be(program.outputs));
        let options_end = arguments
            .separator
            .map_or(0, |before| arguments.positions.len() - before);
        let before_separator = &arguments.all[..arguments.all.len() - options_end];
        program.reads.iter().any(holds)
            && (program.reads_if)(arguments)
            && !hides_output
            && (program.takes_any_option || !before_separator.iter().any(Arg::may_be_any_option))
    }

    fn files(&self) -> Files {
        let arguments = &self.arguments;
        let mut files = match self.program.operands {
            Operands::Text => Files::new(),
            Operands::All(Access::Mention) => mentions(arguments),
            Operands::All(access) => used(arguments.operands(), access),
            Operands::AfterFirst(access, options) => used(
                arguments
                    .operands()
                    .skip(usize::from(!arguments.has(options))),
                access,
            ),
            Operands::Transfer(access) => transfer(arguments, access),
            Operands::Custom(files) => files(arguments),
        };
        files.extend(used(arguments.values(self.program.inputs), Access::Read));
        files.extend(used(arguments.values(self.program.outputs), Access::Write));
        files.retain(|(path, _)| !matches!(path.text.as_str(), "" | "-"));
        files
    }
}

impl Facts {
    pub(crate) fn of(command: &Command, input: &[Arg]) -> Self {
        let whole = Reading::of(command);
        let subcommand = whole.subcommand();
        let reading = subcommand.as_ref().unwrap_or(&whole);
        let asks_version =
            matches!(&command.args[..], [only] if is_listed("--version --help", &only.text));
        let only_reads = (asks_version
            && tables::is_known(&command.name)
            && !tables::is_project_script(&command.name))
            || (reading.only_reads() && (subcommand.is_none() || whole.has_harmless_globals()));
        let is_plain =
            command.is_on_the_path() && (subcommand.is_none() || whole.has_harmless_globals());
        let names_files = !matches!(whole.program.operands, Operands::All(Access::Mention));
        let is_fed_a_drop = whole.program.takes_statements
            && input
                .iter()
                .any(|statements| destroys_data(&statements.text));
        Self {
            risk: subcommand
                .as_ref()
                .and_then(Reading::risk)
                .or_else(|| whole.risk())
                .or(is_fed_a_drop.then_some(Risk::Data))
                .or_else(|| risk_by_name(command)),
            is_plain,
            moves_files: reading.program.moves_files,
            discards: (reading.program.discards)(&reading.arguments).filter(|_| is_plain),
            creates: match is_plain {
                true => (reading.program.creates)(&reading.arguments),
                false => Vec::new(),
            },
            scope: (reading.program.scope)(&reading.arguments),
            only_reads: only_reads && command.is_on_the_path(),
            uses_network: reading.program.uses_network && !asks_version,
            has_output_file: only_reads && reading.arguments.may_have(reading.program.outputs),
            files: reading.files(),
            is_file_utility: names_files
                && tables::is_file_utility(&command.name)
                && command.is_on_the_path(),
            folders: whole
                .arguments
                .values(whole.program.folder)
                .cloned()
                .collect(),
            changes_folder: !only_reads
                && whole
                    .arguments
                    .operand(0)
                    .is_some_and(|first| is_listed(whole.program.changes_folder, &first.text)),
        }
    }
}

/// What the names say of a script, or of a program that has no row.
fn risk_by_name(command: &Command) -> Option<Risk> {
    match tables::is_known(&command.name) {
        true => names::of_unknown(&command.script()?),
        false => names::of_unknown(command),
    }
}

/// The arguments of an unknown program that may be files: `file`, `@file` and `--name=file`.
fn mentions(arguments: &Arguments<'_>) -> Files {
    let values = arguments
        .flags
        .iter()
        .filter(|flag| !flag.is(KEY_OPTIONS))
        .filter_map(|flag| flag.value.as_ref());
    let follows_key_option =
        |index: usize| index > 0 && is_listed(KEY_OPTIONS, &arguments.all[index - 1].text);
    let operands = arguments
        .positions
        .iter()
        .filter(|index| !follows_key_option(**index))
        .map(|index| &arguments.all[*index]);
    // Prose, an address and a regex are no paths.
    let is_path = |arg: &&Arg| {
        !arg.text.contains([' ', '\n']) && !arg.text.contains("://") && !arg.text.starts_with('\\')
    };
    let paths = operands.chain(values).filter(is_path);
    paths
        .map(|arg| {
            (
                arg.with_text(arg.text.trim_start_matches('@')),
                Access::Mention,
            )
        })
        .collect()
}

/// Sources and a target. The target may be a folder, so a single source's name in it is written too.
fn transfer(arguments: &Arguments<'_>, access: Access) -> Files {
    let mut sources: Vec<&Arg> = arguments.operands().collect();
    let named = arguments
        .values("-t --target-directory --destination")
        .last();
    let here = Arg::literal(".");
    let target = named
        .or_else(|| (sources.len() > 1).then(|| sources.pop()).flatten())
        .unwrap_or(&here);
    let mut files = used(sources.iter().copied(), access);
    if access == Access::Delete {
        files.extend(used(sources.iter().copied(), Access::ReadTree));
    }
    files.push((target.clone(), Access::Write));
    if let [source] = sources[..] {
        let inside = format!("{}/{}", target.text, source.file_name());
        files.push((target.with_text(inside), Access::Write));
    }
    files
}
