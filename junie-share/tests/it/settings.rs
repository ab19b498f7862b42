//! Each tool's settings file: what stays, what goes, and what the user is told.

use junie_share::Share;
use proptest::prelude::*;

use crate::machine::{Machine, messages};

/// Where Go, pip and uv keep their settings.
const NATIVE: &str = if cfg!(windows) {
    "AppData/Roaming"
} else {
    ".config"
};
const PIP: &str = if cfg!(windows) {
    "pip/pip.ini"
} else {
    "pip/pip.conf"
};

/// Stages `text` as each editor would save it, checks that all agree, and returns the copy and
/// the warnings.
fn check(share: Share, file: &str, text: &str) -> (String, String) {
    check_copy(share, file, file, text)
}

/// Like [`check`], for a copy that has a place of its own.
fn check_copy(share: Share, file: &str, copy: &str, text: &str) -> (String, String) {
    let utf16 = format!("\u{feff}{text}");
    let results = [
        text.as_bytes().to_vec(),
        format!("\u{feff}\n{text}\n\n")
            .replace('\n', "\r\n")
            .into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ]
    .map(|bytes| {
        let mut machine = Machine::new();
        machine.child.pass_secrets = vec!["PASSED".parse().unwrap()];
        machine.vars.set("PASSED", "FAKE-passed-7Gx2");
        let original = machine.write(file, bytes);
        let shared = machine.stage(&[share]);
        assert_eq!(shared.hide, [original]);
        let warnings = messages(&shared).replace(machine.home.to_str().unwrap(), "~");
        assert!(warnings.contains("passSecrets"), "{warnings}");
        (machine.staged(copy).trim().to_owned(), warnings)
    });
    assert!(
        results.iter().all(|result| *result == results[0]),
        "{results:#?}"
    );
    results[0].clone()
}

#[test]
fn npmrc() {
    let text = r#"registry = "https://me:a@FAKE1@npm.example/"
; //old.example/:_authToken=FAKE2
@a:registry=https://a.example/ # the team's
//a.example/:_authToken=${PASSED}
//b.example/:_authToken=${NPM_TOKEN}
//c.example/:_password=FAKE3
_auth=FAKE4
message=FAKE-passed-7Gx2
always-auth
cafile=~/ca.pem
prefix=${XDG_DATA_HOME}/npm"#;
    let (staged, warnings) = check(Share::Npm, ".npmrc", text);
    assert_eq!(
        staged.replace('\\', "/"),
        "registry=\"https://npm.example/\"\n@a:registry=https://a.example/\n\
         //a.example/:_authToken=${PASSED}\nalways-auth=true\ncafile=~/ca.pem\nprefix=~/.local/share/npm"
    );
    assert!(warnings.contains("add `passSecrets: [NPM_TOKEN]`"));
    assert!(
        warnings.contains("(_auth, _password, message, registry)"),
        "{warnings}"
    );
}

#[cfg(unix)]
#[test]
fn a_tilde_is_the_home_only_in_a_path() {
    let mut machine = Machine::new();
    machine.write(
        ".npmrc",
        "save-prefix=~\ntag-version-prefix=~;was v\nmessage=\"~/ a;b\"\nx=a\\;b\t# c\ncafile=~/ca.pem;old\nglobal-dir=~/s",
    );
    machine.write(".pip/pip.conf", "[global]\nno-binary = ~\ncert = ~/ca.pem");
    machine.write(
        ".gitconfig",
        "[pretty]\nfile = ~/%h\n[commit]\ntemplate = ~/t",
    );
    machine.stage(&[Share::Npm, Share::Python, Share::Git]);
    let staged = |file: &str| {
        let text = std::fs::read_to_string(machine.session.home().join(file)).unwrap();
        text.replace(machine.home.to_str().unwrap(), "<home>")
    };
    assert_eq!(
        staged(".npmrc"),
        "save-prefix=~\ntag-version-prefix=~\nmessage=\"~/ a;b\"\nx=a\\;b\ncafile=<home>/ca.pem\nglobal-dir=<home>/s\n"
    );
    assert_eq!(
        staged(".pip/pip.conf"),
        "[global]\nno-binary = ~\ncert = <home>/ca.pem\n"
    );
    let git = staged(".gitconfig");
    assert!(git.contains("~/%h") && git.contains("<home>/t"), "{git}");
}

