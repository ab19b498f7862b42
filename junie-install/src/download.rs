//! Fetches an archive into a file, and checks it on the way.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use junie_env::Vars;
use sha2::{Digest, Sha256};
use tokio::sync::mpsc;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};
use ureq::{Agent, Proxy};

use crate::Error;
use crate::release::{Patience, Release};

const ATTEMPTS: u32 = 4;
const CHUNK: usize = 256 * 1024;
/// Bounds the life of a reader thread whose download was given up.
const WHOLE_DOWNLOAD: Duration = Duration::from_secs(6 * 3600);

pub(crate) struct Download<'d> {
    pub(crate) url: String,
    pub(crate) release: &'d Release,
    pub(crate) patience: Patience,
    pub(crate) proxy: Option<Proxy>,
}

enum Failure {
    /// Another attempt may go better.
    Passing(String),
    Final(Error),
}

impl Download<'_> {
    pub(crate) async fn save_to(
        &self,
        file: &Path,
        on_progress: impl Fn(u64),
    ) -> Result<(), Error> {
        let mut attempt = 1;
        loop {
            match self.attempt(file, &on_progress).await {
                Ok(()) => return Ok(()),
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::Passing(cause)) if attempt == ATTEMPTS => {
                    return Err(Error::Download(format!(
                        "{cause}, after {ATTEMPTS} attempts"
                    )));
                }
                Err(Failure::Passing(_)) => {
                    tokio::time::sleep(self.patience.retry_pause * (1 << (attempt - 1))).await
                }
            }
            attempt += 1;
        }
    }

    async fn attempt(&self, path: &Path, on_progress: impl Fn(u64)) -> Result<(), Failure> {
        let disk_failure = |cause| Failure::Final(Error::io(path)(cause));
        let mut file = File::create(path).map_err(disk_failure)?;
        let (mut digest, mut received) = (Sha256::new(), 0);
        let mut chunks = self.start();
        let stalled = |_| Failure::Passing("the server stalled".to_owned());
        while let Some(chunk) = tokio::time::timeout(self.patience.stall, chunks.recv())
            .await
            .map_err(stalled)?
        {
            let chunk = chunk?;
            received += chunk.len() as u64;
            if received > self.release.size {
                return Err(Failure::Final(Error::Mismatch("size")));
            }
            digest.update(&chunk);
            file.write_all(&chunk).map_err(disk_failure)?;
            on_progress(received);
        }
        if received < self.release.size {
            return Err(Failure::Passing("the connection ended early".to_owned()));
        }
        if format!("{:x}", digest.finalize()) != self.release.sha256 {
            return Err(Failure::Final(Error::Mismatch("SHA-256")));
        }
        Ok(())
    }

    /// The client blocks and has no timeout between two reads, so it gets a thread to itself.
    fn start(&self) -> mpsc::Receiver<Result<Vec<u8>, Failure>> {
        let (sender, receiver) = mpsc::channel(4);
        let (agent, url, size) = (self.agent(), self.url.clone(), self.release.size);
        thread::spawn(move || {
            if let Err(failure) = fetch(&agent, &url, size, |chunk| {
                sender.blocking_send(Ok(chunk)).is_ok()
            }) {
                let _ = sender.blocking_send(Err(failure));
            }
        });
        receiver
    }

    fn agent(&self) -> Agent {
        let provider = if cfg!(any(windows, target_os = "macos")) {
            TlsProvider::NativeTls
        } else {
            TlsProvider::Rustls
        };
        let tls = TlsConfig::builder()
            .provider(provider)
            .root_certs(RootCerts::PlatformVerifier)
            .build();
        Agent::config_builder()
            .tls_config(tls)
            .proxy(self.proxy.clone())
            .timeout_global(Some(WHOLE_DOWNLOAD))
            .build()
            .into()
    }
}

fn fetch(
    agent: &Agent,
    url: &str,
    size: u64,
    send: impl Fn(Vec<u8>) -> bool,
) -> Result<(), Failure> {
    let body = agent.get(url).call().map_err(classify)?.into_body();
    if body
        .content_length()
        .is_some_and(|announced| announced != size)
    {
        return Err(Failure::Final(Error::Mismatch("size")));
    }
    let (mut reader, mut buffer) = (body.into_reader(), vec![0; CHUNK]);
    loop {
        let length = reader
            .read(&mut buffer)
            .map_err(|cause| Failure::Passing(format!("the connection broke ({cause})")))?;
        if length == 0 || !send(buffer[..length].to_vec()) {
            return Ok(());
        }
    }
}

fn classify(error: ureq::Error) -> Failure {
    match error {
        ureq::Error::StatusCode(status @ (408 | 429 | 500..)) => {
            Failure::Passing(format!("the server answered {status}"))
        }
        ureq::Error::StatusCode(status) => {
            Failure::Final(Error::Download(format!("the server answered {status}")))
        }
        // These quote the URL, which may hold a password.
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
            Failure::Final(Error::Download("its URL is invalid".to_owned()))
        }
        other => Failure::Passing(other.to_string()),
    }
}

/// The proxy that curl would use for `url`.
pub(crate) fn proxy_for(url: &str, vars: &Vars) -> Result<Option<Proxy>, Error> {
    let either_case = |name: &str| {
        vars.non_blank(name)
            .or_else(|| vars.non_blank(&name.to_lowercase()))
    };
    let url: Uri = url.parse().unwrap_or_default();
    let host = url.host().unwrap_or_default().to_lowercase();
    let covers_host = |entry: &str| {
        let domain = entry.trim().trim_start_matches(['*', '.']).to_lowercase();
        entry.trim() == "*" || host == domain || host.ends_with(&format!(".{domain}"))
    };
    if either_case("NO_PROXY").is_some_and(|list| list.split(',').any(covers_host)) {
        return Ok(None);
    }
    let own = if url.scheme_str() == Some("http") {
        "HTTP_PROXY"
    } else {
        "HTTPS_PROXY"
    };
    let address = either_case(own).or_else(|| either_case("ALL_PROXY"));
    let usable = |address: &str| {
        Proxy::new(address)
            .ok()
            .filter(|_| !address.to_lowercase().starts_with("socks"))
    };
    let unusable = || Error::Download("the proxy variable holds no HTTP proxy's URL".to_owned());
    address
        .map(|address| usable(address).ok_or_else(unusable))
        .transpose()
}
