//! Command lines and refusals. Every secret here is made up.
#![allow(clippy::unwrap_used)]

use std::collections::HashSet;

use junie_args::{Error, ExtraOptions, Invocation, Model, Prompt, ReservedFlags};
use junie_protocol::{AgentMode, Effort, Mode, Provider};
use proptest::prelude::*;
use proptest::sample::select;

fn judge(options: &[&str]) -> Result<ExtraOptions, Error> {
    ExtraOptions::new(options.to_vec(), &ReservedFlags::junie(), |text| {
        text.contains("FAKE")
    })
}

fn full(mode: Mode, prompt: &str) -> Invocation {
    let mut run = Invocation {
        mode,
        prompt: Some(Prompt::new(prompt).unwrap()),
        resume: Some("s-1".parse().unwrap()),
        model: Model::new(" sonnet ").unwrap(),
        ..Invocation::default()
    };
    (run.provider, run.effort) = (Some(Provider::OpenAi), Some(Effort::High));
    (run.agent_mode, run.review) = (Some(AgentMode::Classic), true);
    let paths = &mut run.paths;
    (paths.project, paths.cache, paths.config) = ("/my app".into(), "/c".into(), "/c.json".into());
    (paths.guidelines, paths.mcp, paths.skills) = ("/g.md".into(), "/m".into(), "/s".into());
    (paths.agents, paths.extensions) = ("/a".into(), "/e".into());
    run
}

fn args(run: &Invocation) -> Vec<String> {
    let args = run.command_line().unwrap().args.into_iter();
    args.map(|arg| arg.into_string().unwrap()).collect()
}

/// Every flag that a command line can have, and the ones that it must never have.
fn owned_flags() -> Vec<String> {
    let emitted = [Mode::Stream, Mode::Direct]
        .map(|mode| args(&full(mode, "x")))
        .concat();
    let emitted = emitted
        .iter()
        .map(|arg| arg[2..].split('=').next().unwrap());
    let others = "brave plan prompt command-location model-location json-output-file auth litellm-url \
        grok-api-key future-api-key acp gateway __run-gateway system-prompt agent fork-session goal \
        merge help version use-version channel eap force reasoning-effort";
    emitted
        .chain(others.split_whitespace())
        .map(str::to_owned)
        .collect()
}

#[test]
fn command_lines() {
    let mut stream = full(Mode::Stream, "x");
    stream.extra = judge(&["--verbose", "--timeout=5", "-v", "--x=--model"]).unwrap();
    let mut bare = Invocation::default();
    (bare.mode, bare.check_for_updates, bare.share_statistics) = (Mode::Direct, true, true);
    let lines = [stream, full(Mode::Direct, "-x @y"), bare].map(|run| args(&run).join("\n"));
    insta::assert_snapshot!(lines.join("\n\n"));
}

#[test]
fn refusals() {
    let options = [
        "--model=FAKE",
        "--prov",
        "--no-review",
        "--openai-api-key=x",
        "-aFAKE",
        "-vp",
        "-C",
        "-model",
        "--",
        "-",
        "@args",
        "update",
        " --verbose",
        "—model",
        "--x=a\0b",
        "--header=FAKE",
        "--FAKE",
        "--FAKE-api-key",
    ];
    let refusal = |option| format!("{option:?}: {}", judge(&["--verbose", option]).unwrap_err());
    insta::assert_snapshot!(options.map(refusal).join("\n"));
    assert_eq!(judge(&["x"]).unwrap_err().code(), "junie_option_refused");
}

#[test]
fn prompts_have_limits() {
    let code = |text: String| Prompt::new(text).err().map(|error| error.code());
    assert_eq!(code(" \n".into()), Some("junie_prompt_empty"));
    assert_eq!(code("x".repeat(8 << 20)), None);
    assert_eq!(
        code("x".repeat((8 << 20) + 1)),
        Some("junie_prompt_too_large")
    );
    assert_eq!(
        Invocation::default().command_line(),
        Err(Error::PromptEmpty)
    );

    let direct = |text: &str| {
        full(Mode::Direct, text)
            .command_line()
            .map(|line| line.stdin)
    };
    assert_eq!(direct(&"x".repeat(32 << 10)), Ok(None));
    assert_eq!(
        direct(&"x".repeat((32 << 10) + 1)),
        Err(Error::PromptUnfitForDirectMode)
    );
    assert_eq!(direct("a\0b"), Err(Error::PromptUnfitForDirectMode));
}

#[test]
fn models_have_limits() {
    assert_eq!(
        (Model::new("default"), Model::new(" ")),
        (Ok(None), Ok(None))
    );
    assert!(Model::new(&"x".repeat(256)).is_ok());
    for name in ["a\nb", &"x".repeat(257)] {
        assert_eq!(Model::new(name).unwrap_err().code(), "junie_model_invalid");
    }
}

#[test]
fn debug_output_holds_no_prompt() {
    let run = full(Mode::Direct, "FAKE");
    let debug = format!("{:?} {:?}", run.prompt, run.command_line().unwrap());
    assert_eq!(debug, "Some(Prompt(4 bytes)) CommandLine(25 arguments)");
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn no_spelling_of_an_owned_flag_passes(
        flag in select(owned_flags()),
        lead in select(vec!["--", "-", "---", "--no-", " --", ""]),
        capitals: u32,
        underscores: bool,
        value in prop::option::of("[ -~]{0,8}"),
    ) {
        let case = |(at, c): (usize, char)| if capitals >> at & 1 == 1 { c.to_ascii_uppercase() } else { c };
        let name: String = flag.chars().enumerate().map(case).collect();
        let name = if underscores { name.replace('-', "_") } else { name };
        let option = format!("{lead}{name}{}", value.map(|value| format!("={value}")).unwrap_or_default());
        prop_assert!(judge(&[&option]).is_err(), "{option}");
    }

    #[test]
    fn each_flag_appears_once_and_the_prompt_stays_text(prompt in "[-@\"\\\\]?\\PC*x", direct: bool) {
        let run = full(if direct { Mode::Direct } else { Mode::Stream }, &prompt);
        let args = args(&run);
        let names: HashSet<_> = args.iter().map(|arg| arg.split('=').next()).collect();
        prop_assert_eq!(names.len(), args.len());

        let received = match run.command_line().unwrap().stdin {
            Some(json) => serde_json::from_slice::<serde_json::Value>(&json).unwrap()["task"].clone(),
            None => args.last().unwrap().strip_prefix("--task=").into(),
        };
        prop_assert_eq!(received, prompt);
    }
}
