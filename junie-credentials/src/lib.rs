#![doc = include_str!("../README.md")]

use std::path::{Path, PathBuf};

/// Under the home. A folder that also holds programs or caches is listed by its secret files.
#[rustfmt::skip]
const IN_HOME: &[&str] = &[
    // Keys and password stores
    ".ssh", ".gnupg", ".password-store", ".pki", ".vault-token", "Library/Keychains",
    // Clouds
    ".aws", ".azure", ".kube", ".oci", ".boto", ".s3cfg", ".gsutil", ".terraformrc",
    ".terraform.d/credentials.tfrc.json", ".pulumi/credentials.json", ".databrickscfg",
    ".fly/config.yml", ".sentryclirc", ".kaggle/kaggle.json", ".dbt/profiles.yml", ".huggingface/token",
    // Git and databases
    ".git-credentials", ".netrc", ".pgpass", ".my.cnf",
    // Registries
    ".docker", ".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".pypirc", ".gem/credentials",
    ".bundle/config", ".m2/settings.xml", ".m2/settings-security.xml",
    ".m2/settings-security4.xml", ".ivy2/.credentials",
    ".sbt/.credentials", ".composer/auth.json", ".nuget/NuGet/NuGet.Config", ".pip/pip.conf",
    // Other coding agents
    ".codex/auth.json", ".claude/.credentials.json", ".claude.json", ".gemini/oauth_creds.json",
    ".junie/secure_credentials.json",
    // Histories, which hold the secrets that were typed
    ".bash_history", ".zsh_history", ".zhistory", ".histfile", ".sh_history", ".history",
    ".ash_history", ".bash_sessions", ".zsh_sessions", ".python_history", ".node_repl_history",
    ".psql_history", ".mysql_history", ".sqlite_history", ".rediscli_history", ".irb_history",
    // Browsers and mail, as packages, Snap, Flatpak and macOS keep their profiles
    ".mozilla", ".librewolf", ".thunderbird", "snap/firefox/common", "snap/chromium/common",
    ".var/app/org.mozilla.firefox", ".var/app/com.google.Chrome", ".var/app/org.chromium.Chromium",
    ".var/app/com.brave.Browser", "Library/Safari", "Library/Cookies",
    "Library/Application Support/Firefox", "Library/Application Support/Google/Chrome",
    "Library/Application Support/Chromium", "Library/Application Support/BraveSoftware",
    "Library/Application Support/Microsoft Edge", "Library/Application Support/Arc",
];

/// Under a folder that a variable can move: the variable, the usual folder, and the secrets in it.
#[rustfmt::skip]
const IN_MOVABLE: &[(&str, &str, &[&str])] = &[
    ("XDG_CONFIG_HOME", ".config", &[
        "gcloud", "doctl", "hcloud", "rclone", "op", "sops", "gh", "glab-cli", "hub",
        "github-copilot", "git/credentials", "containers/auth.json", "helm/registry",
        "composer/auth.json", "pypoetry/auth.toml", "pnpm/rc", "NuGet/NuGet.Config",
        "pip/pip.conf", "configstore",
        "google-chrome", "google-chrome-beta", "google-chrome-unstable", "chromium", "BraveSoftware",
        "microsoft-edge", "vivaldi", "opera", "mozilla", "nushell/history.txt",
    ]),
    ("XDG_DATA_HOME", ".local/share", &[
        "keyrings", "kwalletd", "gem/credentials", "uv/credentials", "opencode/auth.json",
        "opencode/mcp-auth.json", "fish/fish_history", "atuin", "powershell/PSReadLine",
    ]),
    ("XDG_STATE_HOME", ".local/state", &["bash/history", "zsh/history"]),
    ("ZDOTDIR", ".config/zsh", &[".zsh_history", ".zhistory", ".histfile"]),
    ("CARGO_HOME", ".cargo", &["credentials", "credentials.toml"]),
    ("GRADLE_USER_HOME", ".gradle", &["gradle.properties"]),
    ("HF_HOME", ".cache/huggingface", &["token", "stored_tokens"]),
];

/// Variables that name a secret file or folder, or a list of them.
#[rustfmt::skip]
const NAMED_BY: &[&str] = &[
    "GNUPGHOME", "PASSWORD_STORE_DIR", "AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE",
    "AZURE_CONFIG_DIR", "CLOUDSDK_CONFIG", "GOOGLE_APPLICATION_CREDENTIALS", "KUBECONFIG",
    "GH_CONFIG_DIR", "NETRC", "DOCKER_CONFIG", "REGISTRY_AUTH_FILE", "NPM_CONFIG_USERCONFIG",
    "HISTFILE",
];

/// The places where no variable has moved them, each as the names that lead there from a home.
pub fn usual_places() -> impl Iterator<Item = impl Iterator<Item = &'static str>> {
    let in_home = IN_HOME.iter().map(|path| ("", *path));
    let in_movable = IN_MOVABLE
        .iter()
        .flat_map(|(_, folder, secrets)| secrets.iter().map(|secret| (*folder, *secret)));
    (in_home.chain(in_movable))
        .map(|(folder, path)| folder.split_terminator('/').chain(path.split('/')))
}

/// The usual places of SSH, cloud, Git and registry credentials for a user with this home, and
/// the places to which the user's variables move them. No file is touched, so most will not exist.
pub fn credential_paths<'v>(
    home: &Path,
    variable: impl Fn(&str) -> Option<&'v str>,
) -> Vec<PathBuf> {
    let mut paths: Vec<_> = IN_HOME.iter().map(|path| home.join(path)).collect();
    for (name, usual, secrets) in IN_MOVABLE {
        let moved = variable(name).map(PathBuf::from);
        for folder in moved.into_iter().chain([home.join(usual)]) {
            paths.extend(secrets.iter().map(|secret| folder.join(secret)));
        }
    }
    let values = NAMED_BY.iter().filter_map(|name| variable(name));
    paths.extend(values.flat_map(std::env::split_paths));
    // A tool may be told to keep its files in the home itself, which is no reason to hide it all.
    paths.retain(|path| path.is_absolute() && !home.starts_with(path));
    paths
}
