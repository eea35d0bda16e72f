//! What every request of the command has in common.

use ureq::{
    Agent,
    config::ConfigBuilder,
    tls::{RootCerts, TlsConfig},
    typestate::AgentScope,
};

/// Any status is an answer, and no redirect is followed.
#[expect(deprecated, reason = "the other provider adds minutes of C to every fresh build")]
pub fn settings() -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    Agent::config_builder().tls_config(tls.build()).http_status_as_error(false).max_redirects(0)
}
