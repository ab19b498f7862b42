use junie_protocol::{CliVersion, Effort, NativeId, PermissionMode, Provider};
use proptest::prelude::*;

#[test]
fn effort_is_one_of_three_words() {
    let words: Vec<String> = Effort::ALL.iter().map(Effort::to_string).collect();
    assert_eq!(words, ["low", "medium", "high"]);
    assert_eq!("High ".parse(), Ok(Effort::High));
    for word in ["max", "xhigh", "highest", ""] {
        let error = word.parse::<Effort>().unwrap_err();
        assert_eq!(error.code(), "junie_effort_invalid");
        assert_eq!(
            error.to_string(),
            "unsupported effort; use one of: low, medium, high"
        );
    }
}

#[test]
fn flags_and_config_spell_a_word_alike() {
    for provider in Provider::ALL {
        assert_eq!(provider.as_str().parse(), Ok(*provider));
        assert_eq!(serde_json::to_value(provider).unwrap(), provider.as_str());
    }
}

#[test]
fn a_word_is_read_in_any_case_and_written_in_one() {
    assert_eq!("OpenAI".parse(), Ok(Provider::OpenAi));
    let mode: PermissionMode = serde_json::from_str(r#""ACCEPTedits""#).unwrap();
    assert_eq!(serde_json::to_value(mode).unwrap(), "acceptEdits");
    assert!(serde_json::from_str::<Effort>(r#""max""#).is_err());
}

#[test]
fn a_native_id_is_fit_for_an_argument() {
    assert_eq!(" s-1\n".parse::<NativeId>().unwrap().as_str(), "s-1");
    assert!("x".repeat(512).parse::<NativeId>().is_ok());
    for text in ["", " ", "a\0b", "a\nb", &"x".repeat(513)] {
        assert_eq!(
            text.parse::<NativeId>().unwrap_err().code(),
            "junie_session_id_invalid"
        );
    }
}

#[test]
fn only_the_pinned_family_is_verified() {
    let verified =
        |text| CliVersion::find_in(&format!("Junie version: {text}")).map(|v| v.is_verified());
    for text in [
        "26.8.10 (2651.4)",
        "26.8.11 eap (2651.4)",
        "26.8.10 (2651.4) eap\r\n",
    ] {
        assert_eq!(verified(text), Some(true), "{text}");
    }
    for text in [
        "26.8.10 (2651.40)",
        "26.8.24 (2929.5)",
        "26.9.7 (2651.4)",
        "27.8.1 (2651.4)",
    ] {
        assert_eq!(verified(text), Some(false), "{text}");
    }
    for text in [
        "",
        "26.8 (2651.4)",
        "26.8.10\n(2651.4)",
        "26.+8.10 (2651.4)",
        "26.8.10 (2651.4.1)",
    ] {
        assert_eq!(verified(text), None, "{text}");
    }
    assert_eq!(CliVersion::verified_builds(), "26.8.x (2651.4)");
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn a_version_line_is_found_in_any_output(numbers: [u32; 5], before in "\\PC*", after in "\\PC*") {
        let [year, month, day, build, fix] = numbers;
        let version = format!("{year}.{month}.{day} ({build}.{fix})");
        let output = format!("{before}\nJunie version: none\nJunie version: {version}{after}");
        prop_assert_eq!(CliVersion::find_in(&output).unwrap().to_string(), version);
    }
}
