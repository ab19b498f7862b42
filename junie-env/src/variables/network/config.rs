//! The `network` section of the config.

use std::path::PathBuf;

use serde::Deserialize;

use super::address::Address;
use crate::Error;

/// How Junie reaches its servers.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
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
            Some(address) if address.has_login() => Err(Error::SettingInvalid(
                "Junie's JVM cannot take a proxy's password from a URL; remove it, or use a local relay",
            )),
            Some(_) if text.contains("://") => Ok(Self(Some(text))),
            _ => Err(Error::SettingInvalid(
                "give `inherit` or a URL such as http://proxy.example.com:3128",
            )),
        }
    }
}
