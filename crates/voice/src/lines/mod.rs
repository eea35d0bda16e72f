//! The ways a caller reaches us. Each plays audio in order, drops it on `Clear`, and says when it
//! has reached a mark.

pub mod asterisk;
pub mod browser;
pub mod twilio;

use std::time::Duration;

use anyhow::{Context, Result};
use axum::extract::{
    WebSocketUpgrade,
    ws::{Message, WebSocket},
};
use cauce_signal::{Entry, Exit};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::net::SOCKET_BUFFER;

/// How long a new connection has to say which call it is.
const INTRODUCTION: Duration = Duration::from_secs(10);
/// A caller's connection that takes nothing for this long is gone.
const WRITE_TIMEOUT: Duration = Duration::from_secs(5);
const LARGEST_MESSAGE: usize = 64 << 10;

pub enum Input {
    Audio(Vec<i16>),
    Digit(char),
    Mark(u64),
    Malformed,
    Closed,
}

pub enum Output {
    Audio(Vec<i16>),
    Mark(u64),
    Clear,
}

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

fn digit(key: char) -> Input {
    if matches!(key, '0'..='9' | '*' | '#') { Input::Digit(key) } else { Input::Malformed }
}

fn limited(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    let upgrade = upgrade.read_buffer_size(SOCKET_BUFFER).max_frame_size(LARGEST_MESSAGE);
    upgrade.max_message_size(LARGEST_MESSAGE)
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
