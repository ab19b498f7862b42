//! Programs that fetch, send and log in elsewhere.

use crate::arg::{Arg, UNKNOWN};
use crate::file_use::Access::{DeleteTree, Read, ReadTree, Write};
use crate::programs::arguments::Arguments;
use crate::programs::program::{Files, Program, Runs, program, used};
use crate::risk::Risk::{self, Live, Publish};
use crate::wildcard::matches_any;

const CURL_BODIES: &str = "-d --data --data-binary --data-urlencode --json -F --form -H --header";

/// Addresses that start a deployment when they are called.
const DEPLOY_HOOKS: &str = "*://api.render.com/deploy/* *://api.netlify.com/build_hooks/* *://api.vercel.com/*/deploy/* */deploy_hooks/*";

pub(super) const PROGRAMS: &[Program] = &[
    program("curl")
        .network()
        .valued("-d --data --data-binary --data-urlencode --data-raw --json -F --form -H --header -X --request -u --user -A -e -w -m -x -b")
        .inputs("-T --upload-file -K --config")
        .outputs("-o --output --output-dir -D --dump-header -c --cookie-jar")
        .files(curl_files)
        .asks_if(curl_risk),
    program("wget")
        .network()
        .valued("--header --post-data -U -t -T")
        .inputs("--post-file --body-file -i")
        .outputs("-O --output-document -P --directory-prefix -o")
        .files(|arguments| if arguments.has("-O --output-document --spider") { Files::new() } else { saved_names(arguments) }),
    program("http https xh aria2c nc ncat netcat socat telnet ftp sftp ping dig nslookup host whois traceroute").network(),
    program("ssh")
        .network()
        .valued("-i -p -l -o -F -J -L -R -D -E -b -c -m -S -W")
        .runs(Runs::Remote),
    program("lftp").network().valued("-c -e -u").asks(&[("-c|-e=*mirror*-R*|*mirror*--reverse*|*put*", Live)]),
    program("ssh-copy-id").asks(&[("*", Live)]),
    program("ssh-add").no_files(),
    program("ssh-keygen")
        .valued("-f -t -b -C -N -F -R")
        .files(|arguments| if arguments.has("-l -y -F") { Files::new() } else { used(arguments.values("-f"), Write) }),
    program("scp").network().valued("-i -P -o -F -J -l").files(copied).asks_if(upload_risk),
    program("rsync")
        .valued("-e --rsh --exclude --include --filter -f --exclude-from --files-from --chmod")
        .moves_files()
        .files(copied)
        .asks_if(upload_risk),
];

/// The files that a download gets the names of from its addresses.
fn saved_names(arguments: &Arguments<'_>) -> Files {
    let name = |address: &Arg| {
        address.with_text(
            address
                .file_name()
                .split('?')
                .next()
                .unwrap_or_default()
                .replace(UNKNOWN, "_"),
        )
    };
    arguments
        .operands()
        .map(|address| (name(address), Write))
        .collect()
}

fn curl_files(arguments: &Arguments<'_>) -> Files {
    let sent = arguments.values(CURL_BODIES).filter_map(|body| {
        let (before, path) = body.text.split_once('@')?;
        (before.is_empty() || before.ends_with('='))
            .then(|| body.with_text(path.split(';').next().unwrap_or_default()))
    });
    let local = arguments
        .operands()
        .filter_map(|address| Some(address.with_text(address.text.strip_prefix("file://")?)));
    let mut files: Files = sent.chain(local).map(|path| (path, Read)).collect();
    if arguments.has("-O --remote-name") {
        files.extend(saved_names(arguments));
    }
    files
}

fn curl_risk(arguments: &Arguments<'_>) -> Option<Risk> {
    let is_local = |address: &Arg| {
        let host = address
            .text
            .split_once("://")
            .map_or(address.text.as_str(), |(_, rest)| rest);
        matches_any("localhost* 127.* 0.0.0.0* [::1]*", host)
    };
    if arguments.operands().any(is_local) {
        None
    } else if arguments.has("-T --upload-file") {
        Some(Publish)
    } else if arguments
        .operands()
        .any(|address| matches_any(DEPLOY_HOOKS, &address.text))
    {
        Some(Live)
    } else {
        arguments
            .values("-X --request")
            .any(|method| matches_any("DELETE PUT PATCH", &method.text))
            .then_some(Live)
    }
}

/// `host:path`, but not `C:\path`.
pub(super) fn is_remote(path: &Arg) -> bool {
    path.text
        .split_once(':')
        .is_some_and(|(host, _)| (host.len() > 1 || host.contains(UNKNOWN)) && !host.contains('/'))
}

fn upload_risk(arguments: &Arguments<'_>) -> Option<Risk> {
    (is_remote(arguments.operands().next_back()?) && !arguments.has("-n")).then_some(Live)
}

fn copied(arguments: &Arguments<'_>) -> Files {
    let mut sources = arguments.operands();
    let target = sources
        .next_back()
        .filter(|target| !is_remote(target) && !arguments.has("-n --dry-run"));
    let mirrors = arguments
        .flags
        .iter()
        .any(|flag| flag.name.starts_with("--del"));
    let mut files = used(sources.filter(|source| !is_remote(source)), ReadTree);
    files.extend(used(target, if mirrors { DeleteTree } else { Write }));
    files
}
