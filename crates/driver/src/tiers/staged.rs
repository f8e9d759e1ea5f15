//! A program's IR while that program runs, and the bytecode that has been made from it.

use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsir::internal::abi::bytecode::{Declaration, Routine};
use tsir::internal::{self as ir, Cache, LazyProgram, Packed, SourceText, Symbol};
use tsir_lower_bytecode::internal::{Flavor, declaration, lower, with_stack_for};

use crate::cache::DiskCache;

/// Where a program's IR and its bytecode are kept for later processes.
pub(crate) struct Shelf {
    cache: DiskCache,
    /// That of the IR. The bytecode's is its complement.
    key: u128,
}

impl Shelf {
    pub fn new(cache: DiskCache, key: u128) -> Self {
        Self { cache, key }
    }
}

/// What runs of a program have needed of its written functions. With this, a like run does not read the IR.
#[derive(Default, Serialize, Deserialize)]
struct Made {
    declarations: FxHashMap<String, Declaration>,
    routines: FxHashMap<String, Routine>,
    observing_routines: FxHashMap<String, Routine>,
    /// Whether it has more than the shelf has.
    #[serde(skip)]
    has_grown: bool,
}

impl Made {
    fn routines(&mut self, flavor: Flavor) -> &mut FxHashMap<String, Routine> {
        if flavor == Flavor::Observing { &mut self.observing_routines } else { &mut self.routines }
    }
}

type Load = Box<dyn FnOnce() -> Vec<LazyProgram> + Send>;

/// The programs that make up one, with the functions that the optimiser has added to them.
pub(crate) struct Staged {
    /// In the order in which they run: any of the platform, and then the program's own.
    pub programs: LazyLock<Vec<LazyProgram>, Load>,
    pub mains: Vec<String>,
    pub sources: Vec<SourceText>,
    /// The generic copies and the continuations.
    derived: Mutex<FxHashMap<Symbol, Packed>>,
    made: Mutex<Made>,
    /// The functions that have run on bytecode from the shelf, and that the passes have yet to see.
    unseen: Mutex<Vec<Symbol>>,
    shelf: OnceLock<Shelf>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn lazily(programs: Vec<ir::Program>, settings: ir::Settings) -> Vec<LazyProgram> {
    programs.into_iter().map(|program| LazyProgram::new(program, settings)).collect()
}

impl Staged {
    pub fn new(programs: Vec<ir::Program>, settings: ir::Settings) -> Self {
        let mains = programs.iter().map(|program| program.main.to_string()).collect();
        let sources = programs.iter().flat_map(|program| program.sources.iter().cloned()).collect();
        Self::with(Box::new(move || lazily(programs, settings)), mains, sources, Made::default())
    }

    fn with(load: Load, mains: Vec<String>, sources: Vec<SourceText>, made: Made) -> Self {
        let (derived, unseen, shelf) = Default::default();
        Self { programs: LazyLock::new(load), mains, sources, derived, made: Mutex::new(made), unseen, shelf }
    }

    /// One that an earlier process has kept. Its IR is decoded only if it is needed.
    pub fn recall(shelf: Shelf, settings: ir::Settings) -> Option<Self> {
        let (mains, sources, made) = postcard::from_bytes(&shelf.cache.find(!shelf.key)?).ok()?;
        let bytes = shelf.cache.find(shelf.key)?;
        let load = move || lazily(postcard::from_bytes(&bytes).expect("this build has written them"), settings);
        Some(Self { shelf: shelf.into(), ..Self::with(Box::new(load), mains, sources, made) })
    }

    pub fn programs_as_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(&Vec::from_iter(self.programs.iter().map(LazyProgram::source)))
            .expect("memory takes any bytes")
    }

    /// Puts what [`Self::programs_as_bytes`] has given on a shelf, which is then the one for the bytecode too.
    pub fn keep_on(&self, shelf: Shelf, programs: &[u8]) {
        shelf.cache.keep(shelf.key, programs);
        self.shelf.get_or_init(|| shelf);
    }

