use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::path::Path;

use junie_network::{Destination, HostRule, Permit, Rules, Upstream, seatbelt_rules};
use proptest::prelude::*;

fn rules(hosts: &[&str]) -> Rules {
    Rules::new().hosts(hosts.iter().map(|host| host.parse().unwrap()))
}

fn permit(hosts: &[&str], destination: &str) -> Option<Permit> {
    rules(hosts).permit(&Destination::parse(destination, None).unwrap())
}

#[test]
fn a_rule_opens_what_it_names_and_no_more() {
    #[rustfmt::skip]
    let cases: [(&str, &[&str], &[&str]); 7] = [
        ("docs.example.org", &["docs.example.org:80", "DOCS.example.org.:443"],
            &["docs.example.org:22", "a.docs.example.org:443", "example.org:443", "docs.example.org.test:443"]),
        ("*.example.com", &["a.example.com:443", "a.b.example.com:80"],
            &["example.com:443", "badexample.com:443", "a.example.com:8443"]),
        ("example.org:8443", &["example.org:8443"], &["example.org:443"]),
        ("localhost:5432", &["localhost:5432", "127.0.0.1:5432", "[::1]:5432", "0.0.0.0:5432"],
            &["localhost:5433", "127.0.0.2:5432", "a.localhost:5432"]),
        ("192.0.2.1", &["192.0.2.1:443", "0xc0.0.2.1:443", "[::ffff:192.0.2.1]:80"], &["192.0.2.10:443"]),
        ("2001:db8::1", &["[2001:db8:0::1]:443"], &["[2001:db8::1]:1"]),
        (" HTTPS://Example.org/ ", &["example.org:443"], &["www.example.org:443"]),
    ];
    for (rule, open, closed) in cases {
        for destination in open {
            assert!(
                permit(&[rule], destination).is_some(),
                "{rule} {destination}"
            );
        }
        for destination in closed {
            assert_eq!(permit(&[rule], destination), None, "{rule} {destination}");
        }
    }
}

#[test]
fn what_is_no_host_is_refused_without_being_repeated() {
    #[rustfmt::skip]
    let texts = [
        "", "*", "*.", "a.*.org", "*example.org", "*.192.0.2.1", "a b", "a..b", "a,b", "example.org:0",
        "example.org:*", "example.org:65536", "192.0.2.0/24", "https://example.org/docs",
        "me:hunter2@example.org", "ssh://example.org", "a\r\nb",
    ];
    for text in texts {
        let error = text.parse::<HostRule>().unwrap_err();
        assert_eq!(error.code(), "junie_config_invalid", "{text}");
        assert!(!error.to_string().contains("hunter2"));
    }
}

#[test]
fn a_url_opens_its_host_and_port() {
    let rule = |url| HostRule::for_url(url).map(|rule| rule.to_string());
    assert_eq!(rule("https://me:pw@a.test/x?y").as_deref(), Some("a.test"));
    assert_eq!(rule("http://[::1]:81/v1").as_deref(), Some("[::1]:81"));
    assert_eq!([rule("file:///mirror"), rule("direct")], [None, None]);
}

#[test]
fn a_pattern_leads_only_to_the_internet() {
    let by_pattern = permit(&["*.example.com"], "a.example.com:443").unwrap();
    let by_name = permit(&["*.example.com", "a.example.com"], "a.example.com:443").unwrap();
    #[rustfmt::skip]
    let near = [
        "127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "172.31.255.255", "192.168.0.1",
        "169.254.169.254", "100.100.100.200", "192.0.0.192", "224.0.0.1", "255.255.255.255",
        "::", "::1", "fe80::1", "fd00:ec2::254", "fec0::1", "ff02::1", "::10.0.0.1",
    ];
    for address in near.map(|text| text.parse().unwrap()) {
        assert!(!by_pattern.admits(address), "{address}");
        assert!(by_name.admits(address));
    }
    for address in ["198.51.100.7", "172.32.0.1", "100.128.0.1", "2001:db8::1"] {
        assert!(by_pattern.admits(address.parse().unwrap()), "{address}");
    }
}

#[test]
fn an_upstream_proxy_never_shows_its_password() {
    let upstream: Upstream = "http://me:hunter2@proxy.test:3128".parse().unwrap();
    assert!(!format!("{upstream:?}").contains("hunter2"));
    let error = "https://me:hunter2@proxy.test"
        .parse::<Upstream>()
        .unwrap_err();
    assert!(!error.to_string().contains("hunter2"));
}

#[test]
fn the_seatbelt_rules_are_pinned() {
    let rules = rules(&["docs.example.org", "localhost:5432"]).sockets([r#"/run/a "b"\.sock"#]);
    insta::assert_snapshot!(seatbelt_rules(&rules, 50000, &[Path::new("/session/tmp")]));
}

const NAME: &str = "[a-z][a-zA-Z0-9]{0,6}(\\.[a-z][a-zA-Z0-9]{0,6}){0,3}";

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn a_rule_reads_back_as_itself(text in "(\\*\\.)?[a-zA-Z0-9.:\\[\\]_-]{1,12}(:[0-9]{1,5})?") {
        if let Ok(rule) = text.parse::<HostRule>() {
            prop_assert_eq!(rule.to_string().parse::<HostRule>().unwrap(), rule);
        }
    }

    #[test]
    fn the_suggested_rule_opens_the_destination(name in NAME, port in 1..500_u16) {
        let destination = Destination::parse(&name, Some(port)).unwrap();
        prop_assert_eq!(destination.host(), &name);
        prop_assert_eq!(rules(&[&destination.as_rule()]).permit(&destination), Some(Permit::Anywhere));
    }

    #[test]
    fn a_pattern_covers_only_whole_labels_below_it(parent in NAME, below in NAME) {
        let pattern = format!("*.{parent}");
        let covers = |name: String| permit(&[&pattern], &format!("{name}:443")).is_some();
        let (dotted, joined) = (format!("{below}.{parent}"), format!("{below}{parent}"));
        prop_assert!(covers(dotted) && !covers(joined) && !covers(parent));
    }

    #[test]
    fn an_address_is_as_public_inside_ipv6(bits: u32) {
        let (address, inner) = (Ipv4Addr::from(bits), u128::from(bits));
        let forms = [0xffff << 32 | inner, 0x64_ff9b << 96 | inner, 0x2002 << 112 | inner << 80];
        for form in forms.map(|form| IpAddr::from(Ipv6Addr::from(form))) {
            prop_assert_eq!(Permit::PublicOnly.admits(form), Permit::PublicOnly.admits(address.into()));
        }
    }
}
