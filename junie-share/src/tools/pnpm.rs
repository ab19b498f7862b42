//! pnpm. It reinstalls a `node_modules` that was filled from a store at any other path.

use std::path::{Path, PathBuf};

use junie_env::Platform;

use super::npmrc;
use crate::detect::project_files;
use crate::plan::Plan;
use crate::settings::Sandboxing;

const MAX_RECORD_BYTES: usize = 16 << 20;

/// `named_store` is the one in npm's settings, which pnpm reads too.
pub(super) fn plan(plan: &mut Plan<'_>, named_store: Option<PathBuf>) {
    let user = plan.user;
    let (default_home, users_config) = match user.platform() {
        Platform::Linux => (user.xdg_data(), user.xdg_config().join("pnpm")),
        Platform::MacOs => (
            user.home.join("Library"),
            user.home.join("Library/Preferences/pnpm"),
        ),
        Platform::Windows => (user.native_cache(), user.native_cache().join("pnpm/config")),
    };
    let home = user.path("PNPM_HOME").unwrap_or(default_home.join("pnpm"));
    let has_home = plan.toolchain("PNPM_HOME", &home);
    let installed = installed_store(user.project);
    if !has_home && installed.is_none() && user.program("pnpm").is_none() {
        return;
    }
    let (settings, mut folders) = npmrc::read(plan, &users_config.join("rc")).unwrap_or_default();
    let users_store = named_store.or(folders.remove("store-dir"));
    let users_store = users_store.unwrap_or_else(|| home.join("store"));

    let own_store = plan.own_cache("pnpm");
    let is_opened = plan.is_named && plan.cache(&users_store);
    // Without a sandbox, nothing else would keep a default share from writing the user's store.
    let keeps_install = plan.is_named || plan.sandboxing != Sandboxing::Off;
    let store = match installed {
        Some(installed) if keeps_install => installed,
        _ if is_opened => users_store.clone(),
        _ => own_store.clone(),
    };
    if store == users_store && !plan.is_named {
        plan.read(&users_store);
        plan.advise(
            "pnpm can read your store but not write it; to add packages, set `share: [npm]`",
        );
    } else if store != users_store && store != own_store {
        let store = store.display();
        plan.advise(&format!(
            "`node_modules` comes from pnpm's store {store}; to add packages, name that in `sandbox.write`"
        ));
    }
    // pnpm 10 reads the first file, and pnpm 11 the second. A JSON string suits both.
    let store = serde_json::json!(store.to_string_lossy());
    plan.file(".config/pnpm/rc", format!("{settings}store-dir={store}\n"));
    plan.file(".config/pnpm/config.yaml", format!("storeDir: {store}\n"));
}

/// The store that the project's `node_modules` came from. Junie can write that record, so it
/// only says where pnpm looks, and never opens anything.
fn installed_store(project: &Path) -> Option<PathBuf> {
    let locks = project_files(project, "pnpm-lock.yaml").into_iter();
    let mut records = locks.map(|lock| lock.with_file_name("node_modules/.modules.yaml"));
    let record = records.find(|record| record.is_file())?;
    let text = junie_document::read_text_file(&record, MAX_RECORD_BYTES).ok()?;
    let line = text.lines().find(|line| line.contains("storeDir"))?;
    let (_, value) = line.trim_end().trim_end_matches(',').split_once(": ")?;
    let versioned = junie_document::read_document(value).ok()?;
    // The last part is the store's version, such as `v10`.
    let store = Path::new(versioned.as_str()?).parent()?;
    store.is_absolute().then(|| store.to_owned())
}
