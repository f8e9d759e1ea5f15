//! What an image has, and the bytes that it is saved as.
//!
//! Those are [`MAGIC`], a hash of all that follows, the runtime's build, the other fields, and the code and data. The format
//! has no version of its own, since only the build that wrote it reads it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tsir_runtime::internal::BUILD;
use xxhash_rust::xxh3::xxh3_128;

const MAGIC: &[u8] = b"tsir image\0";

/// A compiled program, and what it needs of its host.
#[derive(Clone, Serialize, Deserialize)]
pub struct Contents {
    /// Its machine code.
    pub linked: Linked,
    /// Its entry file. A bare name is taken to be beside the host's executable.
    pub entry: PathBuf,
    /// A C function that its own source calls, if there is any.
    pub c_function: Option<String>,
    /// Whether all its loops poll.
    pub is_interruptible: bool,
    /// Its instruction set, as Rust names that.
    pub architecture: String,
    /// The extensions of the instruction set that it may use, as LLVM names them.
    pub extensions: Vec<String>,
}

/// Object files that have been joined, so that the whole can be put at any address. Each place is an offset in `bytes`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Linked {
    /// The code and constants, which need no change wherever they are, and then the data.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// Where the data starts. That is at a page, so that it can be writable while the code is not.
    pub data: usize,
    /// Where the runtime's record of the program is, if this is a whole program.
    pub program: usize,
    /// The words of the data to which the address of the whole must be added.
    pub pointers: Vec<usize>,
    /// What it uses from the runtime and from C.
    pub imports: Vec<Import>,
    /// The object files, if they describe the code to a debugger.
    pub debug_objects: Vec<DebugObject>,
}

/// A symbol of the process that loads the code.
#[derive(Clone, Serialize, Deserialize)]
pub struct Import {
    /// Its name.
    pub name: String,
    /// Whether it may be missing, and is then null.
    pub is_weak: bool,
    /// The words of the data to which its address must be added.
    pub places: Vec<usize>,
}

/// An object file whose sections say where they have been put.
#[derive(Clone, Serialize, Deserialize)]
pub struct DebugObject {
    /// The file.
    pub bytes: Vec<u8>,
    /// Its words to which the address of the whole must be added.
    pub pointers: Vec<usize>,
}

/// Adds to the words at some places, which need not be aligned.
pub(crate) fn relocate(bytes: &mut [u8], places: impl IntoIterator<Item = usize>, by: usize) {
    for place in places {
        let word = bytes[place..].first_chunk_mut().expect("the linker gives the places of words");
        *word = usize::from_ne_bytes(*word).wrapping_add(by).to_ne_bytes();
    }
}

impl Contents {
    /// The bytes that an image is saved as.
    pub fn to_bytes(&self) -> Vec<u8> {
        let name = self.entry.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let portable = Self { entry: name.into(), ..self.clone() };
        let fields = postcard::to_allocvec(&portable).expect("all its fields can be written");
        Self::sealed(&[&fields[..], &self.linked.bytes].concat())
    }

    /// Puts the header before an image's fields, code and data.
    pub fn sealed(rest: &[u8]) -> Vec<u8> {
        let mut body = postcard::to_allocvec(BUILD).expect("memory takes any text");
        body.extend(rest);
        [MAGIC, &xxh3_128(&body).to_le_bytes(), &body].concat()
    }

    /// Reads a saved image.
    ///
    /// # Errors
    /// If it is none, is damaged, or is another build's.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, &'static str> {
        const DAMAGED: &str = "the image is damaged or cut short; compile it again";
        let rest = bytes.strip_prefix(MAGIC).ok_or("this is not an image of tsir's")?;
        let (hash, body) = rest.split_first_chunk().ok_or(DAMAGED)?;
        if xxh3_128(body) != u128::from_le_bytes(*hash) {
            return Err(DAMAGED);
        }
        let (build, rest) = postcard::take_from_bytes::<&str>(body).map_err(|_| DAMAGED)?;
        if build != BUILD {
            return Err("another build of tsir has made the image; compile it again");
        }
        let (mut contents, code) = postcard::take_from_bytes::<Self>(rest).map_err(|_| DAMAGED)?;
        contents.linked.bytes = code.to_vec();
        Ok(contents)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved() -> Vec<u8> {
        let linked = Linked { bytes: vec![1, 2, 3], ..Linked::default() };
        let entry = "/private/main.ts".into();
        Contents {
            linked,
            entry,
            c_function: None,
            is_interruptible: true,
            architecture: String::new(),
            extensions: Vec::new(),
        }
        .to_bytes()
    }

    #[test]
    fn it_is_read_back_without_its_folder() {
        let contents = Contents::from_bytes(&saved()).unwrap();
        assert_eq!((contents.linked.bytes, contents.entry), (vec![1, 2, 3], "main.ts".into()));
    }

    #[test]
    fn any_changed_or_missing_byte_is_noticed() {
        for place in 0..saved().len() {
            let mut changed = saved();
            changed[place] ^= 1;
            assert!(Contents::from_bytes(&changed).is_err() && Contents::from_bytes(&saved()[..place]).is_err());
        }
    }

    #[test]
    fn another_builds_image_is_refused_as_that() {
        let body = postcard::to_allocvec(&("0123", 7)).unwrap();
        let refusal = Contents::from_bytes(&[MAGIC, &xxh3_128(&body).to_le_bytes(), &body].concat()).err();
        assert!(refusal.unwrap().starts_with("another build"));
    }
}
