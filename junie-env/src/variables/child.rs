//! The child's variables, built up from nothing.

use std::path::{Path, PathBuf};

use junie_protocol::{Problem, Provider};
use junie_scrub::{KnownSecrets, is_weak_secret};
use secrecy::{ExposeSecret, SecretString};

use super::auth::{self, key_variables};
use super::names::{
    BASIC_VARIABLES, HOMES, PROJECT_ENTRIES, PassedSecret, PassedVariable, WORKING_DIR,
    XDG_FOLDERS, project_entry,
};
use super::network::NetworkConfig;
use super::vars::Vars;
use super::{jvm, locators};
use crate::layout::SessionDir;
use crate::platform::Platform;

const LITELLM_URL: &str = "JUNIE_LITELLM_URL";
const TEMP_FOLDERS: [&str; 3] = ["TMPDIR", "TMP", "TEMP"];
/// Any of these decides the character set.
const LOCALES: [&str; 3] = ["LC_ALL", "LC_CTYPE", "LANG"];

/// What decides a session's variables. Start from `default()` and set fields.
#[derive(Clone, Debug, Default)]
pub struct ChildEnv {
    /// Only this provider's keys pass.
    pub provider: Option<Provider>,
    /// Further variables to let through.
    pub pass_env: Vec<PassedVariable>,
    /// Variables to let through whose values are kept secret like keys.
    pub pass_secrets: Vec<PassedSecret>,
    /// Secret variables that the caller makes, such as a model profile's key.
    pub extra_secrets: Vec<(String, SecretString)>,
    /// The variables of the shares. One that the user lets through goes before them.
    pub shared: Vec<(String, String)>,
    /// Options that the shares add to a variable such as `NODE_OPTIONS`, after any that it has.
    pub extended: Vec<(String, String)>,
    /// A sandbox's own folder for temporary files. With one, the variables that lead to the
    /// user's D-Bus and runtime folder are dropped, unless Junie needs them to find its key.
    pub temp_dir: Option<PathBuf>,
    /// The proxy, and the JVM's trust store.
    pub network: NetworkConfig,
}

/// The values that one turn must keep out of its events and files.
#[derive(Clone, Debug)]
pub struct TurnSecrets {
    /// A weak value is known only beside its variable's name, so that it spoils no text.
    pub known: KnownSecrets,
    /// Of a weak value that Junie gets, and of a passed name that is not set.
    pub warnings: Vec<Problem>,
}

impl ChildEnv {
    /// The whole environment of one turn.
    pub fn build(&self, ambient: &Vars, session: &SessionDir, project: &Path) -> Vars {
        let mut vars = self.settings(ambient, session, project, &ambient.turn_secrets());
        let url = self.litellm_url(ambient).map(|url| (LITELLM_URL, url));
        for (name, value) in self.keys(ambient).chain(url) {
            vars.set(name, value);
        }
        vars
    }

    /// The environment of one turn without any key or passed secret, for a command that is to see
    /// the tools as Junie does.
    pub fn build_without_keys(&self, ambient: &Vars, session: &SessionDir, project: &Path) -> Vars {
        let mut vars = self.settings(ambient, session, project, &self.secrets(ambient).known);
        for (name, _) in self.keys(ambient) {
            vars.remove(name);
        }
        vars
    }

    /// The keys of every provider, the passed secrets and the extra ones.
    pub fn secrets(&self, ambient: &Vars) -> TurnSecrets {
        let mut keys: Vec<_> = self.keys(ambient).collect();
        keys.sort_unstable();
        keys.dedup();
        let weak = keys.iter().filter(|(_, value)| is_weak_secret(value));
        let weak = weak.map(|(name, _)| {
            let message = format!(
                "{name} has a short or plain value, so it is masked only where it stands beside that name; if it is a real secret, use a longer one"
            );
            Problem::warning(junie_codes::SECRET_WEAK, message)
        });
        let passed = self.pass_secrets.iter().map(PassedSecret::as_str);
        let unset = passed.filter(|name| ambient.non_blank(name).is_none());
        let unset = unset.map(|name| {
            let message = format!("`passSecrets` names {name}, which is not set; export it");
            Problem::warning(junie_codes::SECRET_ENV_UNSET, message)
        });
        TurnSecrets {
            warnings: weak.chain(unset).collect(),
            known: auth::known_in_turn(keys).union(&ambient.turn_secrets()),
        }
    }

    /// Whether Junie gets a key of its own. Without one, it looks in the system's credential store.
    pub fn has_key(&self, ambient: &Vars) -> bool {
        let mut names = key_variables(self.provider);
        !self.extra_secrets.is_empty() || names.any(|name| ambient.non_blank(name).is_some())
    }

    /// Whether `pass_env` or `pass_secrets` names this variable.
    pub fn passes(&self, name: &str) -> bool {
        let plain = self.pass_env.iter().map(PassedVariable::as_str);
        let secret = self.pass_secrets.iter().map(PassedSecret::as_str);
        plain.chain(secret).any(|passed| passed == name)
    }

    /// The names of the keys in Junie's `vars` that `pass_secrets` does not give to its commands.
    pub(super) fn keys_for_junie_alone<'a>(&'a self, vars: &'a Vars) -> Vec<&'a str> {
        let names = self.keys(vars).map(|(name, _)| name);
        names.filter(|name| !self.passes(name)).collect()
    }

