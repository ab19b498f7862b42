//! One row of the tables. Lists in it are separated by spaces; `pattern` explains the patterns.

use super::arguments::{Arguments, Grammar};
use crate::arg::Arg;
use crate::discard::DiscardKind;
use crate::file_use::Access;
use crate::risk::Risk;

pub(super) type Files = Vec<(Arg, Access)>;
pub(crate) type Discarded = Option<(DiscardKind, Vec<Arg>)>;

/// What a program does with its operands.
#[derive(Clone, Copy)]
pub(super) enum Operands {
    /// They name no file.
    Text,
    All(Access),
    /// The first is a pattern, a script or a mode, unless one of these options gives it.
    AfterFirst(Access, &'static str),
    /// The last is written, and the others are used in this way.
    Transfer(Access),
    Custom(fn(&Arguments<'_>) -> Files),
}

/// What stands at a path once a command has succeeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Created {
    /// A folder that was not there before.
    Folder,
    /// A Git repository, which may have been there before.
    Repository,
}

/// How a program runs other commands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Runs {
    Nothing,
    /// The command that follows this many operands.
    Command(usize),
    /// The command that follows one of these subcommands, which `,` separates.
    Tool(&'static str),
    /// The line that its operands spell, after this subcommand if one is named.
    Line(&'static str),
    /// Each operand that has a blank, as a line.
    EachLine,
    /// `eval` and `trap`: a line in the same shell.
    Eval,
    Env,
    Xargs,
    Find,
    Fd,
    Shell,
    /// A script from a file, from one of these options or from its input.
    Interpreter(&'static str),
    /// A command that may or may not stand among its arguments.
    Guess,
    /// A script or a tool of a package, or the command that follows one of these subcommands.
    PackageTool(&'static str),
    /// A command in a container.
    Container,
    /// A line on another machine.
    Remote,
    /// The line of PowerShell or `cmd` that follows one of these options.
    WindowsLine(&'static str),
}

#[derive(Clone, Copy)]
pub(super) struct Program {
    pub(super) names: &'static str,
    pub(super) valued: &'static str,
    pub(super) globals: &'static str,
    pub(super) settings: &'static str,
    pub(super) synonyms: &'static str,
    pub(super) has_long_options: bool,
    pub(super) subcommands: &'static [Program],
    pub(super) operands: Operands,
    pub(super) inputs: &'static str,
    pub(super) outputs: &'static str,
    pub(super) folder: &'static str,
    pub(super) changes_folder: &'static str,
    pub(super) asks: &'static [(&'static str, Risk)],
    pub(super) asks_if: fn(&Arguments<'_>) -> Option<Risk>,
    pub(super) reads: &'static [&'static str],
    pub(super) reads_if: fn(&Arguments<'_>) -> bool,
    pub(super) takes_any_option: bool,
    pub(super) uses_network: bool,
    pub(super) takes_statements: bool,
    pub(super) runs: Runs,
    pub(super) lines: &'static str,
    pub(super) is_wrapper: bool,
    pub(super) moves_files: bool,
    pub(super) discards: fn(&Arguments<'_>) -> Discarded,
    pub(super) creates: fn(&Arguments<'_>) -> Vec<(Arg, Created)>,
    pub(super) scope: fn(&Arguments<'_>) -> Option<Arg>,
}

/// A row for programs of which nothing is known yet.
pub(super) const fn program(names: &'static str) -> Program {
    Program {
        names,
        valued: "",
        globals: "",
        settings: "",
        synonyms: "",
        has_long_options: false,
        subcommands: &[],
        operands: Operands::All(Access::Mention),
        inputs: "",
        outputs: "",
        folder: "",
        changes_folder: "",
        asks: &[],
        asks_if: |_| None,
        reads: &[],
        reads_if: |_| true,
        takes_any_option: false,
        uses_network: false,
        takes_statements: false,
        runs: Runs::Nothing,
        lines: "",
        is_wrapper: false,
        moves_files: false,
        discards: |_| None,
        creates: |_| Vec::new(),
        scope: |_| None,
    }
}

/// A row for programs that only read, whatever their options, unless `outputs` names some.
pub(super) const fn reader(names: &'static str) -> Program {
    Program {
        takes_any_option: true,
        ..program(names).reads(&[""]).all(Access::Read)
    }
}

/// A row for programs that do nothing but run another command.
pub(super) const fn wrapper(names: &'static str, runs: Runs) -> Program {
    Program {
        is_wrapper: true,
        ..program(names).runs(runs)
    }
}

impl Program {
    /// Options that take a value which is no file of interest.
    pub(super) const fn valued(self, valued: &'static str) -> Self {
        Self { valued, ..self }
    }

    /// Options that may stand before a subcommand without changing what runs.
    pub(super) const fn globals(self, globals: &'static str) -> Self {
        Self { globals, ..self }
    }

    /// The values of `-c` that only change how a reader's output looks.
    pub(super) const fn settings(self, settings: &'static str) -> Self {
        Self { settings, ..self }
    }

    /// Options that a denying rule takes for each other, as in `-f|--force`.
    pub(super) const fn synonyms(self, synonyms: &'static str) -> Self {
        Self { synonyms, ..self }
    }

    /// Its long options have a single dash.
    pub(super) const fn long_options(self) -> Self {
        Self {
            has_long_options: true,
            ..self
        }
    }

    /// Subcommands with options of their own.
    pub(super) const fn subcommands(self, subcommands: &'static [Program]) -> Self {
        Self {
            subcommands,
            ..self
        }
    }

    pub(super) const fn operands(self, operands: Operands) -> Self {
        Self { operands, ..self }
    }

    pub(super) const fn all(self, access: Access) -> Self {
        self.operands(Operands::All(access))
    }

    pub(super) const fn no_files(self) -> Self {
        self.operands(Operands::Text)
    }

    pub(super) const fn files(self, files: fn(&Arguments<'_>) -> Files) -> Self {
        self.operands(Operands::Custom(files))
    }

    /// Options whose value is read.
    pub(super) const fn inputs(self, inputs: &'static str) -> Self {
        Self { inputs, ..self }
    }

    /// Options whose value is written.
    pub(super) const fn outputs(self, outputs: &'static str) -> Self {
        Self {
            outputs,
            takes_any_option: false,
            ..self
        }
    }

    /// Options whose value is the folder to work in.
    pub(super) const fn folder(self, folder: &'static str) -> Self {
        Self { folder, ..self }
    }

    /// The subcommands that change the folder that they work in, unless they only read.
    pub(super) const fn changes_folder(self, changes_folder: &'static str) -> Self {
        Self {
            changes_folder,
            ..self
        }
    }

    /// The uses that `guarded` asks about. `--help` and `--dry-run` exempt them.
    pub(super) const fn asks(self, asks: &'static [(&'static str, Risk)]) -> Self {
        Self { asks, ..self }
    }

    /// A further test, for what no pattern can say.
    pub(super) const fn asks_if(self, asks_if: fn(&Arguments<'_>) -> Option<Risk>) -> Self {
        Self { asks_if, ..self }
    }

    /// The uses that change nothing but the files that the row names.
    pub(super) const fn reads(self, reads: &'static [&'static str]) -> Self {
        Self { reads, ..self }
    }

    /// A further test that such a use must pass.
    pub(super) const fn reads_if(self, reads_if: fn(&Arguments<'_>) -> bool) -> Self {
        Self { reads_if, ..self }
    }

    /// What it prints or saves comes from the network.
    pub(super) const fn network(self) -> Self {
        Self {
            uses_network: true,
            ..self
        }
    }

    /// Its input is statements for a scope.
    pub(super) const fn statements(self) -> Self {
        Self {
            takes_statements: true,
            ..self
        }
    }

    pub(super) const fn runs(self, runs: Runs) -> Self {
        Self { runs, ..self }.no_files()
    }

    /// Options whose value is a shell line.
    pub(super) const fn lines(self, lines: &'static str) -> Self {
        Self { lines, ..self }
    }

    /// It runs a command in this way, and its operands may still be files.
    pub(super) const fn also_runs(self, runs: Runs) -> Self {
        Self { runs, ..self }
    }

    /// What it writes may be, or lead to, files that exist nowhere else.
    pub(super) const fn moves_files(self) -> Self {
        Self {
            moves_files: true,
            ..self
        }
    }

    /// The paths whose changes it throws away, if that is all that it does.
    pub(super) const fn discards(self, discards: fn(&Arguments<'_>) -> Discarded) -> Self {
        Self { discards, ..self }
    }

    pub(super) const fn creates(self, creates: fn(&Arguments<'_>) -> Vec<(Arg, Created)>) -> Self {
        Self { creates, ..self }
    }

    /// The one file or folder that holds all that it may destroy.
    pub(super) const fn scope(self, scope: fn(&Arguments<'_>) -> Option<Arg>) -> Self {
        Self { scope, ..self }
    }

    pub(super) fn grammar(&self) -> Grammar {
        let passes_the_rest = !matches!(
            self.runs,
            Runs::Nothing
                | Runs::Tool(_)
                | Runs::Find
                | Runs::Fd
                | Runs::Interpreter(_)
                | Runs::Guess
                | Runs::PackageTool(_)
                | Runs::Container
                | Runs::EachLine
        );
        Grammar {
            valued: [self.valued, self.inputs, self.outputs, self.folder],
            has_long_options: self.has_long_options,
            stops_at_operand: passes_the_rest || !self.subcommands.is_empty(),
        }
    }
}

/// Each of these paths, used in the same way.
pub(super) fn used<'a>(paths: impl IntoIterator<Item = &'a Arg>, access: Access) -> Files {
    paths
        .into_iter()
        .map(|path| (path.clone(), access))
        .collect()
}
