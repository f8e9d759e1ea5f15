//! Reading a piece with no context, so that the syntax can be fuzzed alone.

use super::cursor::{Cursor, Stop, Strictness};
use super::framing::Framing;
use super::{chunks, fields, start_line};

/// A piece of an HTTP message that is read at once.
#[derive(Clone, Copy, Debug)]
pub enum HttpPiece {
    /// The line and the fields that start a request.
    RequestHead,
    /// The same of a response.
    ResponseHead,
    /// The line before a chunk.
    ChunkSize,
    /// The fields after the last chunk.
    Trailers,
}

impl HttpPiece {
    /// How many bytes it takes at the start of these, or `None` if more are needed.
    ///
    /// # Errors
    /// The code of what is wrong with it.
    pub fn length_in(self, bytes: &[u8], is_insecure: bool) -> Result<Option<usize>, &'static str> {
        let strictness = if is_insecure { Strictness::Insecure } else { Strictness::Strict };
        let cursor = &mut Cursor::new(bytes, 0, strictness, usize::MAX);
        let read_fields = |cursor: &mut Cursor, mut framing| fields::read(cursor, &mut framing).map(drop);
        let read = match self {
            Self::RequestHead => start_line::request(cursor).and_then(|_| read_fields(cursor, Framing::of_request())),
            Self::ResponseHead => {
                start_line::response(cursor).and_then(|_| read_fields(cursor, Framing::of_response()))
            }
            Self::ChunkSize => chunks::size_line(cursor).map(drop),
            Self::Trailers => read_fields(cursor, Framing::of_trailers()),
        };
        match read {
            Ok(()) => Ok(Some(cursor.at)),
            Err(Stop::Incomplete) => Ok(None),
            Err(Stop::Fault { code, .. }) => Err(code),
        }
    }
}
