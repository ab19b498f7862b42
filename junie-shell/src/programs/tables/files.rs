//! Programs that list, copy, delete and pack files.

use crate::arg::{Arg, Origin};
use crate::file_use::Access::{Delete, DeleteTree, Look, Read, ReadTree, Write};
use crate::programs::arguments::Arguments;
use crate::programs::find;
use crate::programs::program::{Created, Files, Operands, Program, Runs, program, reader, used};

pub(super) const PROGRAMS: &[Program] = &[
    reader("ls dir vdir eza exa lsd stat du df wc realpath readlink cksum md5 md5sum shasum sha1sum sha224sum sha256sum \
        sha384sum sha512sum b2sum getfacl lsattr zipinfo")
        .all(Look),
    program("file").all(Look).reads(&["!-C|--compile"]),
    program("tree").valued("-L -I -P").outputs("-o").all(Look).reads(&["!-R"]),
    program("find gfind").long_options().runs(Runs::Find).files(find::files).reads(&[""]),
    program("fd fdfind")
        .valued("-e --extension -t --type -E --exclude -d --max-depth")
        .runs(Runs::Fd)
        .operands(Operands::AfterFirst(Look, ""))
        .reads(&["!-x|--exec|-X|--exec-batch"]),
    program("rm").synonyms("-r|-R|--recursive -f|--force").files(removed),
    program("rmdir unlink").all(Delete),
    program("shred").valued("-n -s").all(DeleteTree),
    program("mkdir").valued("-m --mode").all(Write).creates(|arguments| {
        // Without `-p`, it fails if the folder exists.
        let folders = arguments.operands().filter(|_| !arguments.may_have("-p --parents --help --version"));
        folders.map(|folder| (folder.clone(), Created::Folder)).collect()
    }),
    program("mkfifo").valued("-m --mode").all(Write),
    program("touch").valued("-d --date -t -r --reference").all(Write),
    program("truncate").valued("-s --size -r --reference").all(Write),
    program("mktemp").outputs("-p --tmpdir").no_files(),
    program("chmod chown chgrp chattr setfacl").files(|arguments| {
        // The mode of `chmod -x file` looks like an option.
        let has_mode_operand = !arguments.has("-x -w -r --reference");
        used(arguments.operands().skip(usize::from(has_mode_operand)), Write)
    }),
    program("cp ditto").valued("-t --target-directory").operands(Operands::Transfer(ReadTree)),
    program("install").valued("-t --target-directory -m --mode -o -g").operands(Operands::Transfer(Read)),
    program("mv").valued("-t --target-directory").operands(Operands::Transfer(Delete)).moves_files(),
    program("ln").valued("-t --target-directory").operands(Operands::Transfer(Read)).moves_files(),
    program("dd").files(|arguments| {
        let named = |key, access| arguments.operands().filter_map(move |arg| Some((arg.with_text(arg.text.strip_prefix(key)?), access)));
        named("if=", Read).chain(named("of=", Write)).collect()
    }),
    program("patch").valued("-p").inputs("-i --input").outputs("-o --output -d --directory").operands(Operands::Custom(|arguments| used(arguments.operand(0), Write))),
    program("split csplit").valued("-l -b -n -a").operands(Operands::Transfer(Read)),
    program("tar gtar bsdtar")
        .valued("-f --file -C --directory --exclude -X -T -I --strip-components")
        .files(archived)
        .reads(&["!-I|--use-compress-program|--to-command|--checkpoint-action|--index-file|--volno-file|-F|--info-script|--new-volume-script|--rsh-command|-g|--listed-incremental"])
        .reads_if(|arguments| tar_mode(arguments) == Some('t') && !bundle(arguments).contains(['I', 'F', 'g'])),
    program("zip").valued("-x").files(|arguments| {
        let paths = arguments.all.iter().take_while(|arg| arg.text != "-x").filter(|arg| !arg.text.starts_with('-'));
        paths.cloned().zip([Write].into_iter().chain(std::iter::repeat(ReadTree))).collect()
    }),
    program("unzip").outputs("-d").files(|arguments| {
        let mut files = used(arguments.operands(), Read);
        files.extend((!arguments.has("-l -p -t -v -Z -d")).then(|| (Arg::literal("."), Write)));
        files
    })
    .reads(&["-l|-p|-t|-v|-Z !-T"]),
    program("gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd")
        .outputs("-o")
        .files(|arguments| used(arguments.operands(), if arguments.has("-c --stdout -l --list -t --test") { Read } else { Write }))
        .reads(&["!--rm"]),
    program("jar").reads(&["tf|tvf", "-t|--list"]),
];

fn removed(arguments: &Arguments<'_>) -> Files {
    let is_recursive = arguments.may_have("-r -R --recursive");
    // What `find` or `ls` lists can be a whole tree too.
    let access = |path: &Arg| {
        if is_recursive || path.origin == Origin::Listing {
            DeleteTree
        } else {
            Delete
        }
    };
    arguments
        .operands()
        .map(|path| (path.clone(), access(path)))
        .collect()
}

/// The options of `tar xzf`, which have no dash.
fn bundle<'a>(arguments: &Arguments<'a>) -> &'a str {
    let first = arguments
        .all
        .first()
        .map_or("", |first| first.text.as_str());
    if first.starts_with('-') { "" } else { first }
}

fn tar_mode(arguments: &Arguments<'_>) -> Option<char> {
    let modes = [
        ('x', "-x --extract --get"),
        ('c', "-c --create"),
        ('r', "-r --append --delete -A"),
        ('u', "-u --update"),
        ('t', "-t --list"),
    ];
    let mode = modes
        .into_iter()
        .find(|(letter, options)| bundle(arguments).contains(*letter) || arguments.has(options));
    mode.map(|(letter, _)| letter)
}

fn archived(arguments: &Arguments<'_>) -> Files {
    let bundle = bundle(arguments);
    let mut members = arguments.operands().skip(usize::from(!bundle.is_empty()));
    let archive = if bundle.contains('f') {
        members.next()
    } else {
        arguments.values("-f --file").last()
    };
    let here = Arg::literal(".");
    let folder = arguments.values("-C --directory").last();
    let (mut files, of_archive) = match tar_mode(arguments) {
        Some('t') => (Files::new(), Read),
        Some('x') => (used([folder.unwrap_or(&here)], Write), Read),
        _ => {
            let access = if arguments.has("--remove-files") {
                DeleteTree
            } else {
                ReadTree
            };
            let inside = |member: &Arg| match folder {
                Some(folder) if folder.text.len() < 1024 && !member.text.starts_with('/') => {
                    member.with_text(format!("{}/{}", folder.text, member.text))
                }
                _ => member.clone(),
            };
            (
                members.map(|member| (inside(member), access)).collect(),
                Write,
            )
        }
    };
    files.extend(used(archive, of_archive));
    files
}
