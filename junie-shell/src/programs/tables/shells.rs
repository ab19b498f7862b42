//! Shells and their built-in commands, interpreters, and programs that run other programs.

use crate::file_use::Access::{Look, Mention, Read, Write};
use crate::programs::arguments::Arguments;
use crate::programs::names;
use crate::programs::program::{Files, Program, Runs, program, reader, used, wrapper};
use crate::risk::Risk::{Data, Publish, Root};

pub(super) const PROGRAMS: &[Program] = &[
    // Built in. `line` follows what they do to the folder and the variables.
    reader("cd pushd popd dirs").all(Look),
    reader("true false : exit return break continue shift wait jobs type unset getopts shopt set")
        .no_files(),
    reader("test [").all(Look),
    reader("read mapfile readarray")
        .valued("-d -n -N -p -t -u")
        .no_files()
        .reads_if(|arguments| !arguments.has("-C")),
    reader("export local readonly declare typeset")
        .no_files()
        .reads_if(|arguments| !arguments.has("-n -i")),
    program("source .")
        .runs(Runs::Shell)
        .files(|arguments| used(arguments.operand(0), Read)),
    wrapper("eval trap", Runs::Eval),
    // Wrappers.
    wrapper("sh bash zsh dash ksh ash fish", Runs::Shell)
        .valued("-o -O --rcfile --init-file")
        .all(Mention)
        .reads(&["* -n !+*"])
        .reads_if(|arguments| arguments.flags.len() == 1),
    wrapper("env", Runs::Env)
        .valued("-u --unset -S --split-string")
        .folder("-C --chdir")
        .lines("-S --split-string")
        .reads(&["$ !-S|--split-string"]),
    wrapper("command", Runs::Command(0)).reads(&["-v|-V"]),
    wrapper(
        "builtin nohup setsid unbuffer chronic caffeinate busybox winpty noglob",
        Runs::Command(0),
    ),
    wrapper("exec", Runs::Command(0)).valued("-a").reads(&["$"]),
    wrapper("time", Runs::Command(0))
        .valued("-f --format")
        .outputs("-o --output"),
    wrapper("nice ionice", Runs::Command(0)).valued("-n -c --adjustment --class"),
    wrapper("stdbuf", Runs::Command(0)).valued("-i -o -e"),
    wrapper("timeout gtimeout", Runs::Command(1)).valued("-s --signal -k --kill-after"),
    wrapper("xargs", Runs::Xargs)
        .valued("-I -J -n -P -L -d -E -s --max-args --max-procs --max-lines --delimiter")
        .inputs("-a --arg-file")
        .reads(&["$"]),
    // These do something of their own as well.
    program("sudo doas pkexec run0 gosu runas gsudo")
        .valued("-u -g -h -p -C -D -r -t -U --user --group")
        .runs(Runs::Env)
        .asks(&[("", Root)]),
    program("su sudoedit runuser chroot nsenter")
        .valued("-c --command")
        .lines("-c --command")
        .asks(&[("", Root)]),
    program("watch")
        .valued("-n --interval")
        .runs(Runs::Line("")),
    program("parallel")
        .valued("-j --jobs -n -I")
        .runs(Runs::Line("")),
    program("flock taskset chrt")
        .valued("-w -E")
        .runs(Runs::Command(1)),
    program("strace ltrace valgrind xvfb-run proxychains ssh-agent fakeroot entr")
        .valued("-e -p")
        .outputs("-o")
        .runs(Runs::Command(0)),
    program("concurrently hyperfine tmux").runs(Runs::EachLine),
    program("sshpass").valued("-p -f").runs(Runs::Command(0)),
    program("cross-env").runs(Runs::Env),
    program("script nix-shell")
        .valued("-c --command --run")
        .lines("-c --command --run"),
    program("mise asdf rbenv pyenv direnv")
        .runs(Runs::Guess)
        .asks_if(names::of_script),
    // Interpreters.
    program("python py pypy")
        .valued("-c -m -W -X")
        .runs(Runs::Interpreter("-c"))
        .files(script_arguments)
        .asks(&[
            ("*setup.py .. upload|register", Publish),
            ("*manage.py flush|reset_db", Data),
        ])
        .reads(&["$ -V !-c|-m"]),
    program("node nodejs tsx ts-node")
        .valued("-e --eval -p --print -r --require --env-file")
        .runs(Runs::Interpreter("-e --eval -p --print"))
        .files(script_arguments)
        .reads(&["$ -v"])
        .reads_if(|arguments| arguments.all.len() == 1),
    program("perl ruby")
        .valued("-e -E -M -I -r")
        .runs(Runs::Interpreter("-e -E"))
        .files(|arguments| {
            used(
                arguments.operands(),
                if arguments.has("-i") { Write } else { Read },
            )
        })
        .reads(&["$ -v"])
        .reads_if(|arguments| arguments.all.len() == 1),
    program("php lua rscript")
        .valued("-r -e -d")
        .runs(Runs::Interpreter("-r -e"))
        .files(script_arguments)
        .asks(&[("artisan migrate:fresh|migrate:reset|db:wipe", Data)])
        .reads(&["$ -v"])
        .reads_if(|arguments| arguments.all.len() == 1),
];

/// What follows `-m` is for the module, which has a row of its own.
fn script_arguments(arguments: &Arguments<'_>) -> Files {
    let is_module = arguments.leading_flags().any(|flag| flag.is("-m"));
    let is_setting = |index: usize| index > 0 && arguments.all[index - 1].text.contains("env");
    let positions = arguments
        .positions
        .iter()
        .filter(|index| !is_module && !is_setting(**index));
    used(positions.map(|index| &arguments.all[*index]), Mention)
}
