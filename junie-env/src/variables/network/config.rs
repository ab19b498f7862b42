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
    /// A proxy's URL, or `none`. Without it, `HTTPS_PROXY` and the other usual variables decide.
    pub proxy: Option<Proxy>,
    /// Hosts to reach directly. Each includes its subdomains.
    pub no_proxy: Vec<String>,
    /// A Java trust store, for a company's own certificate authority.
    pub trust_store: Option<PathBuf>,
}

/// `none`, `inherit`, or a proxy's URL without a password.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(try_from = "String")]
pub struct Proxy(#[cfg_attr(feature = "schema", schemars(with = "String"))] pub(super) Choice);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    None,
    /// Unlike the default, it uses a proxy for HTTP and HTTPS, whichever variable names one.
    Inherit,
    Url(String),
}

impl Proxy {
    /// The URL, if one was given.
    pub fn url(&self) -> Option<&str> {
        match &self.0 {
            Choice::Url(url) => Some(url),
            Choice::None | Choice::Inherit => None,
        }
    }
}

impl TryFrom<String> for Proxy {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        match Address::parse(&text) {
            _ if text.eq_ignore_ascii_case("none") => Ok(Self(Choice::None)),
            _ if text.eq_ignore_ascii_case("inherit") => Ok(Self(Choice::Inherit)),
            Some(address) if address.has_login() => Err(Error::SettingInvalid(
                "Junie's JVM cannot take a proxy's password from a URL; remove it, or use a local proxy that adds the password",
            )),
            Some(_) if text.contains("://") => Ok(Self(Choice::Url(text))),
            _ => Err(Error::SettingInvalid(
                "give `none` or a URL such as http://proxy.example.com:3128",
            )),
        }
    }
}
