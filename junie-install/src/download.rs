//! Fetches an archive into a file, and checks it on the way.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use junie_env::{NetworkConfig, Vars};
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};
use tokio::sync::mpsc;
use ureq::tls::{RootCerts, TlsConfig, TlsConfigBuilder};
use ureq::{Agent, Proxy};

use crate::Error;
use crate::release::{Archive, Patience};

const ATTEMPTS: u32 = 4;
const CHUNK: usize = 256 * 1024;
/// For an archive of unknown size. The largest so far has under a quarter of this.
const MAX_BYTES: u64 = 2 << 30;
/// Bounds the life of a reader thread whose download was given up.
const WHOLE_DOWNLOAD: Duration = Duration::from_secs(6 * 3600);

pub(crate) struct Download<'d> {
    pub(crate) url: String,
    pub(crate) archive: &'d Archive,
    pub(crate) patience: Patience,
    pub(crate) proxy: Option<Proxy>,
}

struct Chunk {
    bytes: Vec<u8>,
    /// The size of the whole archive, if it is known.
    total: Option<u64>,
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
        on_progress: impl Fn(u64, u64),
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

    async fn attempt(&self, path: &Path, on_progress: impl Fn(u64, u64)) -> Result<(), Failure> {
        let disk_failure = |cause| Failure::Final(Error::io(path)(cause));
        let mut file = File::create(path).map_err(disk_failure)?;
        let (mut digest, mut received) = (Sha256::new(), 0);
        let mut chunks = self.start();
        let stalled = |_| Failure::Passing("the server stalled".to_owned());
        while let Some(chunk) = tokio::time::timeout(self.patience.stall, chunks.recv())
            .await
            .map_err(stalled)?
        {
            let Chunk { bytes, total } = chunk?;
            received += bytes.len() as u64;
            if received > total.unwrap_or(MAX_BYTES) {
                return Err(Failure::Final(Error::Mismatch("size")));
            }
            digest.update(&bytes);
            file.write_all(&bytes).map_err(disk_failure)?;
            on_progress(received, total.unwrap_or(0));
        }
        if self.archive.size.is_some_and(|size| received < size) {
            return Err(Failure::Passing("the connection ended early".to_owned()));
        }
        if format!("{:x}", digest.finalize()) != self.archive.sha256 {
            return Err(Failure::Final(Error::Mismatch("SHA-256")));
        }
        Ok(())
    }

    /// The client blocks and has no timeout between two reads, so it gets a thread to itself.
    fn start(&self) -> mpsc::Receiver<Result<Chunk, Failure>> {
        let (sender, receiver) = mpsc::channel(4);
        let (agent, url, size) = (self.agent(), self.url.clone(), self.archive.size);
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
        let tls = tls().root_certs(RootCerts::PlatformVerifier).build();
        Agent::config_builder()
            .tls_config(tls)
            .proxy(self.proxy.clone())
            .timeout_global(Some(WHOLE_DOWNLOAD))
            .build()
            .into()
    }
}

#[cfg(any(windows, target_os = "macos"))]
fn tls() -> TlsConfigBuilder {
    TlsConfig::builder().provider(ureq::tls::TlsProvider::NativeTls)
}

#[cfg(not(any(windows, target_os = "macos")))]
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, which a public archive can do without"
)]
fn tls() -> TlsConfigBuilder {
    let provider = rustls::crypto::ring::default_provider();
    TlsConfig::builder().unversioned_rustls_crypto_provider(provider.into())
}

fn fetch(
    agent: &Agent,
    url: &str,
    size: Option<u64>,
    send: impl Fn(Chunk) -> bool,
) -> Result<(), Failure> {
    let body = agent.get(url).call().map_err(classify)?.into_body();
    let announced = body.content_length();
    let total = size.or(announced);
    if announced.is_some_and(|announced| Some(announced) != total || announced > MAX_BYTES) {
        return Err(Failure::Final(Error::Mismatch("size")));
    }
    let (mut reader, mut buffer) = (body.into_reader(), vec![0; CHUNK]);
    loop {
        let length = reader
            .read(&mut buffer)
            .map_err(|cause| Failure::Passing(format!("the connection broke ({cause})")))?;
        let bytes = buffer[..length].to_vec();
        if length == 0 || !send(Chunk { bytes, total }) {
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

pub(crate) fn proxy_for(
    url: &str,
    network: &NetworkConfig,
    vars: &Vars,
) -> Result<Option<Proxy>, Error> {
    let address = network.proxy_for(url, vars);
    let Some(address) = address.map_err(|error| Error::Download(error.to_string()))? else {
        return Ok(None);
    };
    match Proxy::new(address.expose_secret()) {
        Ok(proxy) if address.expose_secret().starts_with("http") => Ok(Some(proxy)),
        _ => Err(Error::Download(
            "a download needs an HTTP proxy's URL, and cannot go through SOCKS".to_owned(),
        )),
    }
}
