//! The form of every message between a page, a session and its workers: one line of JSON, and then any raw bytes.

use life_core::Pattern;
use life_core::format::{Format, ReadOptions, Reader, Writer};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::{Result, SessionError};

/// A JSON object, and the payload that follows it.
pub(crate) struct Message(pub(crate) Value, pub(crate) Vec<u8>);

impl Message {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        [self.0.to_string().as_bytes(), b"\n", &self.1].concat()
    }
}

impl From<Value> for Message {
    fn from(fields: Value) -> Self {
        Self(fields, Vec::new())
    }
}

impl From<SessionError> for Message {
    fn from(error: SessionError) -> Self {
        json!({ "error": error.to_string() }).into()
    }
}

/// The fields and the payload of a message.
pub(crate) fn parse<T: DeserializeOwned>(message: &[u8]) -> Result<(T, &[u8])> {
    let mut parts = message.splitn(2, |&byte| byte == b'\n');
    Ok((serde_json::from_slice(parts.next().unwrap_or_default())?, parts.next().unwrap_or_default()))
}

/// Patterns in the stream format, which loses nothing.
pub(crate) fn write_stream<'a>(patterns: impl IntoIterator<Item = &'a Pattern>) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    let mut writer = Writer::new(Format::Stream);
    for pattern in patterns {
        writer.write(pattern, &mut text).map_err(|_| SessionError::TOO_LARGE_TO_WRITE)?;
    }
    Ok(text)
}

/// The inverse of [`write_stream`].
pub(crate) fn read_stream(text: &[u8]) -> Result<Vec<Pattern>> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    Ok(Reader::new(text, ReadOptions::default())?.collect::<Result<_, _>>()?)
}
