//! The ways a caller reaches us.

pub mod asterisk;
pub mod browser;
pub mod twilio;

use std::time::Duration;

use anyhow::{Context, Result};
use axum::extract::{
    WebSocketUpgrade,
    ws::{Message, WebSocket},
};
use cauce_audio::frames::{Input, Output};
use cauce_signal::{Entry, Exit};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::net::SOCKET_BUFFER;

/// How long a new connection has to say which call it is.
const INTRODUCTION: Duration = Duration::from_secs(10);
/// A caller's connection that takes nothing for this long is gone.
const WRITE_TIMEOUT: Duration = Duration::from_secs(5);
const LARGEST_MESSAGE: usize = 64 << 10;

pub trait Line: Send {
    /// Loses nothing if it is dropped before it finishes.
    fn receive(&mut self) -> impl Future<Output = Input> + Send;

    fn send(&mut self, output: Output) -> impl Future<Output = Result<()>> + Send;

    /// Ends our part in the call. On an error the caller is still with us.
    fn leave(&mut self, exit: &Exit) -> impl Future<Output = Result<()>> + Send;

    /// For a line that can show the record as it is written.
    fn show(&mut self, _: &Entry) -> impl Future<Output = Result<()>> + Send {
        async { Ok(()) }
    }
}

fn limited(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    let upgrade = upgrade.read_buffer_size(SOCKET_BUFFER).max_frame_size(LARGEST_MESSAGE);
    upgrade.max_message_size(LARGEST_MESSAGE)
}

/// The next text or binary message, unless the connection is over.
async fn read(socket: &mut WebSocket) -> Option<Message> {
    loop {
        match socket.recv().await?.ok()? {
            Message::Ping(_) | Message::Pong(_) => {}
            Message::Close(_) => return None,
            message => return Some(message),
        }
    }
}

async fn write(socket: &mut WebSocket, message: Message) -> Result<()> {
    Ok(timeout(WRITE_TIMEOUT, socket.send(message)).await??)
}

/// The first message that has the expected shape.
async fn introduction<T: DeserializeOwned>(socket: &mut WebSocket) -> Result<T> {
    let wait = async {
        loop {
            let message = socket.recv().await.context("the connection closed at once")??;
            if let Ok(introduction) = serde_json::from_slice(&message.into_data()) {
                return Ok(introduction);
            }
        }
    };
    timeout(INTRODUCTION, wait).await.context("the connection never said which call it is")?
}
