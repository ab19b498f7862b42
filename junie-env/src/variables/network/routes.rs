//! Which proxy a request takes.

use secrecy::SecretString;
use url::Url;

use super::address::Address;
use super::config::{Choice, NetworkConfig};
use super::exemption::Exemption;
use crate::{Error, Vars};

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

#[derive(Clone, Copy)]
pub(super) enum Scheme {
    Http,
    Https,
}

/// Junie's proxies. The JVM cannot mix SOCKS with the other kind, so both are of one kind.
pub(super) struct Addresses<'t> {
    pub(super) secure: Option<Address<'t>>,
    pub(super) plain: Option<Address<'t>>,
}

impl<'t> Addresses<'t> {
    pub(super) fn any(&self) -> Option<&Address<'t>> {
        self.secure.as_ref().or(self.plain.as_ref())
    }
}

impl NetworkConfig {
    /// The proxy through which the adapter itself fetches `url`, with its password.
    ///
    /// Without `proxy` that is the one which curl would take. `NO_PROXY` always counts beside
    /// `no_proxy`.
    ///
    /// # Errors
    ///
    /// [`Error::SettingInvalid`] if `url` or the proxy variable is not a usable URL.
    pub fn proxy_for(&self, url: &str, ambient: &Vars) -> Result<Option<SecretString>, Error> {
        let url = Url::parse(url).map_err(|_| Error::SettingInvalid("its URL is invalid"))?;
        let mut exemptions = self.entries(Some(ambient)).filter_map(Exemption::parse);
        let scheme = match url.scheme() {
            _ if exemptions.any(|exemption| exemption.covers(&url)) => return Ok(None),
            "http" => Scheme::Http,
            _ => Scheme::Https,
        };
        let unusable = Error::SettingInvalid("the proxy variable holds no usable URL");
        self.proxy_text(scheme, ambient)
            .map(|text| Ok(Address::parse(text).ok_or(unusable)?.with_login().into()))
            .transpose()
    }

    /// The proxy variables for Junie's commands and MCP servers, in both cases and without a
    /// password. There are none without a proxy.
    pub fn variables(&self, ambient: &Vars) -> Vec<(&'static str, String)> {
        let addresses = self.addresses(ambient);
        let Some(any) = addresses.any() else {
            return Vec::new();
        };
        let exemptions = self.junies_entries(ambient).filter_map(Exemption::parse);
        let mut direct = LOOPBACK.map(str::to_owned).to_vec();
        direct.extend(exemptions.map(|exemption| exemption.to_string()));
        // curl and Python take `*` only when it stands alone.
        if direct.iter().any(|entry| entry == "*") {
            direct = vec!["*".to_owned()];
        }
        let text = |address: &Option<Address<'_>>| address.as_ref().map(Address::without_login);
        let values = [
            (["HTTPS_PROXY", "https_proxy"], text(&addresses.secure)),
            (["HTTP_PROXY", "http_proxy"], text(&addresses.plain)),
            (["NO_PROXY", "no_proxy"], Some(direct.join(","))),
            (
                ["ALL_PROXY", "all_proxy"],
                any.is_socks().then(|| any.without_login()),
            ),
        ];
        values
            .into_iter()
            .filter_map(|(names, value)| Some((names, value?)))
            .flat_map(|(names, value)| names.map(|name| (name, value.clone())))
            .collect()
    }

    pub(super) fn addresses<'a>(&'a self, ambient: &'a Vars) -> Addresses<'a> {
        let address = |scheme| Address::parse(self.proxy_text(scheme, ambient)?);
        let (secure, mut plain) = (address(Scheme::Https), address(Scheme::Http));
        if let (Some(secure), Some(other)) = (&secure, &plain)
            && secure.is_socks() != other.is_socks()
        {
            plain = address(Scheme::Https);
        }
        Addresses { secure, plain }
    }

    pub(super) fn proxy_text<'a>(&'a self, scheme: Scheme, ambient: &'a Vars) -> Option<&'a str> {
        let [own, other] = match scheme {
            Scheme::Http => ["HTTP_PROXY", "HTTPS_PROXY"],
            Scheme::Https => ["HTTPS_PROXY", "HTTP_PROXY"],
        };
        let first_of = |names: &[&str]| names.iter().find_map(|name| in_either_case(ambient, name));
        match self.proxy.as_ref().map(|proxy| &proxy.0) {
            None => first_of(&[own, "ALL_PROXY"]),
            Some(Choice::Inherit) => first_of(&[own, "ALL_PROXY", other]),
            Some(Choice::Url(url)) => Some(url),
            Some(Choice::None) => None,
        }
    }

    /// The hosts that Junie reaches directly. `NO_PROXY` is inherited only with the proxy.
    pub(super) fn junies_entries<'a>(&'a self, ambient: &'a Vars) -> impl Iterator<Item = &'a str> {
        self.entries(self.inherits().then_some(ambient))
    }

    fn entries<'a>(&'a self, ambient: Option<&'a Vars>) -> impl Iterator<Item = &'a str> {
        let inherited = ambient.and_then(|vars| in_either_case(vars, "NO_PROXY"));
        let lists = self.no_proxy.iter().map(String::as_str).chain(inherited);
        let is_separator = |character: char| character.is_whitespace() || ",;|".contains(character);
        lists
            .flat_map(move |list| list.split(is_separator))
            .filter(|entry| !entry.is_empty())
    }

    fn inherits(&self) -> bool {
        (self.proxy.as_ref()).is_none_or(|proxy| proxy.0 == Choice::Inherit)
    }
}

fn in_either_case<'v>(vars: &'v Vars, name: &str) -> Option<&'v str> {
    vars.non_blank(name)
        .or_else(|| vars.non_blank(&name.to_ascii_lowercase()))
}