#[test]
fn cargo_config() {
    let text = r#"[alias]
auth = "run -p auth"
[registries.a]
index = "sparse+https://a.example/"
token = "FAKE1" # FAKE2
credential-provider = ["cargo:libsecret"]
[source.vendored]
directory = "vendor"
[target.x]
linker = "clang"
runner = "bin/run --fast"
[env]
DB_PASSWORD = { value = "FAKE3", force = true }"#;
    let (staged, _) = check(Share::Cargo, ".cargo/config.toml", text);
    let expected = r#"alias.auth = "run -p auth"
registries.a = { index = "sparse+https://a.example/", credential-provider = "cargo:token" }
source.vendored.directory = "~/vendor"
target.x = { linker = "clang", runner = "~/bin/run --fast" }
env = {}"#;
    assert_eq!(
        staged.replace('\\', "/").parse::<toml::Table>(),
        expected.parse()
    );
}

#[test]
fn cargo_gets_no_copy_of_settings_that_it_finds_above_the_project() {
    let mut machine = Machine::new();
    machine.project = machine.home.join("app");
    machine.write("app/Cargo.toml", "");
    machine.write(".cargo/config.toml", "alias.b = [\"build\"]");
    let tokens = machine.write(
        ".cargo/credentials.toml",
        "[registries.my-a]\ntoken = \"FAKE\"",
    );
    let shared = machine.stage(&[Share::Cargo]);
    assert!(!machine.session.home().join(".cargo/config.toml").exists());
    assert!(messages(&shared).contains("(CARGO_REGISTRIES_MY_A_TOKEN)"));
    assert_eq!(shared.hide, [tokens]);
}

#[test]
fn maven_settings() {
    let text = r#"<?xml version="1.0" encoding="ISO-8859-1"?>
<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0"><!-- <password>FAKE1</password> -->
<mirror><id>m</id><url>https://me:FAKE2@m.example/?a&amp;b</url></mirror>
<server><id>a</id><username>me</username><password><![CDATA[FAKE<3]]></password></server>
<server><id>b</id><password>${env.PASSED}</password><passphrase>${env.OTHER}</passphrase></server>
<httpHeaders><property><name>X-Own</name><value>FAKE4</value></property></httpHeaders>
<properties><sonar.login>FAKE5</sonar.login><repo>file://${user.home}/r</repo></properties>
</settings>"#;
    let (staged, warnings) = check(Share::Maven, ".m2/settings.xml", text);
    let expected = r#"<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
<mirror><id>m</id><url>https://m.example/?a&amp;b</url></mirror>
<server><id>a</id><username>me</username></server>
<server><id>b</id><password>${env.PASSED}</password><passphrase>${env.OTHER}</passphrase></server>
<httpHeaders><property><name>X-Own</name><value/></property></httpHeaders>
<properties><repo>file://~/r</repo></properties>
</settings>"#;
    assert_eq!(staged, expected);
    assert!(warnings.contains("password of a") && warnings.contains("`passSecrets: [OTHER]`"));
}

#[test]
fn gradle_properties() {
    let text = r"# nexusPassword=FAKE1
org.gradle.jvmargs=-Xmx2g \
    -Dhttp.proxyPassword=FAKE2
repo : https\://me\:FAKE3@g.example/
signing.password FAKE4\
  FAKE5
gpr.key=FAKE6
systemProp.gradle.user.home=/real
org.gradle.java.home=C\:\\jdk";
    let (staged, _) = check(Share::Gradle, ".gradle/gradle.properties", text);
    assert_eq!(
        staged,
        "org.gradle.jvmargs=-Xmx2g\nrepo=https://g.example/\norg.gradle.java.home=C:\\\\jdk"
    );
}

#[test]
fn gradle_init_script() {
    let text = r#"maven { url 'https://g.example/' // password 'FAKE1'
credentials { username = "me"; password = "FAKE2" }
credentials { password System.getenv("PASSED") ?: 'FAKE3' }
credentials { password = "$fromProperties" } }
System.setProperty("https.proxyPassword", "FAKE4")
credentials.username = "me""#;
    let (staged, _) = check(Share::Gradle, ".gradle/init.d/mirror.gradle", text);
    let expected = r#"maven { url 'https://g.example/'  
credentials { username = "me"; password = "" }
credentials { password System.getenv("PASSED") ?: '' }
credentials { password = "$fromProperties" } }
System.setProperty("https.proxyPassword", "")
credentials.username = "me""#;
    assert_eq!(staged, expected);
}

#[test]
fn go_env() {
    let text =
        "GOPROXY=https://FAKE1@go.example|direct\nGOAUTH=git /h\nGOCACHE=/c\nGOFLAGS=-mod=mod";
    let (staged, _) = check_copy(
        Share::Go,
        &format!("{NATIVE}/go/env"),
        ".config/go/env",
        text,
    );
    assert_eq!(
        staged,
        "GOFLAGS=-mod=mod\nGOPROXY=https://go.example|direct"
    );
}

