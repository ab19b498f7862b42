//! The small jobs for which a host's own program is started again.

/// Call this first in `main`. If the program was started as a hook's relay, as the validator of
/// an answer, or as the janitor that masks keys and takes the closing snapshot when the host is
/// killed, it does that job and exits. Otherwise it returns.
///
/// Without it a policy needs [`relay`](crate::SessionBuilder::relay), and a killed host leaves its
/// keys until the session's next turn, unless it names a [`janitor`](crate::SessionBuilder::janitor).
pub fn helpers_if_invoked() {
    junie_hooks::relay_if_invoked();
    junie_checks::validator_if_invoked();
    junie_store::janitor_with_if_invoked(crate::changes::close_killed_turn);
}
