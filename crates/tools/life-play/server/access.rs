//! Decides which requests may reach the session.
//!
//! | Check | Keeps out |
//! |---|---|
//! | the path starts with a random token | other users and programs, which can find the port |
//! | `Host` is this server | a site whose name has been pointed at 127.0.0.1 (DNS rebinding) |
//! | `Origin`, if present, is this server | the scripts of other sites |

use std::io;

use super::http::Request;

const TOKEN_BYTES: usize = 16;

pub(super) struct Access {
    port: u16,
    token: String,
}

impl Access {
    pub(super) fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; TOKEN_BYTES];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// The part of the path after the token, if the request passes every check.
    pub(super) fn admit<'a>(&self, request: &'a Request) -> Option<&'a str> {
        let (token, path) = request.path.strip_prefix('/')?.split_once('/')?;
        let is_own_origin =
            |origin: &String| origin.strip_prefix("http://").is_some_and(|host| self.is_own(host));
        let is_admitted = self.is_token(token)
            && request.headers.get("host").is_some_and(|host| self.is_own(host))
            && request.headers.get("origin").is_none_or(is_own_origin);
        is_admitted.then_some(path)
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }

    /// Compares every byte, so that the time taken does not tell how much of a guess is right.
    fn is_token(&self, text: &str) -> bool {
        let difference =
            text.bytes().zip(self.token.bytes()).fold(0, |any, (own, other)| any | (own ^ other));
        text.len() == self.token.len() && difference == 0
    }
}
