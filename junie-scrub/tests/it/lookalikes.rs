use junie_scrub::Scrub;
use serde_json::json;

use crate::*;

#[test]
fn a_value_that_only_starts_like_a_version_or_a_path_goes() {
    let values = "3.1-k7QzR2mWx8,2019.0412,25.12.1990,3.14,1.2.3-k7QzR2mWx8,1.2.3-hunter,^7Kq,\
        1.2.3 k7Qz,workspace:k7QzR2,/x9.TqL4nB7vC1,/x9.Tq/L4nB+7vC1=,./k7QzR2mWx8,../k7Qz/R2mWx8,\
        ~/Summer2024!,/Summer.2024,/wJalrXUtn.FEMI/K7MDENG/bPxRfiCY";
    for value in values.split(',') {
        for (document, rest) in [
            (json!({"adminPassword": value}), json!({})),
            (json!({"apiSecret": value}), json!({})),
            (json!({"byok": {"openai": value}}), json!({"byok": {}})),
        ] {
            assert_eq!(
                scrub_json(&document.to_string()),
                rest.to_string(),
                "{value}"
            );
        }
    }
    assert_eq!(
        scrub_json(r#"{"token":"3.1-k7QzR2mWx8","auth":"/x9.TqL4nB7vC1"}"#),
        "{}"
    );
}

#[test]
fn a_real_version_or_path_stays() {
    let values = "1.7.0,^1.7,~2.0.0-beta.3,>= 1.2.3 < 2,^3 || ^4,1.x,workspace:*,workspace:^1.0.0,\
        /run/secrets/db.txt,./creds.json,~/.ssh/id_ed25519,../k8s/Secrets,/key.pem,\
        /etc/gcp/shop-4f9a1c2b7d3e.json,/tmp/tmp.X8aB3kQ/AuthKey_9X2K.p8,~/Library/App Support/key";
    for value in values.split(',') {
        let document = json!({"generate-password": value, "cookie": value}).to_string();
        assert_eq!(scrub_json(&document), document);
    }
}

#[test]
fn a_command_without_a_secret_stays() {
    let commands = r#"grep 'secret=[0-9a-z]{40}' log
        grep -E "token=ghp_[A-Za-z0-9]{36}|password=.*" log
        grep -oP 'api_key=\K\S+' log; grep -E 'password=|token=' log; grep 'secret=\(.*\)' log
        grep 'Authorization: Bearer .*' log; rg 'password: [[:alnum:]]+' log
        sed 's/password=.*/password=***/; s/token=[^&]*/token=REDACTED/g' log
        printf 'password=%s\n' "$PASS"
        curl -H "Authorization: $(op read x)" -H "Accept: a/b" host
        curl -H "Authorization: Bearer $(op read op://v/i/f)" -d a=b host
        curl -H "Authorization: Basic $(printf %s "$U:$P" | base64)" host
        curl -H "Authorization: token `gh auth token`" -H "X-Api-Key: `cat key`" host
        curl -H "Cookie: sid=$SID; csrf=$(cat csrf)" -u "me:$PASS_2" https://me:$pass@host/
        TOKEN=`op read x` run; export PASSWORD=`./fetch.sh`; SECRET=`uuidgen`
        TOKEN="`cat file`" run --token `cat file` --password "$(cat "$dir/pw")"
        TOKEN=$(jq -r .token $(ls *.json)) SECRET=$1 PASSWORD="$db_pass" API_KEY=${A}${B}
        TOKEN=${TOKEN:-} SECRET="${SECRET:-$OTHER}" PASSWORD=${PASSWORD:?must be set}
        run --token $env:Token --credentials $HOME/.config/creds -v $SECRET:/run/s3cret
        docker build --secret id=npm,src=.npmrc . && gh auth status --show-token | head"#;
    for command in commands.lines().map(str::trim) {
        assert_eq!(Scrubber::default().scrub(command), command);
    }
}

#[test]
fn a_secret_that_looks_like_shell_or_a_pattern_goes() {
    for (template, secret) in [
        ("password=§", "$uperS3cret"),
        ("password=§", "$2b$10$FAKEq7Lm2Xv"),
        ("password=§", "${PASS:-hunter22}"),
        ("password=§", "$USER-hunter22"),
        ("password=§", "k7[Qz]{R2}.*"),
        ("password='§'", "|k7QzR2"),
        ("password=`§`", "k7QzR2mWx8"),
        ("password: `§`", "correct horse battery"),
        ("const password = `§`", "hunter"),
        ("TOKEN=$(curl -d password=§ host)", "hunter22"),
        ("TOKEN=`login --password § --user me`", "hunter22"),
        ("Cookie: §", "a=$A; sid=k7QzR2"),
        ("\x1b[1mtoken\x1b[m=§", "k7QzR2"),
    ] {
        let input = template.replace('§', secret);
        assert_eq!(
            Scrubber::default().scrub(&input),
            template.replace('§', "[REDACTED]")
        );
    }
}
