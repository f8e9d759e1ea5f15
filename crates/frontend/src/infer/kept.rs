//! Keeps the predictions for a program's packages from one process to the next.
//!
//! Packages are most of a program and seldom change. They get no type errors and have no native extensions, so predictions are all
//! that inference finds in them. A package's types flow into those that import it, so one entry of the cache holds them all.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use tsir::internal::Prediction;
use xxhash_rust::xxh3::Xxh3;

use super::predict::{Numbered, Predictions};
use super::program::{ambient_scopes, files, has_unseen_globals};
use super::{Inference, infer};
use crate::db::{Db, File, file_label};
use crate::syntax::{self, BodyId};
use crate::{config, linking};

/// An entry of the cache: each different prediction, and then the bodies, which refer to those by number.
type Entry = (Vec<Prediction>, Vec<Numbered>);

/// What [`infer`] gives for a body, from the cache if it is there. Nothing is inferred for a program that is running, nor for
/// packages in one that will be compiled for what it meets.
pub(crate) fn inference(db: &dyn Db, id: BodyId) -> &Inference {
    static NOTHING: std::sync::LazyLock<Inference> = std::sync::LazyLock::new(Inference::default);
    let workspace = crate::db::Workspace::get(db);
    if workspace.run_time(db).is_some() || (!workspace.predicts_packages(db) && id.file(db).is_in_package(db)) {
        return &NOTHING;
    }
    let recalled = id.file(db).is_in_package(db).then(|| recalled(db).get(&id)).flatten();
    recalled.unwrap_or_else(|| infer(db, id))
}

/// What the cache has for the packages' bodies. If that is nothing, they are inferred and kept for next time.
#[salsa::tracked]
fn recalled(db: &dyn Db) -> FxHashMap<BodyId, Inference> {
    let Some(cache) = db.cache() else { return FxHashMap::default() };
    let packages = linking::own_modules(db).filter(|file| file.is_in_package(db) && file.text(db).is_some());
    let bodies = Vec::from_iter(packages.flat_map(|file| syntax::bodies(db, file)));
    let key = key(db, &bodies);
    if let Some((table, kept)) = cache.find(key).and_then(|bytes| postcard::from_bytes::<Entry>(&bytes).ok()) {
        let predictions = kept.iter().map(|it| Predictions::from_numbered(it, &table));
        let inferences = predictions.map(|predictions| Inference { predictions, ..Inference::default() });
        return bodies.into_iter().zip(inferences).collect();
    }
    let mut table = IndexSet::default();
    let numbered = bodies.iter().map(|&id| infer(db, id).predictions.numbered(&mut table)).collect();
    let entry: Entry = (Vec::from_iter(table), numbered);
    cache.keep(key, &postcard::to_allocvec(&entry).expect("all its fields can be written"));
    FxHashMap::default()
}

/// A hash of the packages' files and settings, and of the files that declare things for all the others.
fn key(db: &dyn Db, bodies: &[BodyId]) -> u128 {
    let ambient = ambient_scopes(db);
    let declaring = ambient.globals.iter().map(|it| it.0).chain(ambient.modules.iter().map(|it| it.1));
    let in_packages = files(db).iter().copied().filter(|file| file.is_in_package(db));
    let mut hasher = Xxh3::new();
    for file in IndexSet::<File>::from_iter(in_packages.chain(declaring.map(|id| id.file(db)))) {
        (file_label(db, file), file.text(db), config::of(db, file)).hash(&mut hasher);
    }
    for id in bodies {
        (file_label(db, id.file(db)), &id.key(db).0).hash(&mut hasher);
    }
    has_unseen_globals(db).hash(&mut hasher);
    hasher.digest128()
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::sync::{Arc, Mutex};

    use salsa::Database;
    use salsa::plumbing::FromId;
    use tsir::internal::{Cache, Program};

    use super::*;
    use crate::fixture::{frontend, generate};

    const MAIN: &str = "import { size } from './node_modules/sizes/index.mjs'; console.log(size());";
    const PACKAGE: &str = "export function size() { const items = new Uint8Array(4); return items.length; }";

    #[derive(Default)]
    struct InMemory(Mutex<FxHashMap<u128, Vec<u8>>>);

    impl Cache for InMemory {
        fn find(&self, key: u128) -> Option<Vec<u8>> {
            self.0.lock().unwrap().get(&key).cloned()
        }

        fn keep(&self, key: u128, bytes: &[u8]) {
            self.0.lock().unwrap().insert(key, bytes.to_vec());
        }
    }

    /// What a new front end makes, and whether it infers any body of the package.
    fn build(cache: &Arc<InMemory>, main: &str, package: &str) -> (Program, bool) {
        let mut frontend = frontend(main);
        frontend.set_cache(cache.clone());
        frontend.override_file(Path::new("/project/node_modules/sizes/index.mjs"), Some(package.into()));
        let program = generate(&mut frontend);
        let db = &*frontend.db;
        let mut runs =
            db.take_log().into_iter().filter(|run| db.ingredient_debug_name(run.ingredient_index()) == "infer");
        (program, runs.any(|run| BodyId::from_id(run.key_index()).file(db).is_in_package(db)))
    }

    #[test]
    fn a_package_is_inferred_again_only_if_it_or_the_globals_have_changed() {
        let cache = Arc::default();
        assert!(build(&cache, MAIN, PACKAGE).1);
        let edits = [
            (MAIN.replace("size()", "size() + 1"), PACKAGE.to_owned(), false),
            (MAIN.to_owned(), PACKAGE.replace("Uint8", "Int32"), true),
            (format!("{MAIN} declare global {{ var limit: number; }}"), PACKAGE.to_owned(), true),
        ];
        for (main, package, is_inferred) in edits {
            let (uncached, _) = build(&Arc::default(), &main, &package);
            assert_eq!(build(&cache, &main, &package), (uncached, is_inferred));
        }
    }
}