    pub fn keep_bytecode(&self) {
        let made = lock(&self.made);
        if let Some(shelf) = self.shelf.get().filter(|_| made.has_grown) {
            let bytes = postcard::to_allocvec(&(&self.mains, &self.sources, &*made)).expect("memory takes any bytes");
            shelf.cache.keep(!shelf.key, &bytes);
        }
    }

    /// The position of the program that has a function, or the one that it is derived from.
    pub fn position_of(&self, function: &Symbol) -> usize {
        let written = Symbol::from(function.written());
        self.programs.iter().position(|it| it.source().functions.contains_key(&written)).expect("its code has named it")
    }

    pub fn add_derived<'a>(&self, functions: impl Iterator<Item = &'a Packed>) {
        lock(&self.derived).extend(functions.map(|function| (function.symbol().clone(), function.clone())));
    }

    /// Shows the passes all the functions that have run, since their predictions come from those.
    pub fn catch_up(&self) -> Result<(), tsir::Error> {
        let unseen = std::mem::take(&mut *lock(&self.unseen));
        unseen.iter().try_for_each(|function| self.canonical(function).map(drop))
    }

    /// Makes the bytecode that the program's own modules are likely to need as they load, for a thread that is to keep ahead of the
    /// program. That is their top-level code, and the functions that are so large that they most likely wrap a whole package.
    pub fn prepare_modules(&self) -> Result<(), tsir::Error> {
        const LARGE: usize = 3000;
        let Some(program) = self.programs.last() else { return Ok(()) };
        let is_likely = |it: &&Packed| it.symbol().is_top_level() || it.summary().size >= LARGE;
        let mut likely = Vec::from_iter(program.reachable().filter(is_likely));
        likely.sort_by_key(|function| std::cmp::Reverse(function.summary().size));
        let is_needed = |function: &&str| !lock(&self.made).routines.contains_key(*function);
        let mut needed = likely.into_iter().map(|function| function.symbol().as_str()).filter(is_needed);
        needed.try_for_each(|function| self.routine(function, Flavor::Plain).map(drop))
    }

    /// It may be called with little of the stack left.
    fn canonical(&self, function: &Symbol) -> Result<Packed, tsir::Error> {
        let program = &self.programs[self.position_of(function)];
        with_stack_for(&program.source().functions[&Symbol::from(function.written())], || program.canonical(function))
    }

    pub fn declaration(&self, name: &str) -> Declaration {
        let function = Symbol::from(name);
        if let Some(known) = lock(&self.made)
            .declarations
            .get(name)
            .cloned()
            .or_else(|| lock(&self.derived).get(&function).map(declaration))
        {
            return known;
        }
        let new = match self.programs[self.position_of(&function)].source().functions.get(&function) {
            Some(written) => declaration(written),
            None => {
                declaration(&self.canonical(&function).expect("it has been made along with the code that names it"))
            }
        };
        lock(&self.made).declarations.insert(name.into(), new.clone());
        new
    }

    /// A generic copy always observes, since its function may be compiled again.
    pub fn routine(&self, name: &str, flavor: Flavor) -> Result<Routine, tsir::Error> {
        let function = Symbol::from(name);
        let lowered = |function: &Packed, flavor| with_stack_for(function, || lower(function, flavor));
        if let Some(known) = lock(&self.made).routines(flavor).get(name).cloned() {
            lock(&self.unseen).push(function);
            return Ok(known);
        }
        let derived = lock(&self.derived).get(&function).cloned();
        if let Some(derived) = derived {
            return Ok(lowered(&derived, Flavor::Observing));
        }
        let new = lowered(&self.canonical(&function)?, flavor);
        let mut made = lock(&self.made);
        made.routines(flavor).insert(name.into(), new.clone());
        made.has_grown = true;
        Ok(new)
    }
}
