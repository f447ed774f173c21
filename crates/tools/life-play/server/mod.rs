//! The web server: it serves the page, and carries out the page's commands over a WebSocket.
//!
//! Any web site that the user visits can send requests to a local port, and so can other users of the computer.
//! [`access`] keeps them out. No command reads or writes a file: the page sends a file's bytes, and gets bytes back.

mod access;
mod http;

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use access::Access;
use http::Request;
use life_core::Pattern;
use life_session::{Client, Controller, Session};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use crate::host::STACK_BYTES;

/// The longest message from the page, which limits the size of a dropped file. `connection.js` has the same limit.
const MAX_MESSAGE_BYTES: usize = 32 << 20;
const MAX_CONNECTIONS: usize = 64;
/// How long a connection may stay silent before it has sent a request.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// The pause after a failure to accept a connection, which may last until another connection closes.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(50);
const SOCKET_PATH: &str = "socket";

/// A server on the loopback interface. Its threads run until the process ends.
pub(crate) struct Server {
    access: Access,
    controller: Mutex<Controller>,
}

impl Server {
    /// Starts to serve `session` on `port` of 127.0.0.1, or on any free port if that is 0.
    pub(crate) fn start(session: Session, port: u16) -> io::Result<Arc<Self>> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let access = Access::new(listener.local_addr()?.port())?;
        let server = Arc::new(Self { access, controller: Mutex::new(Controller::new(session)) });
        let shared = server.clone();
        thread::Builder::new().spawn(move || accept_connections(&listener, &shared))?;
        Ok(server)
    }

    /// The address of the page, with its secret token.
    pub(crate) fn url(&self) -> String {
        self.access.url()
    }

    /// Whether the user has pressed Done.
    pub(crate) fn is_done(&self) -> bool {
        self.controller.try_lock().is_ok_and(|controller| controller.is_done)
    }

    /// Stops any computation, and returns the pattern as it is now.
    pub(crate) fn finish(&self) -> Arc<Pattern> {
        self.controller().finish()
    }

    fn controller(&self) -> MutexGuard<'_, Controller> {
        self.controller.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn accept_connections(listener: &TcpListener, server: &Arc<Server>) {
    for stream in listener.incoming() {
        let Ok(stream) = stream else {
            thread::sleep(ACCEPT_RETRY_DELAY);
            continue;
        };
        // Each connection holds one reference, so their number is known without a counter.
        if Arc::strong_count(server) <= MAX_CONNECTIONS {
            let server = server.clone();
            // A connection that fails concerns only its own client, which sees it close.
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || _ = serve(stream, &server));
        }
    }
}

/// Answers the one request of a connection.
fn serve(mut stream: TcpStream, server: &Server) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(REQUEST_TIMEOUT))?;
    let Some(request) = Request::read(&mut stream)? else {
        return http::refuse(&mut stream, http::BAD_REQUEST);
    };
    let Some(path) = server.access.admit(&request) else {
        return http::refuse(&mut stream, http::FORBIDDEN);
    };
    if path != SOCKET_PATH {
        return match life_web::play_file(path) {
            Some((media_type, body)) => http::respond(&mut stream, http::OK, media_type, body),
            None => http::refuse(&mut stream, http::NOT_FOUND),
        };
    }
    // A browser always names the origin of a WebSocket, and `admit` has checked it.
    match (request.headers.get("origin"), request.headers.get("sec-websocket-key")) {
        (Some(_), Some(key)) => http::accept_websocket(&mut stream, key)?,
        (None, _) => return http::refuse(&mut stream, http::FORBIDDEN),
        (_, None) => return http::refuse(&mut stream, http::BAD_REQUEST),
    }
    stream.set_read_timeout(None)?;
    converse(stream, server).map_err(io::Error::other)
}

/// Sends one reply for each message, until the page closes the connection.
fn converse(stream: TcpStream, server: &Server) -> tungstenite::Result<()> {
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let mut socket = WebSocket::from_raw_socket(stream, Role::Server, Some(config));
    let mut client = Client::default();
    loop {
        let message = match socket.read() {
            Ok(message @ (Message::Text(_) | Message::Binary(_))) => message.into_data(),
            Ok(_) => continue,
            Err(tungstenite::Error::Capacity(_)) => {
                let reason = "the message is too long".into();
                return socket.close(Some(CloseFrame { code: CloseCode::Size, reason }));
            }
            Err(error) => return Err(error),
        };
        let mut controller = server.controller();
        let reply = controller.answer(&mut client, &message);
        // After Done the lock is held until the reply has gone, because the process ends as soon as it is free.
        let _last_reply = controller.is_done.then_some(controller);
        socket.send(Message::binary(reply))?;
    }
}

#[cfg(test)]
mod tests;
