//! Which registries and mirrors the user's settings name.

use junie_share::Share;

use crate::machine::Machine;

/// The first label of each host under `.test`. The system's own settings may name others.
fn hosts(machine: &mut Machine, share: Share) -> Vec<String> {
    let urls = machine
        .stage(&[share])
        .registries(&machine.child, &machine.vars);
    let label = |url: &String| {
        Some(
            url.split_once(".test")?
                .0
                .rsplit(['/', '@'])
                .next()?
                .to_owned(),
        )
    };
    let mut hosts: Vec<_> = urls.iter().filter_map(label).collect();
    hosts.sort();
    hosts.dedup();
    hosts
}

/// In each file, the hosts `a` and `b` are registries and `x` is something else.
#[cfg(unix)]
#[test]
fn each_tools_settings_name_its_registries_and_nothing_else() {
    #[rustfmt::skip]
    let files = [
        (Share::Npm, ".npmrc",
            "registry=https://me:FAKE-pw-7Gx2@a.test/\n@corp:registry = \"https://b.test\"\n; registry=https://x.test\ninit-author-url=https://x.test\nproxy=http://x.test"),
        (Share::Npm, ".yarnrc", "registry \"https://a.test\"\n\"@corp:registry\" \"https://b.test\"\nproxy \"http://x.test\""),
        (Share::Npm, ".yarnrc.yml",
            "npmRegistryServer: https://a.test\nnpmScopes: {corp: {npmRegistryServer: 'https://b.test'}}\nhttpProxy: http://x.test"),
        (Share::Python, ".config/pip/pip.conf",
            "[global]\nindex-url = https://a.test/simple\nextra-index-url =\n    https://b.test/simple\nproxy = http://x.test"),
        (Share::Python, ".config/uv/uv.toml", "index-url = 'https://a.test'\n# https://x.test\n[[index]]\nurl = 'https://b.test'"),
        (Share::Cargo, ".cargo/config.toml",
            "[source.m]\nregistry = 'sparse+https://a.test/'\n[registries.c]\nindex = 'https://b.test/i'\n[http]\nproxy = 'http://x.test'"),
        (Share::Go, ".config/go/env", "GOPROXY=https://a.test,https://b.test|direct\nGOFLAGS=-x=https://x.test"),
        (Share::Maven, ".m2/settings.xml",
            "<settings xmlns='http://x.test'><mirrors><mirror><url> https://a.test/m </url></mirror></mirrors><!-- <url>https://x.test</url> -->\
             <profiles><profile><repositories><repository><url>https://b.test</url></repository></repositories></profile></profiles></settings>"),
        (Share::Gradle, ".gradle/init.gradle",
            "// url 'https://x.test'\nrepositories {\n  maven { url 'https://a.test/m' }\n  maven(\"https://b.test\")\n}"),
    ];
    for (share, file, text) in files {
        for text in [
            text.to_owned(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ] {
            let mut machine = Machine::new();
            machine.write(file, text);
            assert_eq!(hosts(&mut machine, share), ["a", "b"], "{file}");
        }
    }
}

#[test]
fn a_variable_counts_if_the_session_gets_it() {
    let mut machine = Machine::new();
    machine.vars.set("PIP_INDEX_URL", "https://a.test");
    machine
        .vars
        .set("PIP_EXTRA_INDEX_URL", "https://me:FAKE-pw-7Gx2@b.test");
    machine.vars.set("GOPROXY", "https://x.test");
    machine.child.pass_secrets = vec!["PIP_EXTRA_INDEX_URL".parse().unwrap()];
    assert_eq!(hosts(&mut machine, Share::Python), ["a", "b"]);
}