    pub(super) fn litellm_url<'v>(&self, ambient: &'v Vars) -> Option<&'v str> {
        let url = ambient.non_blank(LITELLM_URL);
        url.filter(|_| self.provider == Some(Provider::LiteLlm))
    }

    /// The secret variables that Junie gets.
    fn keys<'a>(&'a self, ambient: &'a Vars) -> impl Iterator<Item = (&'a str, &'a str)> {
        let provider =
            key_variables(self.provider).filter_map(|name| Some((name, ambient.non_blank(name)?)));
        let passed = self.pass_secrets.iter().map(PassedSecret::as_str);
        let passed = passed.filter_map(|name| Some((name, ambient.get(name)?)));
        let extra = self.extra_secrets.iter();
        let extra = extra.map(|(name, value)| (name.as_str(), value.expose_secret()));
        // A provider's key comes last, so that it is trimmed even if it is also passed.
        (passed.chain(extra).chain(provider))
            .filter(|(_, value)| !value.trim().is_empty() && !value.contains('\0'))
    }

    /// Every variable but the keys. An inherited one that repeats one of `secrets` is dropped.
    fn settings(
        &self,
        ambient: &Vars,
        session: &SessionDir,
        project: &Path,
        secrets: &KnownSecrets,
    ) -> Vars {
        let mut vars = Vars::new(ambient.platform(), self.shared.iter().cloned());
        let passed = self.pass_env.iter().map(PassedVariable::as_str);
        for (name, value) in ambient.inherited(passed).iter() {
            vars.set(name, value);
        }
        let mut vars = vars.without_keys(secrets);
        for (name, option) in &self.extended {
            let options = vars.non_blank(name).into_iter().chain([option.as_str()]);
            let options = Vec::from_iter(options).join(" ");
            vars.set(name, options);
        }
        vars.move_into(&session.home(), &session.data());
        vars.set(WORKING_DIR, project.to_string_lossy());

        for (name, value) in self.network.variables(ambient) {
            // A proxy variable that the user passes keeps its password, in either spelling.
            let spellings = [name.to_ascii_uppercase(), name.to_ascii_lowercase()];
            if self.network.proxy.is_some() || !spellings.iter().any(|name| self.passes(name)) {
                vars.set(name, value);
            }
        }

        let mut properties = self.network.properties(ambient);
        if let Some(folder) = &self.temp_dir {
            let folder = folder.to_string_lossy();
            for name in TEMP_FOLDERS {
                vars.set(name, folder.as_ref());
            }
            // zsh ignores `TMPDIR` for its here-documents.
            vars.set("TMPPREFIX", format!("{folder}/zsh"));
            properties.push(("java.io.tmpdir", folder.into_owned()));
            if self.has_key(ambient) {
                vars.remove(locators::RUNTIME_DIR);
                vars.remove(locators::BUS_ADDRESS);
            }
        }
        vars.set(jvm::OPTIONS, jvm::options(&session.home(), properties));

        let has_locale = LOCALES.iter().any(|name| vars.non_blank(name).is_some());
        if let Some(locale) = utf8_locale(ambient.platform()).filter(|_| !has_locale) {
            vars.set("LANG", locale);
        }
        vars
    }
}

/// One that the platform always has. Without it a JVM cannot open a file whose name is not ASCII.
fn utf8_locale(platform: Platform) -> Option<&'static str> {
    match platform {
        Platform::Linux => Some("C.UTF-8"),
        Platform::MacOs => Some("en_US.UTF-8"),
        Platform::Windows => None,
    }
}

impl Vars {
    /// An environment without keys, for a program that is to live in `home` and keep Junie's
    /// state in `data`. It has the platform's basics and the variables named in `also`.
    pub fn isolated<'n>(
        &self,
        home: &Path,
        data: &Path,
        also: impl IntoIterator<Item = &'n str>,
    ) -> Self {
        let mut vars = self.inherited(also).without_keys(&self.turn_secrets());
        vars.move_into(home, data);
        vars
    }

    fn inherited<'n>(&self, also: impl IntoIterator<Item = &'n str>) -> Self {
        let names = (BASIC_VARIABLES
            .iter()
            .copied()
            .chain(locators::valid(self))
            .map(str::to_owned))
        .chain(PROJECT_ENTRIES.iter().copied().map(project_entry))
        .chain(also.into_iter().map(str::to_owned));
        let inherited = names.filter_map(|name| {
            let value = self.get(&name).filter(|value| !value.contains('\0'))?;
            Some((name, value))
        });
        Self::new(self.platform(), inherited)
    }

    fn move_into(&mut self, home: &Path, data: &Path) {
        for name in HOMES {
            self.set(name, home.to_string_lossy());
        }
        for (name, segments) in XDG_FOLDERS {
            let folder = segments
                .iter()
                .fold(home.to_owned(), |folder, segment| folder.join(segment));
            self.set(name, folder.to_string_lossy());
        }
        self.set("JUNIE_HOME", data.to_string_lossy());
        self.set("JUNIE_DATA", data.to_string_lossy());
        self.set(WORKING_DIR, home.to_string_lossy());
        self.set(jvm::OPTIONS, jvm::options(home, Vec::new()));
    }
}
