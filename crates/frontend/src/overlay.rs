//! The caller's sources, under the texts that override them. It remembers its answers, to tell when they change.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsir::internal::abi::node::split_instance;
use xxhash_rust::xxh3::xxh3_128;

use crate::db::lock;
use crate::encoding::tidied;
use crate::sources::Sources;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Question {
    IsFile(PathBuf),
    IsFolder(PathBuf),
    List(PathBuf),
    RealPath(PathBuf),
    Resolve(String, PathBuf),
}

/// All that has been learnt from the sources.
#[derive(Serialize, Deserialize)]
pub(crate) struct Observations {
    answers: Vec<(Question, Vec<PathBuf>)>,
    contents: Vec<(Reading, Option<u128>)>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Reading {
    Text(PathBuf),
    Bytes(PathBuf),
}

pub(crate) struct Overlay {
    below: Box<dyn Sources>,
    /// By real path.
    texts: Mutex<BTreeMap<PathBuf, String>>,
    /// Each answer is some paths: for "no", none.
    answers: Mutex<FxHashMap<Question, Vec<PathBuf>>>,
    /// The hash of each file that has been read, if it could be.
    contents: Mutex<FxHashMap<Reading, Option<u128>>>,
}

/// The path from the root, without `.` and `..`. Node too removes those before it follows links.
pub fn normal(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::from("/"), |mut normal, part| {
        match part {
            Component::ParentDir => _ = normal.pop(),
            Component::CurDir => {}
            _ => normal.push(part),
        }
        normal
    })
}

impl Overlay {
    pub fn new(below: Box<dyn Sources>) -> Self {
        Self { below, texts: Mutex::default(), answers: Mutex::default(), contents: Mutex::default() }
    }

    pub fn observations(&self) -> Observations {
        Observations {
            answers: lock(&self.answers).clone().into_iter().collect(),
            contents: lock(&self.contents).clone().into_iter().collect(),
        }
    }

    /// Whether the sources would give the same answers now.
    pub fn still_shows(&self, observations: &Observations) -> bool {
        let is_same = |(reading, hash): &(Reading, _)| {
            let now = match reading {
                // A pipe could not be read again.
                Reading::Text(path) | Reading::Bytes(path)
                    if self.work_out(&Question::IsFile(path.clone())).is_empty() =>
                {
                    None
                }
                Reading::Text(path) => self.plain_text(path).ok().map(String::into_bytes),
                Reading::Bytes(path) => self.bytes(path).ok(),
            };
            now.as_deref().map(xxh3_128) == *hash
        };
        observations.contents.iter().all(is_same)
            && observations.answers.iter().all(|(question, answer)| self.work_out(question) == *answer)
    }

    fn noted<T: AsRef<[u8]>>(&self, reading: Reading, outcome: io::Result<T>) -> io::Result<T> {
        lock(&self.contents).insert(reading, outcome.as_ref().ok().map(|it| xxh3_128(it.as_ref())));
        outcome
    }

    fn plain_text(&self, path: &Path) -> io::Result<String> {
        self.text(path).map_or_else(|| self.below.read(path), Ok)
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.text(path).map_or_else(|| self.below.read_bytes(path), |text| Ok(text.into_bytes()))
    }

    pub fn set(&self, path: &Path, text: Option<String>) {
        let path = self.below.real_path(&normal(path));
        match text {
            Some(text) => lock(&self.texts).insert(path, text),
            None => lock(&self.texts).remove(&path),
        };
    }

    /// Whether there is a folder with anything in it.
    pub fn is_folder(&self, path: &Path) -> bool {
        !self.answer(Question::IsFolder(normal(path))).is_empty()
    }

    /// Says whether there were any.
    pub fn forget_changed_answers(&self) -> bool {
        lock(&self.answers).extract_if(|question, answer| self.work_out(question) != *answer).count() > 0
    }

    fn text(&self, path: &Path) -> Option<String> {
        let texts = lock(&self.texts);
        (!texts.is_empty()).then(|| texts.get(&self.below.real_path(path)).cloned())?
    }

    fn work_out(&self, question: &Question) -> Vec<PathBuf> {
        match question {
            Question::IsFile(path) => {
                Vec::from_iter((self.text(path).is_some() || self.below.is_file(path)).then(PathBuf::new))
            }
            Question::IsFolder(path) => {
                Vec::from_iter(self.work_out(&Question::List(path.clone())).first().map(|_| PathBuf::new()))
            }
            Question::List(folder) => {
                let texts = lock(&self.texts);
                let own = texts.keys().filter_map(|path| path.ancestors().find(|it| it.parent() == Some(folder)));
                own.map(Path::to_owned).chain(self.below.list(folder)).collect::<BTreeSet<_>>().into_iter().collect()
            }
            Question::RealPath(path) => vec![self.below.real_path(path)],
            Question::Resolve(specifier, importer) => Vec::from_iter(self.below.resolve(specifier, importer)),
        }
    }

    fn answer(&self, question: Question) -> Vec<PathBuf> {
        lock(&self.answers).entry(question).or_insert_with_key(|question| self.work_out(question)).clone()
    }
}

impl Sources for Overlay {
    fn read(&self, path: &Path) -> io::Result<String> {
        let path = normal(path);
        if let Some((file, module_of)) = crate::assets::behind(&path) {
            return self.read_bytes(&file).map(|bytes| module_of(&bytes));
        }
        let path = path.to_str().map_or(path.clone(), |it| split_instance(it).0.into());
        self.noted(Reading::Text(path.clone()), self.plain_text(&path)).map(tidied)
    }

    fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = normal(path);
        self.noted(Reading::Bytes(path.clone()), self.bytes(&path))
    }

    fn is_file(&self, path: &Path) -> bool {
        // `./folder/` is no file, though `./folder` may be.
        !path.as_os_str().as_encoded_bytes().ends_with(b"/") && !self.answer(Question::IsFile(normal(path))).is_empty()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.answer(Question::List(normal(folder)))
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.answer(Question::RealPath(normal(path))).remove(0)
    }

    fn resolve(&self, specifier: &str, importer: &Path) -> Option<PathBuf> {
        self.answer(Question::Resolve(specifier.into(), importer.into())).pop()
    }
}
