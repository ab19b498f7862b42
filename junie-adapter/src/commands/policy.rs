//! `policy check`: says what the policy would do with a shell line, and runs nothing.

use junie_env::{EnvSource, ProcessEnv};
use junie_hooks::OnAsk;
use junie_policy::{Decision, Places, Ruling, Verdict};
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::{Config, Error};
use serde_json::{Map, Value, json};

use crate::cli::{CheckArgs, PolicyAction};
use crate::status::Status;
use crate::view::text::{first_line, inert_json, visible};
use crate::view::{print, problem_line, say};

pub(crate) fn policy(action: &PolicyAction, secrets: &KnownSecrets) -> Result<Status, Error> {
    let PolicyAction::Check(args) = action;
    let config = load_config(args)?;
    for warning in config.warnings() {
        say(&problem_line(warning, secrets));
    }
    let judge = config
        .policy
        .judge()
        .lists(&config.permissions.lists)
        .guarded_by_default()
        .places(places(args));
    if judge.is_empty() {
        say("note: the preset is `none` and there are no rules, so everything is allowed");
    }
    if !config.policy.command.is_empty() {
        say("note: `policy.command` was not asked, and may be stricter");
    }
    let tool = if args.powershell {
        "powershell"
    } else {
        "Bash"
    };
    let mut verdict = judge.judge(tool, &json!({ "command": args.line }));
    if config.policy.on_ask == Some(OnAsk::Deny) {
        deny_questions(&mut verdict);
    }
    let text = match args.setup().json {
        true => inert_json(&secrets.scrub_strings(&as_json(&verdict))) + "\n",
        false => as_text(&verdict, secrets),
    };
    Ok(Status::Success.after_writing(print(text)))
}

fn load_config(args: &CheckArgs) -> Result<Config, Error> {
    let mut keys = Map::new();
    if let Some(preset) = &args.preset {
        keys.insert("policy".to_owned(), json!({ "preset": preset }));
    }
    Ok(args
        .setup()
        .config_layers()?
        .overrides(keys, &[])?
        .build()?)
}

fn places(args: &CheckArgs) -> Places {
    let vars = ProcessEnv.vars();
    let places = Places::new(args.project()).temporary(std::env::temp_dir());
    let places = junie_env::real_home(&vars)
        .iter()
        .fold(places, Places::home);
    let files = args.setup().config_files().into_iter();
    files
        .flat_map(std::path::absolute)
        .fold(places, Places::guard_file)
}

fn deny_questions(verdict: &mut Verdict) {
    let of_commands = verdict
        .findings
        .iter_mut()
        .flat_map(|finding| &mut finding.ruling);
    for ruling in of_commands.chain(&mut verdict.ruling) {
        if ruling.decision == Decision::Ask {
            ruling.decision = Decision::Deny;
        }
    }
}

/// What nothing objects to is allowed.
fn decision(ruling: Option<&Ruling>) -> Decision {
    ruling.map_or(Decision::Allow, |ruling| ruling.decision)
}

fn as_json(verdict: &Verdict) -> Value {
    let fields = |ruling: Option<&Ruling>| {
        json!({
            "decision": decision(ruling),
            "reason": ruling.map(|ruling| &ruling.reason),
            "source": ruling.map(|ruling| &ruling.source),
        })
    };
    let commands = verdict.findings.iter().map(|finding| {
        let mut command = fields(finding.ruling.as_ref());
        command["command"] = finding.text.as_str().into();
        command
    });
    let mut whole = fields(verdict.ruling.as_ref());
    whole["commands"] = commands.collect();
    whole
}

fn as_text(verdict: &Verdict, secrets: &KnownSecrets) -> String {
    let shown = |text: &str| visible(&first_line(&secrets.scrub(text)));
    let mut text = String::new();
    for finding in &verdict.findings {
        let ruling = finding.ruling.as_ref();
        let row = format!("{:5}  {}", decision(ruling), shown(&finding.text));
        text += &format!("{}\n", row.trim_end());
        if let Some(ruling) = ruling {
            text += &format!("       {}\n", shown(&ruling.reason));
        }
    }
    // A rule may object to the line as a whole.
    let reason_of = |ruling: &Option<Ruling>| ruling.as_ref().map(|it| it.reason.clone());
    let is_shown = verdict
        .findings
        .iter()
        .any(|finding| reason_of(&finding.ruling) == reason_of(&verdict.ruling));
    let reason = verdict.ruling.as_ref().filter(|_| !is_shown);
    let reason = reason.map_or_else(String::new, |ruling| {
        format!(" ({})", shown(&ruling.reason))
    });
    format!(
        "{text}decision: {}{reason}\n",
        decision(verdict.ruling.as_ref())
    )
}
