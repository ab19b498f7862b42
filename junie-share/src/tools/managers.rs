//! Version managers for any language. Their shims look for the real tools under the home.

use toml::Table;

use crate::plan::Plan;

pub(super) fn plan(plan: &mut Plan<'_>) {
    let user = plan.user;
    if plan.toolchain("ASDF_DATA_DIR", ".asdf") {
        let versions = user.names("ASDF_").into_iter();
        plan.pass(versions.filter(|name| name.ends_with("_VERSION")));
        plan.toolchain("ASDF_DIR", ".asdf");
        plan.copy(&user.path_or("ASDF_CONFIG_FILE", ".asdfrc"), ".asdfrc");
    }
    plan.copy(&user.home.join(".tool-versions"), ".tool-versions");

    if plan.toolchain("MISE_DATA_DIR", user.xdg_data().join("mise")) {
        plan.pass(["MISE_OFFLINE", "MISE_AUTO_INSTALL"]);
        let file = user.xdg_config().join("mise/config.toml");
        let settings = plan.text(&file).and_then(|text| text.parse::<Table>().ok());
        if let Some(mut settings) = settings {
            // The rest of that file sets variables, which are often secret.
            settings.retain(|key, _| key == "tools");
            plan.file(".config/mise/config.toml", settings.to_string());
        }
    }
}
