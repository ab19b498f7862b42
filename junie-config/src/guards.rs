//! The one table of the keys that switch a guard on.

/// A top-level key that guards a turn.
pub(crate) struct Guard {
    pub(crate) key: &'static str,
    /// Its settings that layers can disagree on. The name is empty for the key's own value.
    pub(crate) settings: &'static [(&'static str, Order)],
    /// Whether the key is surely ours when it stands at the top of a One Works config.
    pub(crate) is_ours_anywhere: bool,
}

/// How two values of a guard compare.
pub(crate) enum Order {
    /// From the weakest to the strictest.
    Words(&'static [&'static str]),
    SmallerIsStricter,
    /// Neither is stricter, so the later one replaces the earlier.
    Unordered,
}

#[rustfmt::skip]
pub(crate) const GUARDS: &[Guard] = &[
    Guard { key: "policy", is_ours_anywhere: true, settings: &[
        ("preset", Order::Words(&["none", "guarded", "read-only"])),
        ("default", Order::Words(&["allow", "ask", "deny", "block"])),
        ("onAsk", Order::Words(&["pass", "ask", "deny"])),
    ] },
    Guard { key: "sandbox", is_ours_anywhere: true, settings: &[
        ("mode", Order::Words(&["off", "auto", "workspace", "read-only"])),
        ("network", Order::Words(&["open", "restricted"])),
    ] },
    Guard { key: "limits", is_ours_anywhere: false, settings: &[
        ("maxToolCalls", Order::SmallerIsStricter),
        ("maxSessionCostUsd", Order::SmallerIsStricter),
    ] },
    Guard { key: "verify", is_ours_anywhere: true, settings: &[("", Order::Unordered)] },
    Guard { key: "outputSchema", is_ours_anywhere: true, settings: &[("", Order::Unordered)] },
    Guard { key: "failOn", is_ours_anywhere: true, settings: &[] },
];

pub(crate) fn is_guard(key: &str) -> bool {
    GUARDS.iter().any(|guard| guard.key == key)
}

/// How the values at `path`, such as `sandbox.mode`, compare, if it is a guard's setting.
pub(crate) fn order_at(path: &str) -> Option<&'static Order> {
    let (key, name) = path.split_once('.').unwrap_or((path, ""));
    let guard = GUARDS.iter().find(|guard| guard.key == key)?;
    let (_, order) = guard.settings.iter().find(|(own, _)| *own == name)?;
    Some(order)
}
