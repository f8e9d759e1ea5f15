//! Shows the front end, which reads only text, what is in shared libraries.

use std::collections::HashMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tsir_frontend::Sources;
use tsir_frontend::internal::{Link, Showing, may_be_library, member_label};

use super::description::Description;
use crate::link::Kit;

/// What tells a file from an earlier one at its path.
type Stamp = [i128; 4];

/// Some sources, and the insides of the libraries that they have on the disk.
pub(crate) struct Mounted<S> {
    below: S,
    read: Mutex<HashMap<PathBuf, (Stamp, Arc<Showing>)>>,
}

fn show(path: &Path) -> Showing {
    let name = path.file_name().unwrap_or_default().display();
    let description = match Description::read(path) {
        Ok(description) => description,
        Err(fault) => return Showing::Refused(format!("`{name}` {fault}")),
    };
    let mut outline = description.outline.clone();
    for link in outline.files.values_mut().flat_map(|member| member.links.values_mut().flatten().flatten()) {
        if let Link::Library(other) = link {
            *other = description.locate(path, other).to_string_lossy().into();
        }
    }
    let warning = format!(
        "`{name}` was built for another runtime, so its IR is compiled into the program; \
         `tsirc build {name} --emit shared -o {name}` renews it"
    );
    let is_current = Kit::all().any(|kit| description.suits(&kit));
    Showing::Usable(outline, (!is_current).then_some(warning))
}

impl<S: Sources> Mounted<S> {
    pub fn new(below: S) -> Self {
        Self { below, read: Mutex::default() }
    }

    fn library(&self, path: &Path) -> Option<Arc<Showing>> {
        let file = (may_be_library(path) && self.below.is_file(path)).then(|| path.metadata().ok())??;
        let stamp = [file.ino().into(), file.len().into(), file.ctime().into(), file.ctime_nsec().into()];
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if read.get(path).is_none_or(|earlier| earlier.0 != stamp) {
            read.insert(path.into(), (stamp, show(path).into()));
        }
        Some(read[path].1.clone())
    }

    fn member(&self, path: &Path) -> Option<String> {
        path.ancestors().skip(1).find_map(|library| match &*self.library(library)? {
            Showing::Usable(outline, _) => Some(outline.files.get(&member_label(library, path)?)?.text.clone()),
            Showing::Refused(_) => None,
        })
    }
}

impl<S: Sources> Sources for Mounted<S> {
    fn read(&self, path: &Path) -> io::Result<String> {
        match self.library(path) {
            Some(showing) => Ok(serde_json::to_string(&*showing)?),
            None => self.member(path).map_or_else(|| self.below.read(path), Ok),
        }
    }

    fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.below.read_bytes(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.below.is_file(path) || self.member(path).is_some()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.below.list(folder)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.below.real_path(path)
    }

    fn resolve(&self, specifier: &str, importer: &Path) -> Option<PathBuf> {
        self.below.resolve(specifier, importer)
    }
}
