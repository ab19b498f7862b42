//! Programs that print, search and transform text.

use crate::arg::Arg;
use crate::file_use::Access::{self, Read, ReadTree, Write};
use crate::programs::arguments::Arguments;
use crate::programs::program::{Files, Operands, Program, program, reader, used};
use crate::programs::scripts::{awk_only_prints, sed_only_prints};

pub(super) const PROGRAMS: &[Program] = &[
    reader("echo seq expr basename dirname tr yes bc numfmt factor").no_files(),
    reader("printf").no_files().reads_if(|arguments| !arguments.all.first().is_some_and(|first| first.text.starts_with("-v"))),
    reader("cat tac nl rev more od hexdump strings fold fmt expand unexpand column paste join comm cmp pr tsort \
        zcat bzcat xzcat zstdcat nm readelf objdump size c++filt tokei otool javap shellcheck"),
    reader("cloc").outputs("--out --report-file --sql --ignored --counted --found --categorized"),
    reader("head tail").valued("-n -c"),
    reader("cut").valued("-d -f -c -b"),
    reader("diff colordiff").valued("-x --exclude -I").all(ReadTree),
    reader("base64 base32 iconv shuf").outputs("-o --output"),
    program("less").all(Read).reads(&["!-o|-O|--log-file|--LOG-FILE !+*"]),
    program("bat batcat").all(Read).reads(&["!--pager !cache"]),
    program("sort").valued("-k -t -S").outputs("-o --output").all(Read).reads(&["!--compress-program"]),
    program("uniq").reads(&[""]).valued("-f -s -w").files(input_and_output),
    program("xxd").reads(&[""]).valued("-l -s -c -g -o -n -len -cols -seek").files(input_and_output),
    reader("tee").all(Write),
    program("xmllint").valued("--xpath").outputs("-o --output -output").all(Read).reads(&["!--shell"]),
    reader("grep egrep fgrep zgrep ggrep")
        .valued("-e --regexp -A -B -C -m -d --include --exclude --exclude-dir")
        .inputs("-f --file")
        .files(searched),
    program("rg ag ack")
        .valued("-e --regexp -A -B -C -m -g --glob --iglob -t --type -T --type-not -r --replace -M -j --max-depth")
        .inputs("-f --file")
        .files(searched)
        .reads(&["!--pre|--hostname-bin|--pager"]),
    program("sed gsed")
        .valued("-e --expression -l")
        .inputs("-f --file")
        .files(|arguments| edited(arguments, "-e --expression -f --file", arguments.may_have("-i -I --in-place")))
        .reads(&["!-i|-I|--in-place|-f|--file"])
        .reads_if(|arguments| scripts(arguments, "-e --expression").all(|script| script.is_known() && sed_only_prints(&script.text))),
    program("awk gawk mawk nawk")
        .valued("-F -v -i --include -e --source")
        .inputs("-f --file")
        .files(|arguments| edited(arguments, "-e --source -f --file", arguments.has("-i --include")))
        .reads(&["!-f|--file|-i|--include|-l|--load|-E|--exec|-o|--pretty-print|-p|--profile|-d|--dump-variables|-W"])
        .reads_if(|arguments| scripts(arguments, "-e --source").all(|script| script.is_known() && awk_only_prints(&script.text))),
    reader("jq").inputs("-f --from-file").valued("--arg --argjson --indent").operands(Operands::AfterFirst(Read, "-f --from-file")),
    program("yq")
        .valued("-o -p -I")
        .files(|arguments| {
            let files = arguments.operands().filter(|arg| arguments.positions.len() == 1 || !is_expression(arg));
            used(files, if arguments.may_have("-i --inplace --in-place") { Write } else { Read })
        })
        .reads(&["!-i|--inplace|--in-place|-s|--split-exp|--split-exp-file"]),
    program("sd").operands(Operands::Custom(|arguments| used(arguments.operands().skip(2), Write))),
    program("vi vim nvim nano emacs ed ex").valued("-c").files(|arguments| [Read, Write].into_iter().flat_map(|access| used(arguments.operands(), access)).collect()),
];

/// `.env` is a path of YAML here, and `.github/ci.yml` a file.
fn is_expression(arg: &Arg) -> bool {
    arg.text.starts_with('.')
        && !arg.text.contains('/')
        && !arg.text.ends_with("ml")
        && !arg.text.ends_with(".json")
}

fn input_and_output(arguments: &Arguments<'_>) -> Files {
    let accesses = [Read].into_iter().chain(std::iter::repeat(Write));
    arguments.operands().cloned().zip(accesses).collect()
}

fn searched(arguments: &Arguments<'_>) -> Files {
    let has_pattern_operand = !arguments.has("-e --regexp -f --file --files");
    let access = if arguments.has("--files") {
        Access::Look
    } else {
        ReadTree
    };
    let mut files = used(
        arguments.operands().skip(usize::from(has_pattern_operand)),
        access,
    );
    let globs = arguments
        .values("--include -g --glob --iglob")
        .filter(|glob| !glob.text.starts_with('!'));
    files.extend(globs.map(|glob| (Arg::pattern(&glob.text), access)));
    files
}

/// The values of these options, or else the first operand.
fn scripts<'a>(arguments: &'a Arguments<'_>, options: &'a str) -> impl Iterator<Item = &'a Arg> {
    let operand = arguments.operand(0).filter(|_| !arguments.has(options));
    arguments.values(options).chain(operand)
}

fn edited(arguments: &Arguments<'_>, script_options: &str, is_in_place: bool) -> Files {
    // BSD's `sed -i ''` has an empty operand.
    let operands = arguments
        .operands()
        .filter(|operand| !operand.text.is_empty());
    let files = operands.skip(usize::from(!arguments.has(script_options)));
    used(files, if is_in_place { Write } else { Read })
}
