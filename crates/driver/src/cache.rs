//! What earlier builds have made, on disk: packages' predictions, functions after their passes, and object files.
//!
//! Any number of builds may share the folder: a file is renamed into place whole, and ends with a hash of itself. The
//! cache is only ever a help, so whatever goes wrong with it is ignored.

use std::fs::{self, File};
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tsir::internal::Cache;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const LIMIT: u64 = 1 << 30;
/// Each shelf is a folder that is trimmed on its own, so that no build reads the whole cache.
const SHELVES: u128 = 64;
/// A file counts as taking at least this much.
const DISK_BLOCK: u64 = 4096;

pub(crate) struct DiskCache {
    folder: PathBuf,
    limit: u64,
    /// Tells this compiler from any other build of it.
    compiler: u128,
}

impl DiskCache {
    pub fn open(folder: &Path) -> Option<Self> {
        let metadata = std::env::current_exe().ok()?.metadata().ok()?;
        let mut hasher = Xxh3::new();
        (env!("CARGO_PKG_VERSION"), metadata.len(), metadata.modified().ok()?).hash(&mut hasher);
        Some(Self { folder: folder.join("units"), limit: LIMIT, compiler: hasher.digest128() })
    }

    fn path(&self, key: u128) -> PathBuf {
        let key = key ^ self.compiler;
        self.folder.join(format!("{:02x}/{key:032x}", key % SHELVES))
    }

    fn write(&self, key: u128, object: &[u8]) -> Option<()> {
        let path = self.path(key);
        let shelf = path.parent().filter(|shelf| fs::create_dir_all(shelf).is_ok())?;
        let mut draft = tempfile::NamedTempFile::new_in(shelf).ok()?;
        draft.write_all(&[object, &xxh3_64(object).to_le_bytes()].concat()).ok()?;
        draft.persist(&path).ok()?;
        self.trim(shelf)
    }

    /// Removes the files that were used longest ago, until the shelf is within its share of the limit.
    fn trim(&self, shelf: &Path) -> Option<()> {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len().max(DISK_BLOCK), entry.path()))
        };
        let mut files: Vec<_> = fs::read_dir(shelf).ok()?.flatten().filter_map(describe).collect();
        let mut size = 0;
        files.sort();
        for (_, length, path) in files.into_iter().rev() {
            size += length;
            if size > self.limit / SHELVES as u64 {
                let _ = fs::remove_file(path);
            }
        }
        Some(())
    }
}

impl Cache for DiskCache {
    fn find(&self, key: u128) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.path(key)).ok()?;
        let (object, hash) = bytes.split_last_chunk()?;
        bytes.truncate((xxh3_64(object) == u64::from_le_bytes(*hash)).then_some(object.len())?);
        let _ = File::open(self.path(key)).and_then(|file| file.set_modified(SystemTime::now()));
        Some(bytes)
    }

    fn keep(&self, key: u128, bytes: &[u8]) {
        self.write(key, bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_file_is_not_found() {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache::open(folder.path()).unwrap();
        cache.keep(1, b"object");
        assert_eq!((cache.find(1), cache.find(2)), (Some(b"object".to_vec()), None));
        let whole = fs::read(cache.path(1)).unwrap();
        fs::write(cache.path(1), &whole[1..]).unwrap();
        assert_eq!(cache.find(1), None);
    }

    #[test]
    fn the_oldest_files_make_way() {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache { limit: 2 * DISK_BLOCK * SHELVES as u64, ..DiskCache::open(folder.path()).unwrap() };
        let keys = [0, SHELVES, 2 * SHELVES];
        keys[..2].iter().for_each(|&key| cache.keep(key, b"object"));
        File::open(cache.path(keys[1])).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        cache.keep(keys[2], b"object");
        assert_eq!(keys.map(|key| cache.find(key).is_some()), [true, false, true]);
    }
}
