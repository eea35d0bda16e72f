//! The voice host: sockets, audio and clocks around the engine, which takes every decision.

mod disk;
mod engine;
mod folder;
mod host;
mod http;
mod lines;
mod logging;
mod metrics;
mod net;
mod options;
mod playout;
mod providers;
mod server;
mod session;
mod spool;
mod workspace;

use std::{net::SocketAddr, process::ExitCode, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use clap::Parser;
use host::Host;
use options::Options;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::{
    net::TcpListener,
    runtime::Builder,
    signal::unix::{SignalKind, signal},
    time::timeout,
};

/// What is not delivered by then stays in the spool for the next start.
const LAST_DELIVERY: Duration = Duration::from_secs(10);

fn main() -> ExitCode {
    let options = Options::parse();
    logging::start();
    let runtime =
        Builder::new_multi_thread().worker_threads(options.threads.get()).enable_all().build();
    match runtime.map_err(Into::into).and_then(|runtime| runtime.block_on(serve(options))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(options: Options) -> Result<()> {
    // A call holds about five descriptors, and the usual soft limit is 1,024.
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).unwrap_or_default();
    #[allow(deprecated, reason = "the post-quantum provider adds minutes to every cold build")]
    rustls::crypto::ring::default_provider().install_default().unwrap_or_default();

    let listener = bind(options.listen).await?;
    let address = listener.local_addr()?;
    let host = Arc::new(Host::new(options, address).await?);
    if let Some(address) = host.options.audio_socket {
        let listener = bind(address).await?;
        eprintln!("AudioSocket on {}", listener.local_addr()?);
        tokio::spawn(lines::asterisk::accept(host.clone(), listener));
    }
    let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap_or_default());
    tokio::spawn(axum::serve(listener, http::routes(host.clone())).into_future());

    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let mut stop =
        async || tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} };
    eprintln!("listening on http://{address}");
    if host.options.control_key.is_none() {
        eprintln!("Test calls: {}#key={}", host.url("/"), host.control_key);
    }
    // These two may hold their thread for seconds, so they stay on this one, which has no calls.
    tokio::select! {
        () = workspace::keep_current(&host) => {}
        () = spool::keep_delivering(&host) => {}
        () = async { stop().await; host.drain(stop()).await } => {}
    }
    if timeout(LAST_DELIVERY, spool::deliver_all(&host)).await != Ok(true) {
        tracing::warn!(event = "records_left");
    }
    Ok(())
}

async fn bind(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))
}