#[test]
fn pip_and_uv() {
    let text = "[global]\n  index_url: https://me:FAKE1@py.example/simple\n  extra-index-url =\n\
        \x20    https://FAKE2@a.example\n  # FAKE3\n     https://b.example\n  timeout = 5";
    let (staged, _) = check(Share::Python, &format!("{NATIVE}/{PIP}"), text);
    assert_eq!(
        staged,
        "[global]\nindex-url = https://py.example/simple\nextra-index-url = \n    \
         https://a.example\n    https://b.example\ntimeout = 5"
    );
    let text = "[[index]]\nurl = \"https://me:FAKE1@py.example/simple\"";
    let (staged, _) = check(Share::Python, &format!("{NATIVE}/uv/uv.toml"), text);
    assert_eq!(staged, "[[index]]\nurl = \"https://py.example/simple\"");
}

#[test]
fn a_registry_keeps_its_host_and_only_its_own_login_warns() {
    let mut machine = Machine::new();
    machine.write(".npmrc", "registry=https://npm.example/?token=FAKE1x9Qz7");
    machine.write(format!("{NATIVE}/go/env"), "GOPRIVATE=git.example/*");
    machine.write(
        ".netrc",
        "machine git.example password FAKE2\nmachine npm.example password FAKE3",
    );
    let warnings = messages(&machine.stage(&[Share::Npm, Share::Go, Share::Python]));
    assert!(
        machine
            .staged(".npmrc")
            .starts_with("registry=https://npm.example/")
    );
    assert!(warnings.contains(".netrc (git.example)"));
    assert_eq!(warnings.lines().count(), 2, "{warnings}");
}

#[test]
fn latin_1_is_read_where_the_format_says_so() {
    let mut machine = Machine::new();
    machine.write(".gradle/gradle.properties", b"name=Zo\xeb");
    machine.write(
        ".m2/settings.xml",
        b"<?xml version='1.0' encoding='ISO-8859-1'?><a>Zo\xeb</a>",
    );
    machine.stage(&[Share::Gradle, Share::Maven]);
    assert_eq!(
        machine.staged(".gradle/gradle.properties"),
        "name=Zo\\u00eb\n"
    );
    assert_eq!(machine.staged(".m2/settings.xml"), "<a>Zoë</a>");
}

#[test]
fn a_mavenrc_keeps_its_jdk() {
    let text = "export JAVA_HOME=$HOME/jdk\nMAVEN_OPTS=\"-Xmx1g -Dhttp.proxyPassword=FAKE1\"\nexport A_TOKEN=FAKE2";
    assert_eq!(
        check(Share::Maven, ".mavenrc", text).0,
        "export JAVA_HOME=~/jdk\n:\n:"
    );
}

#[test]
fn a_file_that_does_not_parse_is_left_out_hidden_and_not_quoted() {
    let mut machine = Machine::new();
    let cargo = machine.write(".cargo/config.toml", "[registry]\ntoken = FAKE");
    let maven = machine.write(".m2/settings.xml", "<settings>\n<password>FAKE</settings>");
    let shared = machine.stage(&[Share::Cargo, Share::Maven]);
    let warnings = messages(&shared);
    assert!(warnings.contains("line 2 is not TOML") && warnings.contains("line 2 is not XML"));
    assert_eq!(shared.hide, [cargo, maven]);
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 24, ..junie_fixtures::seeded() })]

    /// `Machine::stage` checks the law.
    #[test]
    fn no_password_is_staged_whatever_it_is_made_of(tail in "[!#-&(-;=A-\\[^-~é]{0,12}") {
        let password = format!("p{tail}FAKE");
        let mut machine = Machine::new();
        let url = format!("https://me:{password}@host.example/");
        machine.write(".npmrc", format!("//h/:_authToken={password}\nregistry={url}"));
        machine.write(".cargo/config", format!("registry.token='{password}'\nhttp.proxy='{url}'"));
        machine.write(".m2/settings.xml", format!("<s><url><![CDATA[{url}]]></url></s>"));
        machine.write(".gradle/gradle.properties", format!("aPassword={password}\nurl={url}"));
        machine.write(".gradle/init.gradle", format!("password \"{password}\"\nurl '{url}'"));
        machine.write(format!("{NATIVE}/go/env"), format!("GOPROXY={url}"));
        machine.write(format!("{NATIVE}/{PIP}"), format!("[global]\nproxy={url}"));
        let shared = machine.stage(&Share::ALL[1..]);
        prop_assert_eq!(shared.hide.len(), 7);
    }
}
