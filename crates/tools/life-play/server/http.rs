//! The little of HTTP that the page needs: one GET request on each connection.

use std::collections::HashMap;
use std::io::{self, Read, Write};

use tungstenite::handshake::derive_accept_key;

/// The longest request. Browsers send the cookies of every other server on the same host, so it is generous.
const MAX_REQUEST_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 64;
/// The page may load only its own files, may not be framed, and does not pass on its address, which holds the token.
const SECURITY_HEADERS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
    Referrer-Policy: no-referrer\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Cache-Control: no-store\r\n";

pub(super) struct Request {
    pub(super) path: String,
    /// The names are in lower case.
    pub(super) headers: HashMap<String, String>,
}

impl Request {
    /// Reads a request. Returns `None` if it is malformed, too long, or not a GET.
    pub(super) fn read(stream: &mut impl Read) -> io::Result<Option<Self>> {
        let mut buffer = vec![0; MAX_REQUEST_BYTES];
        let mut length = 0;
        while let count @ 1.. = stream.read(&mut buffer[length..])? {
            length += count;
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&buffer[..length]) {
                Ok(httparse::Status::Partial) if length < MAX_REQUEST_BYTES => {}
                Ok(httparse::Status::Complete(_)) if request.method == Some("GET") => {
                    let path = request.path.unwrap_or_default().to_owned();
                    // Of two headers with one name, the first counts.
                    let headers = request.headers.iter().rev().map(|header| {
                        (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).into())
                    });
                    return Ok(Some(Self { path, headers: headers.collect() }));
                }
                _ => break,
            }
        }
        Ok(None)
    }
}

pub(super) const OK: &str = "200 OK";
pub(super) const BAD_REQUEST: &str = "400 Bad Request";
pub(super) const FORBIDDEN: &str = "403 Forbidden";
pub(super) const NOT_FOUND: &str = "404 Not Found";

pub(super) fn respond(stream: &mut impl Write, status: &str, media_type: &str, body: &str) -> io::Result<()> {
    let length = body.len();
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {length}\r\n\
         Connection: close\r\n{SECURITY_HEADERS}\r\n{body}"
    );
    stream.write_all(response.as_bytes())
}

pub(super) fn refuse(stream: &mut impl Write, status: &str) -> io::Result<()> {
    let body = format!("{status}\nOpen the whole address that life-play printed.\n");
    respond(stream, status, "text/plain", &body)
}

/// Completes the handshake of a WebSocket, whose request had this `Sec-WebSocket-Key`.
pub(super) fn accept_websocket(stream: &mut impl Write, key: &str) -> io::Result<()> {
    let response = format!(
        "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Accept: {}\r\n\r\n",
        derive_accept_key(key.as_bytes()),
    );
    stream.write_all(response.as_bytes())
}
