//! Decides which requests may reach the session.
//!
//! | Check | Keeps out |
//! |---|---|
//! | the path starts with a random token | other users and programs, which can find the port |
//! | `Host` names the loopback interface, on any port so that a tunnel works | a site whose name has been pointed at 127.0.0.1 (DNS rebinding) |
//! | `Origin`, if present, is that host and port | the scripts of other sites |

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
        let (token, path) = request.path.split('?').next()?.strip_prefix('/')?.split_once('/')?;
        let host = request.headers.get("host")?;
        let name = host
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(&**host, |(name, _)| name);
        let is_admitted = self.is_token(token)
            && matches!(name, "127.0.0.1" | "localhost" | "[::1]")
            && request
                .headers
                .get("origin")
                .is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
        is_admitted.then_some(path)
    }

    /// Compares every byte, so that the time taken does not tell how much of a guess is right.
    fn is_token(&self, text: &str) -> bool {
        let difference =
            text.bytes().zip(self.token.bytes()).fold(0, |any, (own, other)| any | (own ^ other));
        text.len() == self.token.len() && difference == 0
    }
}
