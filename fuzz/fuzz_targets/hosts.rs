//! A rule reads back as itself, the suggested rule opens its destination, and a pattern opens
//! only names below it.
#![no_main]

use junie_network::{Destination, HostRule, Permit, Rules};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let (rule, destination) = text.trim_end().split_once(' ').unwrap_or((&text, &text));
    let rule = rule.parse::<HostRule>().ok();
    if let Some(rule) = &rule {
        assert_eq!(rule.to_string().parse().ok().as_ref(), Some(rule));
    }
    let Ok(destination) = Destination::parse(destination, Some(443)) else {
        return;
    };

    // The proxy writes this into a request's head.
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b".-_:[]".contains(&byte);
    assert!(destination.to_string().bytes().all(is_safe));
    let suggested = Rules::new().hosts(destination.as_rule().parse());
    assert_eq!(suggested.permit(&destination), Some(Permit::Anywhere));

    if let Some(rule) = rule.filter(|rule| rule.covers(&destination))
        && let Some(parent) = rule.to_string().strip_prefix('*')
    {
        let parent = parent.split(':').next().unwrap_or_default();
        assert!(destination.host().to_ascii_lowercase().ends_with(parent));
    }
});
