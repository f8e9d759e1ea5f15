//! The runtime's reader of HTTP/1.

use tsir_runtime::internal::HttpPiece::*;

/// Wherever a network cuts some bytes, their first part is incomplete or else has the verdict of the whole.
pub fn http(bytes: &[u8]) -> bool {
    let mut is_accepted = false;
    for piece in [RequestHead, ResponseHead, ChunkSize, Trailers] {
        for is_insecure in [false, true] {
            let whole = piece.length_in(bytes, is_insecure);
            is_accepted |= matches!(whole, Ok(Some(_)));
            for cut in 0..bytes.len() {
                let part = piece.length_in(&bytes[..cut], is_insecure);
                assert!(part == Ok(None) || part == whole, "{piece:?} is {whole:?}, but {part:?} if cut at {cut}");
            }
        }
    }
    is_accepted
}
