//! The network settings as the JVM takes them, and what it cannot take.

use junie_protocol::Problem;

use super::address::Address;
use super::config::NetworkConfig;
use super::exemption::Exemption;
use super::routes::Scheme;
use crate::Vars;
use crate::variables::jvm::Property;

/// The JVM's own default, which any list of ours would replace.
const LOOPBACK: [&str; 3] = ["localhost", "127.*", "[::1]"];

impl NetworkConfig {
    /// What keeps the proxy from working for Junie as the user expects.
    pub fn warning(&self, ambient: &Vars) -> Option<Problem> {
        let text = |scheme| self.proxy_text(scheme, ambient);
        text(Scheme::Https).or(text(Scheme::Http))?;
        let warning = |message| Problem::warning(junie_codes::PROXY_INCOMPLETE, message);
        let addresses = self.addresses(ambient);
        if addresses.any().is_none()
            || (text(Scheme::Https).is_some() && addresses.secure.is_none())
        {
            let message = "the proxy variable holds no usable URL, so Junie connects directly; correct it or set `network.proxy`";
            return Some(warning(message.to_owned()));
        }
        let mut faults = Vec::new();
        if addresses
            .secure
            .iter()
            .chain(&addresses.plain)
            .any(Address::has_login)
        {
            let message = "Junie gets the proxy's address without its password; if the proxy needs one, use a local proxy that adds it";
            faults.push(message.to_owned());
        }
        let lost = self.lost_exemptions(ambient);
        if !lost.is_empty() {
            faults.push(format!(
                "Junie's JVM cannot exempt {} from the proxy, since it knows no ranges or ports; \
                 list hosts, or patterns such as `10.*`, in `network.noProxy`",
                lost.join(", ")
            ));
        }
        (!faults.is_empty()).then(|| warning(faults.join(". ")))
    }

    pub(crate) fn properties(&self, ambient: &Vars) -> Vec<Property> {
        let mut properties = Vec::new();
        let addresses = self.addresses(ambient);
        if let Some(any) = addresses.any() {
            let direct = self.direct_hosts(ambient).join("|");
            let mut add = |[host, port]: [&'static str; 2], address: Option<&Address<'_>>| {
                if let Some(address) = address {
                    properties.push((host, address.host.clone()));
                    properties.push((port, address.port.to_string()));
                }
            };
            if any.is_socks() {
                add(["socksProxyHost", "socksProxyPort"], Some(any));
                properties.push(("socksNonProxyHosts", direct.clone()));
            } else {
                add(
                    ["https.proxyHost", "https.proxyPort"],
                    addresses.secure.as_ref(),
                );
                add(
                    ["http.proxyHost", "http.proxyPort"],
                    addresses.plain.as_ref(),
                );
            }
            // For a web address the JVM reads this list, behind SOCKS too.
            properties.push(("http.nonProxyHosts", direct));
        }
        if let Some(store) = &self.trust_store {
            let path = store.to_string_lossy().into_owned();
            properties.push(("javax.net.ssl.trustStore", path));
        }
        properties
    }

    fn direct_hosts(&self, ambient: &Vars) -> Vec<String> {
        let entries = self.junies_entries(ambient);
        let patterns = entries.filter_map(|entry| Exemption::parse(entry)?.for_jvm());
        let loopback = LOOPBACK.map(str::to_owned);
        loopback.into_iter().chain(patterns.flatten()).collect()
    }

    fn lost_exemptions(&self, ambient: &Vars) -> Vec<String> {
        let describe = |(index, entry): (usize, &str)| match Exemption::parse(entry) {
            Some(known) => known.for_jvm().is_none().then(|| format!("`{known}`")),
            // It may be a URL with a password.
            None => Some(format!("entry {} (not a host)", index + 1)),
        };
        let entries = self.junies_entries(ambient).enumerate();
        entries.filter_map(describe).collect()
    }
}
