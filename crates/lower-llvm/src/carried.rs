//! What a program carries besides its code: the source of its functions, and files. Both are compressed.

use rustc_hash::FxHashSet;
use tsir::internal::{Program, SourceText};

use crate::data::Data;
use crate::emitter::Any;
use crate::options::CarriedFile;
use crate::places::{identity_of, written_symbol};

/// The source of those functions that the passes have left.
pub(crate) fn sources_of(program: &Program) -> Vec<SourceText> {
    let left: FxHashSet<_> = program.functions.values().map(written_symbol).collect();
    program.sources.iter().filter_map(|source| source.narrowed(|function| left.contains(function.as_str()))).collect()
}

impl<'l> Data<'_, 'l> {
    /// A `Compressed`.
    fn compressed(&self, bytes: &[u8]) -> Any<'l> {
        /// Higher levels take twice as long to save a twentieth.
        const LEVEL: u8 = 3;
        self.record(&[self.bytes(&miniz_oxide::deflate::compress_to_vec(bytes, LEVEL)), self.word(bytes.len() as u64)])
    }

    /// The program's `sources` and `excerpts`.
    pub fn sources(&self, sources: &[SourceText]) -> [Any<'l>; 2] {
        let texts: Vec<_> = sources.iter().map(|source| self.compressed(source.text.as_bytes())).collect();
        let numbered =
            sources.iter().zip(0..).flat_map(|(source, number)| source.excerpts.iter().map(move |it| (it, number)));
        let mut excerpts: Vec<_> =
            numbered.map(|(it, number)| (identity_of(it.function.as_str()), number, &it.range)).collect();
        excerpts.sort_by_key(|excerpt| excerpt.0);
        let excerpts = excerpts.into_iter().map(|(identity, source, range)| {
            self.record(&[
                self.word(identity),
                self.u32(source),
                self.u32(range.start as u32),
                self.u32(range.end as u32),
            ])
        });
        [self.slice(&texts), self.slice(&Vec::from_iter(excerpts))]
    }

    /// The program's `files`.
    pub fn files(&self, files: &[CarriedFile]) -> Any<'l> {
        let file = |it: &CarriedFile| self.record(&[self.bytes(it.label.as_bytes()), self.compressed(&it.contents)]);
        self.slice(&Vec::from_iter(files.iter().map(file)))
    }
}
