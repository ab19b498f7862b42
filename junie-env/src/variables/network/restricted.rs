//! What Junie needs when it may reach only the hosts that are named.

use std::net::SocketAddr;

use junie_protocol::Provider;

use super::config::Proxy;
use crate::{ChildEnv, Vars};

/// The last three are for signing in. The list comes from people who run Junie behind a firewall.
const JUNIES_HOSTS: [&str; 7] = [
    "junie.jetbrains.com",
    "ingrazzio-cloud-prod.labs.jb.gg",
    "api.jetbrains.ai",
    "resources.jetbrains.com",
    "account.jetbrains.com",
    "oauth.account.jetbrains.com",
    "data.services.jetbrains.com",
];

/// Maven 3.9 and 4 ignore the JVM's proxy unless they are told to use it.
const MAVEN_OPTIONS: &str = "-Daether.connector.http.useSystemProperties=true \
    -Daether.transport.apache.useSystemProperties=true";

fn hosts_of(provider: Provider) -> &'static [&'static str] {
    match provider {
        Provider::OpenAi => &["api.openai.com"],
        Provider::Anthropic => &["api.anthropic.com"],
        Provider::Google => &["generativelanguage.googleapis.com"],
        Provider::Xai => &["api.x.ai"],
        Provider::OpenRouter => &["openrouter.ai"],
        Provider::Copilot => &[
            "api.githubcopilot.com",
            "api.individual.githubcopilot.com",
            "api.business.githubcopilot.com",
            "api.enterprise.githubcopilot.com",
        ],
        Provider::LiteLlm => &[],
    }
}

impl ChildEnv {
    /// The URLs of Junie's own servers, and of the provider's.
    pub fn junies_urls(&self, ambient: &Vars) -> Vec<String> {
        let providers = self.provider.map(hosts_of).unwrap_or_default();
        let hosts = JUNIES_HOSTS.iter().chain(providers);
        let gateway = self.litellm_url(ambient).map(str::to_owned);
        hosts
            .map(|host| format!("https://{host}"))
            .chain(gateway)
            .collect()
    }

    /// Sends all but loopback through the proxy at `address`, in place of the user's own.
    pub fn use_only_proxy(&mut self, address: SocketAddr) {
        let url = format!("http://{address}");
        self.network.no_proxy.clear();
        self.network.proxy = Proxy::try_from(url.clone()).ok();
        // These tools prefer a proxy in their own settings, or read no other variable.
        let names = [
            "npm_config_proxy",
            "npm_config_https_proxy",
            "YARN_HTTP_PROXY",
            "YARN_HTTPS_PROXY",
            "CARGO_HTTP_PROXY",
        ];
        self.shared
            .extend(names.map(|name| (name.to_owned(), url.clone())));
        self.shared
            .push(("NODE_USE_ENV_PROXY".to_owned(), "1".to_owned()));
        self.extended
            .push(("MAVEN_OPTS".to_owned(), MAVEN_OPTIONS.to_owned()));
    }
}
