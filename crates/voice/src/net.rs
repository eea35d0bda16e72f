//! Connections to addresses that users wrote. They are checked after name resolution, so a
//! public name cannot lead to a private address.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use cauce_locale::phrase;
use cauce_network::Network;
use reqwest::{
    Client, Method, RequestBuilder,
    dns::{Addrs, Name, Resolve, Resolving},
    redirect::Policy,
};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, client_async_tls_with_config,
    tungstenite::{client::IntoClientRequest, protocol::WebSocketConfig},
};
use url::Url;

pub type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// Sockets carry small messages, and the default buffer would be most of a call's memory.
pub const SOCKET_BUFFER: usize = 4096;
const LARGEST_MESSAGE: usize = 8 << 20;

#[derive(Clone)]
pub struct Net {
    rules: Rules,
    client: Client,
}

impl Net {
    pub fn new(allowed: &str) -> Result<Self> {
        let allowed: Network = allowed.parse().map_err(|why| anyhow!("--allow-net: {why}"))?;
        let rules = Rules(allowed.into());
        let client = Client::builder().no_proxy().redirect(Policy::none());
        let client = client.connect_timeout(CONNECT_TIMEOUT).dns_resolver(rules.clone()).build()?;
        Ok(Self { rules, client })
    }

    pub fn request(
        &self,
        method: Method,
        url: &str,
        headers: &[(String, String)],
    ) -> Result<RequestBuilder> {
        let url = Url::parse(url)?;
        self.rules.0.check(&url).map_err(anyhow::Error::msg)?;
        let request = self.client.request(method, url);
        Ok(headers.iter().fold(request, |request, (name, value)| request.header(name, value)))
    }

    /// A WebSocket to an `http` or `https` address.
    pub async fn socket(&self, url: &Url, headers: &[(&'static str, String)]) -> Result<Socket> {
        let mut request = url.as_str().replacen("http", "ws", 1).into_client_request()?;
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse()?);
        }
        let host = url.host_str().context("the address has no host")?;
        let host = host.trim_matches(['[', ']']);
        let port = url.port_or_known_default().context("the address has no port")?;
        let config = WebSocketConfig::default().read_buffer_size(SOCKET_BUFFER);
        let config = config.max_message_size(Some(LARGEST_MESSAGE));
        let connect = async {
            let stream = TcpStream::connect(&*self.rules.look_up(host, port).await?).await?;
            stream.set_nodelay(true)?;
            Ok(client_async_tls_with_config(request, stream, Some(config), None).await?.0)
        };
        timeout(CONNECT_TIMEOUT, connect)
            .await
            .with_context(|| phrase!("connecting took too long", "la conexión tardó demasiado"))?
    }
}

#[derive(Clone)]
struct Rules(Arc<Network>);

impl Rules {
    async fn look_up(&self, host: &str, port: u16) -> Result<Vec<SocketAddr>> {
        let mut found: Vec<_> = tokio::net::lookup_host((host, port)).await?.collect();
        found.retain(|address| self.0.allows(address.ip()));
        ensure!(
            !found.is_empty(),
            phrase!(
                "{host} is a private address: allow it with --allow-net",
                "{host} es una dirección privada: permítela con --allow-net"
            )
        );
        Ok(found)
    }
}

impl Resolve for Rules {
    fn resolve(&self, name: Name) -> Resolving {
        let rules = self.clone();
        Box::pin(async move {
            Ok(Box::new(rules.look_up(name.as_str(), 0).await?.into_iter()) as Addrs)
        })
    }
}
