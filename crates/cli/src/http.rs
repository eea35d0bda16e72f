//! The command's HTTP clients.

use cauce_agent::Network;
use ureq::{
    Agent,
    config::{Config, ConfigBuilder},
    http::Uri,
    tls::{RootCerts, TlsConfig},
    typestate::AgentScope,
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};

/// Any status is an answer, and no redirect is followed.
#[expect(deprecated, reason = "the other provider adds minutes of C to every fresh build")]
pub fn settings() -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    Agent::config_builder().tls_config(tls.build()).http_status_as_error(false).max_redirects(0)
}

/// For tools and models, which may reach only what `network` allows.
pub fn client_within(network: Network) -> Agent {
    Agent::with_parts(settings().proxy(None).build(), DefaultConnector::new(), Guard(network))
}

/// Checks addresses after name resolution, so that a public name cannot lead to a private one.
#[derive(Debug)]
struct Guard(Network);

impl Resolver for Guard {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let found = DefaultResolver::default().resolve(uri, config, timeout)?;
        let mut allowed = self.empty();
        found.iter().filter(|it| self.0.allows(it.ip())).for_each(|it| allowed.push(*it));
        match found.first().filter(|_| allowed.is_empty()) {
            Some(refused) => Err(std::io::Error::other(Network::refusal(refused.ip())).into()),
            None => Ok(allowed),
        }
    }
}
