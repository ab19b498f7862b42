//! What each tool needs. A module reads the user's side and fills the plan; none writes.

mod build_caches;
mod cargo;
mod cargo_downloads;
mod git;
mod git_origins;
mod go;
mod gradle;
mod in_sandbox;
mod jvm;
mod managers;
mod maven;
mod netrc;
mod npm;
mod npmrc;
mod pnpm;
mod python;
mod toml_settings;
mod yarn;

pub(crate) use build_caches::plan as build_caches;
pub(crate) use in_sandbox::plan as adapt_to_sandbox;

use super::plan::Plan;
use super::table::Share;

/// Where a company's own certificate authority is named.
const CERTIFICATES: [&str; 3] = ["SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE"];

pub(super) fn plan(plan: &mut Plan<'_>) {
    plan.pass(CERTIFICATES);
    match plan.share {
        Share::Git => return git::plan(plan),
        Share::Npm => npm::plan(plan),
        Share::Cargo => cargo::plan(plan),
        Share::Maven => maven::plan(plan),
        Share::Gradle => gradle::plan(plan),
        Share::Go => go::plan(plan),
        Share::Python => python::plan(plan),
    }
    managers::plan(plan);
}
