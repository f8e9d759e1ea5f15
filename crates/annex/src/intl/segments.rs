//! The boundaries of graphemes, words and sentences. A text comes as its UTF-16 units, and each answer has the segments' ends.

use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};

use crate::protocol::{Bytes, Fallible, operations};

operations! { dispatch_graphemes:
    "graphemes" => |text: Bytes| {
        Ok(Vec::from_iter(GraphemeClusterSegmenter::new().segment_utf16(&units(&text)).skip(1)))
    },
}

// Words need a dictionary of Chinese and Japanese, which is large.
operations! { dispatch_words:
    "sentences" => |text: Bytes| {
        Ok(Vec::from_iter(SentenceSegmenter::new(Default::default()).segment_utf16(&units(&text)).skip(1)))
    },
    "words" => words,
}

fn units(text: &[u8]) -> Vec<u16> {
    text.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()
}

/// It also says which segments are words, and not what is between those.
fn words(text: Bytes) -> Fallible<(Vec<usize>, Vec<bool>)> {
    let units = units(&text);
    let ends = WordSegmenter::new_auto(Default::default()).segment_utf16(&units).iter_with_word_type().skip(1);
    Ok(ends.map(|(end, ty)| (end, ty.is_word_like())).unzip())
}
