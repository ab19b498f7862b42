use std::path::Path;

use junie_env::{ChildEnv, NetworkConfig, Platform, SessionDir, Vars};
use proptest::prelude::*;
use secrecy::ExposeSecret;
use serde_json::{Value, json};

fn network(config: Value) -> NetworkConfig {
    serde_json::from_value(config).unwrap()
}

fn ambient(entries: &[(&str, &str)]) -> Vars {
    Vars::new(Platform::Linux, entries.iter().copied())
}

fn jvm_options(network: &NetworkConfig, ambient: &Vars) -> String {
    let child = ChildEnv {
        network: network.clone(),
        ..ChildEnv::default()
    };
    let session = SessionDir::new("/state", "s".parse().unwrap());
    let vars = child.build(ambient, &session, Path::new("/app"));
    vars.get("JAVA_TOOL_OPTIONS").unwrap().to_owned()
}

fn proxy_for(network: &NetworkConfig, url: &str, ambient: &Vars) -> Option<String> {
    let proxy = network.proxy_for(url, ambient).unwrap();
    proxy.map(|proxy| proxy.expose_secret().to_owned())
}

#[test]
fn a_download_skips_the_proxy_for_each_kind_of_entry() {
    for (entry, covered, other) in [
        ("Corp.Example", "a.corp.example", "notcorp.example"),
        (".corp.example", "corp.example.", "example"),
        ("*.corp.example", "corp.example", "corp.example.org"),
        ("corp.example:8443", "corp.example:8443", "corp.example"),
        ("corp.example:443", "corp.example", "corp.example:8443"),
        ("10.0.0.0/9", "10.127.0.1", "10.128.0.1"),
        ("10.*", "10.1.2.3", "110.1.2.3"),
        ("fd00::/8", "[fd12::1]", "[fe80::1]"),
        ("fd00::1", "[fd00:0::1]", "[fd00::2]"),
        ("[fd00::1]:8443", "[fd00::1]:8443", "[fd00::1]"),
        ("bücher.example", "xn--bcher-kva.example", "bucher.example"),
    ] {
        let configured = network(json!({"proxy": "http://proxy:3128", "noProxy": [entry]}));
        let inherited = ambient(&[("https_proxy", "proxy:3128"), ("no_proxy", entry)]);
        for (network, vars) in [(configured, ambient(&[])), (network(json!({})), inherited)] {
            let proxy = |host| proxy_for(&network, &format!("https://{host}/a.zip"), &vars);
            assert_eq!(proxy(covered), None, "{entry}");
            assert_eq!(proxy(other).unwrap(), "http://proxy:3128", "{entry}");
        }
    }
}

#[test]
fn behind_socks_the_jvm_gets_both_lists_and_a_warning_names_what_it_cannot_take() {
    let entries = "corp.example,10.0.0.0/8,db.example:5432,127.0.0.0/8,fd00::1,http://me:FAKE@h";
    let network = network(json!({"proxy": "socks5://proxy", "noProxy": [entries]}));
    let direct = "localhost|127.*|[::1]|corp.example|*.corp.example|[fd00::1]";
    let options = jvm_options(&network, &ambient(&[]));
    let expected = format!(
        "-DsocksProxyHost=proxy -DsocksProxyPort=1080 -DsocksNonProxyHosts={direct} -Dhttp.nonProxyHosts={direct}"
    );
    assert!(options.contains(&expected), "{options}");
    let warning = network.warning(&ambient(&[])).unwrap();
    assert_eq!(warning.code, "junie_proxy_incomplete");
    let lost = "exempt `10.0.0.0/8`, `db.example:5432`, entry 6 (not a host) from";
    assert!(warning.message.contains(lost), "{}", warning.message);
}

#[test]
fn commands_get_the_usual_proxy_unless_it_is_turned_off() {
    let vars = ambient(&[
        ("HTTPS_PROXY", "http://me:12/FAKE@secure:3128/"),
        ("http_proxy", "plain:80"),
        ("NO_PROXY", "*.corp.example"),
    ]);
    let off = network(json!({"proxy": "none"}));
    assert!(off.variables(&vars).is_empty() && !jvm_options(&off, &vars).contains("proxy"));
    assert_eq!(proxy_for(&off, "https://example.com/", &vars), None);

    let only_plain = jvm_options(&network(json!({})), &ambient(&[("http_proxy", "plain:80")]));
    assert!(only_plain.contains("-Dhttp.proxyHost=plain") && !only_plain.contains("https.proxy"));

    let variables = network(json!({"noProxy": ["10.0.0.0/8"]})).variables(&vars);
    let lines: Vec<_> = variables
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    assert_eq!(
        lines,
        [
            "HTTPS_PROXY=http://secure:3128",
            "https_proxy=http://secure:3128",
            "HTTP_PROXY=http://plain:80",
            "http_proxy=http://plain:80",
            "NO_PROXY=localhost,127.0.0.1,::1,10.0.0.0/8,corp.example",
            "no_proxy=localhost,127.0.0.1,::1,10.0.0.0/8,corp.example",
        ]
    );
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn the_jvm_commands_and_downloads_agree_on_the_proxy(
        name in "HTTPS_PROXY|http_proxy|ALL_PROXY",
        text in "(http://|HTTPS://|ftp://)?(me:FAKE[/#@%]?@)?(Proxy|\\[::1\\]|1\\.2\\.3\\.4|a b|)(:80|:3128|:x)?/?",
    ) {
        let (network, vars) = (network(json!({"proxy": "inherit"})), ambient(&[(&name, &text)]));
        let (options, variables) = (jvm_options(&network, &vars), network.variables(&vars));
        let told = format!("{options} {variables:?} {:?}", network.warning(&vars));
        prop_assert!(!told.contains("FAKE"));
        match network.proxy_for("https://example.com/", &vars) {
            Ok(Some(proxy)) => {
                let place = proxy.expose_secret().rsplit(['@', '/']).next().unwrap();
                let (host, port) = place.rsplit_once(':').unwrap();
                let expected = format!("-Dhttps.proxyHost={host} -Dhttps.proxyPort={port} ");
                prop_assert!(options.contains(&expected) && variables[0].1.ends_with(place));
            }
            _ => prop_assert!(!options.contains("proxyHost") && variables.is_empty()),
        }
    }
}

#[test]
fn junie_needs_its_own_hosts_and_only_the_chosen_providers() {
    let vars = ambient(&[("JUNIE_LITELLM_URL", "http://gateway.test")]);
    let urls = |provider: Option<&str>| {
        let provider = provider.map(|name| name.parse().unwrap());
        let child = ChildEnv {
            provider,
            ..ChildEnv::default()
        };
        child.junies_urls(&vars)
    };
    let own = urls(None);
    assert!(own.contains(&"https://junie.jetbrains.com".to_owned()));
    assert_eq!(
        urls(Some("anthropic"))[own.len()..],
        ["https://api.anthropic.com"]
    );
    assert_eq!(urls(Some("litellm"))[own.len()..], ["http://gateway.test"]);
}
