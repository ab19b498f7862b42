//! Where a proxy is.

use url::Url;

const SOCKS_PORT: u16 = 1080;

/// It has no `Debug`, since it may hold a password.
pub(super) struct Address<'t> {
    scheme: String,
    login: Option<&'t str>,
    pub(super) host: String,
    pub(super) port: u16,
}

impl<'t> Address<'t> {
    /// A URL, or `host:port` for an HTTP proxy.
    pub(super) fn parse(text: &'t str) -> Option<Self> {
        let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
        // People leave `/` and `#` in a password unescaped, and the user would become the host.
        let (login, place) = match rest.rsplit_once('@') {
            Some((login, place)) => (Some(login), place),
            None => (None, rest),
        };
        let url = Url::parse(&format!("{scheme}://{place}")).ok()?;
        let host = url.host_str()?;
        let is_known = matches!(
            url.scheme(),
            "http" | "https" | "socks" | "socks5" | "socks5h"
        );
        let is_host_byte = |byte: u8| byte.is_ascii_alphanumeric() || b".-_:[]".contains(&byte);
        // A path is more likely that of a PAC script than of a proxy.
        let has_path = !url.path().trim_matches('/').is_empty() || url.query().is_some();
        (is_known && host.bytes().all(is_host_byte) && !has_path).then(|| Self {
            scheme: url.scheme().to_owned(),
            login,
            host: host.to_owned(),
            port: url.port_or_known_default().unwrap_or(SOCKS_PORT),
        })
    }

    pub(super) fn is_socks(&self) -> bool {
        self.scheme.starts_with("socks")
    }

    pub(super) fn has_login(&self) -> bool {
        self.login.is_some()
    }

    pub(super) fn without_login(&self) -> String {
        format!("{}://{}:{}", self.scheme, self.host, self.port)
    }

    pub(super) fn with_login(&self) -> String {
        match self.login {
            Some(login) => format!("{}://{login}@{}:{}", self.scheme, self.host, self.port),
            None => self.without_login(),
        }
    }
}
