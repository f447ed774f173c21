//! The little of HTTP that the page needs: one GET request on each connection.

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
    headers: Vec<(String, String)>,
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
                    return Ok(Some(Self::from_parsed(&request)));
                }
                _ => break,
            }
        }
        Ok(None)
    }

    fn from_parsed(request: &httparse::Request<'_, '_>) -> Self {
        let to_pair = |header: &httparse::Header<'_>| {
            (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).into_owned())
        };
        Self {
            path: request.path.unwrap_or_default().to_owned(),
            headers: request.headers.iter().map(to_pair).collect(),
        }
    }

    /// The value of a header, whose name must be given in lower case.
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own_name, _)| own_name == name).map(|(_, value)| value.as_str())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Status {
    Ok,
    BadRequest,
    Forbidden,
    NotFound,
}

impl Status {
    fn line(self) -> &'static str {
        match self {
            Self::Ok => "200 OK",
            Self::BadRequest => "400 Bad Request",
            Self::Forbidden => "403 Forbidden",
            Self::NotFound => "404 Not Found",
        }
    }
}

pub(super) fn respond(
    stream: &mut impl Write,
    status: Status,
    media_type: &str,
    body: &str,
) -> io::Result<()> {
    let response = format!(
        "HTTP/1.1 {}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {}\r\n\
         Connection: close\r\n{SECURITY_HEADERS}\r\n{body}",
        status.line(),
        body.len(),
    );
    stream.write_all(response.as_bytes())
}

pub(super) fn refuse(stream: &mut impl Write, status: Status) -> io::Result<()> {
    let body = format!("{}\nOpen the whole address that life-play printed.\n", status.line());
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
