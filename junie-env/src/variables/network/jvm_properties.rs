//! The network settings as the JVM takes them, and what it cannot take.

use junie_protocol::Problem;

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
        self.proxy.as_ref()?;
        self.proxy_text(Scheme::Https, ambient)?;
        let warning = |message| Problem::warning(junie_codes::PROXY_INCOMPLETE, message);
        let Some((secure, plain)) = self.addresses(ambient) else {
            let message = "the proxy variable holds no usable URL, so Junie connects directly; correct it or set `network.proxy`";
            return Some(warning(message.to_owned()));
        };
        let mut faults = Vec::new();
        if secure.has_login() || plain.has_login() {
            let message = "Junie gets the proxy's address without its password; use a local relay if the proxy needs one";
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
        if let Some((secure, plain)) = self.addresses(ambient) {
            let direct = self.direct_hosts(ambient).join("|");
            if secure.is_socks() {
                properties.extend([
                    ("socksProxyHost", secure.host),
                    ("socksProxyPort", secure.port.to_string()),
                    ("socksNonProxyHosts", direct.clone()),
                ]);
            } else {
                properties.extend([
                    ("https.proxyHost", secure.host),
                    ("https.proxyPort", secure.port.to_string()),
                    ("http.proxyHost", plain.host),
                    ("http.proxyPort", plain.port.to_string()),
                ]);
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
