//! The `network` section of the config.

use std::path::PathBuf;

use junie_protocol::Problem;
use serde::Deserialize;

use super::jvm::Property;
use crate::{Error, Vars};

const PROXY_VARIABLES: [&str; 6] = [
    "HTTPS_PROXY",
    "https_proxy",
    "HTTP_PROXY",
    "http_proxy",
    "ALL_PROXY",
    "all_proxy",
];
/// The JVM's own default, which any list of ours would replace.
const LOOPBACK: [&str; 3] = ["localhost", "127.*", "[::1]"];

/// How Junie reaches its servers.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct NetworkConfig {
    /// `inherit`, for the proxy in `HTTPS_PROXY`, or a URL.
    pub proxy: Option<Proxy>,
    /// Hosts to reach directly. Each includes its subdomains.
    pub no_proxy: Vec<String>,
    /// A Java trust store, for a company's own certificate authority.
    pub trust_store: Option<PathBuf>,
}

/// `inherit`, or a proxy's URL without a password.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(try_from = "String")]
pub struct Proxy(Option<String>);

impl Proxy {
    /// The URL, unless the proxy is inherited.
    pub fn url(&self) -> Option<&str> {
        self.0.as_deref()
    }
}

impl TryFrom<String> for Proxy {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        match Address::parse(&text) {
            _ if text == "inherit" => Ok(Self(None)),
            Some(address) if address.has_login => Err(Error::SettingInvalid(
                "Junie's JVM cannot take a proxy's password from a URL; remove it, or use a local relay",
            )),
            Some(_) if text.contains("://") => Ok(Self(Some(text))),
            _ => Err(Error::SettingInvalid(
                "give `inherit` or a URL such as http://proxy.example.com:3128",
            )),
        }
    }
}

struct Address<'u> {
    is_socks: bool,
    has_login: bool,
    host: &'u str,
    port: u16,
}

impl<'u> Address<'u> {
    fn parse(url: &'u str) -> Option<Self> {
        let (scheme, rest) = url.split_once("://").unwrap_or(("http", url));
        let (is_socks, default_port) = match scheme.to_ascii_lowercase().as_str() {
            "http" => (false, 80),
            "https" => (false, 443),
            "socks" | "socks5" | "socks5h" => (true, 1080),
            _ => return None,
        };
        let authority = rest.rsplit('@').next()?.trim_end_matches('/');
        let (host, port) = match authority.rsplit_once(':') {
            Some((host, port)) if !port.ends_with(']') => (host, port.parse().ok()?),
            _ => (authority, default_port),
        };
        let is_host_byte = |byte: u8| byte.is_ascii_alphanumeric() || b".-_:[]".contains(&byte);
        let address = Self {
            is_socks,
            has_login: rest.contains('@'),
            host,
            port,
        };
        (!host.is_empty() && host.bytes().all(is_host_byte)).then_some(address)
    }
}

impl NetworkConfig {
    /// What keeps an inherited proxy from working as the user expects.
    pub fn warning(&self, ambient: &Vars) -> Option<Problem> {
        let message = match Address::parse(self.proxy_url(ambient)?) {
            None => {
                "the proxy variable holds no usable URL, so Junie connects directly; correct it or set `network.proxy`"
            }
            Some(address) if address.has_login => {
                "Junie gets the proxy's address without its password; use a local relay if the proxy needs one"
            }
            Some(_) => return None,
        };
        Some(Problem::warning("junie_proxy_incomplete", message))
    }

    pub(crate) fn properties(&self, ambient: &Vars) -> Vec<Property> {
        let mut properties = Vec::new();
        if let Some(address) = self.proxy_url(ambient).and_then(Address::parse) {
            let names: &[_] = match address.is_socks {
                true => &[("socksProxyHost", "socksProxyPort")],
                false => &[
                    ("https.proxyHost", "https.proxyPort"),
                    ("http.proxyHost", "http.proxyPort"),
                ],
            };
            for &(host, port) in names {
                properties.extend([
                    (host, address.host.to_owned()),
                    (port, address.port.to_string()),
                ]);
            }
            let bypass = if address.is_socks {
                "socksNonProxyHosts"
            } else {
                "http.nonProxyHosts"
            };
            properties.push((bypass, self.direct_hosts(ambient).join("|")));
        }
        if let Some(store) = &self.trust_store {
            properties.push((
                "javax.net.ssl.trustStore",
                store.to_string_lossy().into_owned(),
            ));
        }
        properties
    }

    fn proxy_url<'a>(&'a self, ambient: &'a Vars) -> Option<&'a str> {
        let inherited = || {
            PROXY_VARIABLES
                .iter()
                .find_map(|name| ambient.non_blank(name))
        };
        self.proxy.as_ref()?.url().or_else(inherited)
    }

    fn direct_hosts(&self, ambient: &Vars) -> Vec<String> {
        let inherits = self
            .proxy
            .as_ref()
            .is_some_and(|proxy| proxy.url().is_none());
        let inherited = ambient
            .non_blank("NO_PROXY")
            .or(ambient.non_blank("no_proxy"))
            .filter(|_| inherits);
        let lists = self.no_proxy.iter().map(String::as_str).chain(inherited);

        let mut hosts = LOOPBACK.map(str::to_owned).to_vec();
        for host in lists
            .flat_map(|list| list.split([',', ' ', '|']))
            .filter(|host| !host.is_empty())
        {
            let domain = host.trim_start_matches('.');
            hosts.push(domain.to_owned());
            if !domain.contains('*') {
                hosts.push(format!("*.{domain}"));
            }
        }
        hosts
    }
}
