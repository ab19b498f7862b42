//! macOS: the rules for a Seatbelt profile. They are pinned by a snapshot and have never been run.

use std::collections::BTreeSet;
use std::path::Path;

use crate::{HostRule, Rules};

/// In Seatbelt, the last rule that matches decides. The two services would resolve a name, or
/// fetch a URL, for the program.
const CLOSED: &str = r#"(deny network-outbound network-inbound)
(deny mach-lookup (global-name "com.apple.dnssd.service") (global-name "com.apple.nsurlsessiond"))
(allow network-inbound (local ip "localhost:*"))
"#;

/// The network rules of a Seatbelt profile. **They have never been run**: only the text is tested.
///
/// Seatbelt cannot tell who listens on a port, so of loopback only the proxy and the ports that
/// `rules` name are open. Any Unix socket in `own_folders` is open. Give paths free of links.
pub fn seatbelt_rules(rules: &Rules, proxy_port: u16, own_folders: &[&Path]) -> String {
    let named = rules.hosts.iter().flat_map(HostRule::localhost_ports);
    let ports: BTreeSet<u16> = named.chain([proxy_port]).collect();
    let ports = ports
        .iter()
        .map(|port| format!("(allow network-outbound (remote tcp \"localhost:{port}\"))\n"));
    let sockets = rules.sockets.iter().map(|path| {
        let path = quoted(path);
        format!("(allow network-outbound (remote unix-socket (path-literal {path})))\n")
    });
    let folders = own_folders.iter().map(|path| {
        let path = quoted(path);
        format!("(allow network-outbound network-inbound (subpath {path}))\n")
    });
    let open: String = ports.chain(sockets).chain(folders).collect();
    format!("{CLOSED}{open}")
}

fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
