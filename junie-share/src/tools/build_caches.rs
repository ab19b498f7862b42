//! The caches of every tool, whether or not it has a share.

use crate::plan::Plan;

/// What tools unpack below the user's cache folder, and how many folders down each program lies.
const PROGRAMS: [(&str, usize); 3] = [("Cypress", 1), ("puppeteer", 2), ("node-gyp", 1)];

/// Most tools keep their caches in `~/.cache`, so that folder outlives the session.
pub(crate) fn plan(plan: &mut Plan<'_>) {
    let cache = plan.own_cache_at("xdg", ".cache");
    let users = plan.user.xdg_cache();
    for (place, depth) in PROGRAMS {
        plan.seed_programs(&users, &cache, place, depth);
    }
    playwright(plan);
}

fn playwright(plan: &mut Plan<'_>) {
    const VARIABLE: &str = "PLAYWRIGHT_BROWSERS_PATH";
    let user = plan.user;
    // This value keeps the browsers in `node_modules`.
    if user.var(VARIABLE) == Some("0") {
        return plan.set(VARIABLE, "0");
    }
    let default = || user.native_cache().join("ms-playwright");
    let browsers = user.path(VARIABLE).unwrap_or_else(default);
    if browsers.is_dir() {
        let cache = plan.own_cache("playwright");
        plan.seed_programs(&browsers, &cache, "", 1);
        plan.set(VARIABLE, cache);
    }
}
