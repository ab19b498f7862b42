//! A program with its arguments.

use super::arguments::{Arguments, Flag, Grammar};
use super::program::{Program, Runs};
use super::tables;
use crate::arg::{Arg, Origin, UNKNOWN};
use crate::parse::syntax::Dialect;
use crate::wildcard::is_listed;

/// Folders whose programs are what their names say.
const SYSTEM_FOLDERS: &str = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin";

/// A program with its arguments.
#[derive(Clone, Debug)]
pub struct Command {
    /// The program as it was written.
    pub path: Arg,
    /// Its name in lower case, without a folder, `.exe` or an alias.
    pub name: String,
    /// The words that follow the program.
    pub args: Vec<Arg>,
}

impl Command {
    pub(crate) fn new(mut words: Vec<Arg>, dialect: Dialect) -> Option<Self> {
        if words.is_empty() {
            return None;
        }
        let path = words.remove(0);
        let mut command = Self {
            name: name_of(&path),
            path,
            args: words,
        };
        if dialect == Dialect::PowerShell
            && let Some(cmdlet) = tables::windows::cmdlet(&command.name)
        {
            command.name = cmdlet.to_owned();
            command
                .args
                .iter_mut()
                .for_each(tables::windows::normalize_parameter);
        }
        Some(command)
    }

    /// The name and the arguments, with spaces between them.
    pub fn text(&self) -> String {
        let name = Arg::literal(&self.name);
        Arg::joined([&name].into_iter().chain(&self.args)).text
    }

    pub(super) fn program(&self) -> &'static Program {
        tables::find(&self.name)
    }

    /// Whether it goes by this name, be it an alias.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.name == name || name_of(&self.path) == name
    }

    /// Whether it goes by this name, with or without a version: `pip3` is `pip`.
    pub(crate) fn may_have_name(&self, name: &str) -> bool {
        let is_version = |rest: &str| {
            rest.chars()
                .all(|letter| letter.is_ascii_digit() || letter == '.')
        };
        self.has_name(name) || self.name.strip_prefix(name).is_some_and(is_version)
    }

    /// Whether two options mean the same to it, as `-f` and `--force` do to git.
    pub(crate) fn are_synonyms(&self, one: &Flag, other: &Flag) -> bool {
        let mut groups = self.program().synonyms.split(' ');
        groups.any(|group| one.is(group) && other.is(group))
    }

    /// The script that a shell or an interpreter runs, as a command: `a.sh x` for `bash a.sh x`.
    pub(crate) fn script(&self) -> Option<Self> {
        let program = self.program();
        let no_script = match program.runs {
            Runs::Shell => "-c -n",
            Runs::Interpreter(code_options) => code_options,
            Runs::WindowsLine(_) => {
                let is_file_option =
                    |arg: &Arg| is_listed("-f -file", &arg.text.to_ascii_lowercase());
                let start = self.args.iter().position(is_file_option)? + 1;
                return Self::new(self.args[start..].to_vec(), Dialect::Bash);
            }
            _ => return None,
        };
        let arguments = Arguments::parse(&self.args, program.grammar());
        if arguments
            .leading_flags()
            .any(|flag| flag.is(no_script) || flag.is("-m"))
        {
            return None;
        }
        // As in `deno run FILE`.
        let start = usize::from(arguments.operand(0)?.text == "run");
        Self::new(arguments.starting_at_operand(start).to_vec(), Dialect::Bash)
    }

    pub(crate) fn has_folder(&self) -> bool {
        self.path.text.contains(['/', '\\'])
    }

    /// Whether its name can be trusted: `./git` is not git.
    pub fn is_on_the_path(&self) -> bool {
        match self.path.text.rsplit_once(['/', '\\']) {
            Some((folder, _)) => is_listed(SYSTEM_FOLDERS, folder),
            None => self.path.origin == Origin::Literal,
        }
    }

    pub(crate) fn is_computed(&self) -> bool {
        let is_open = self.name.contains(UNKNOWN)
            || (self.path.is_pattern && self.name != "[" && self.name.contains(['*', '?', '[']));
        is_open || (self.path.origin == Origin::Download && !self.has_folder())
    }

    /// Options and operands from the whole of the arguments, past any subcommand.
    pub(crate) fn sort<'a>(&self, args: &'a [Arg]) -> Arguments<'a> {
        Arguments::parse(
            args,
            Grammar {
                stops_at_operand: false,
                ..self.program().grammar()
            },
        )
    }

    /// The options that may stand before a subcommand and are known to be harmless there.
    pub(crate) fn globals(&self) -> [&'static str; 2] {
        [self.program().globals, self.program().folder]
    }
}

fn name_of(path: &Arg) -> String {
    let name = path.file_name().to_ascii_lowercase();
    let stem = [".exe", ".cmd", ".bat"]
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix));
    // `npx vercel@latest`
    let unversioned = stem.or_else(|| name.split_once('@').map(|(package, _)| package));
    unversioned.unwrap_or(&name).to_owned()
}
