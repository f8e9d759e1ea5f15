//! What is known of the whole program, worked out from its functions' summaries alone, as in ThinLTO.
//!
//! Each group of facts is solved when it is first asked for. Passes ask through an [`Inquiry`], which notes the questions, so
//! that a cached result can be kept for as long as the answers are the same.

mod births;
mod callees;
mod captures;
mod classes;
mod exposure;
mod globals;
mod hotness;
mod inquiry;
mod kinds;
mod layouts;
mod reach;
mod risks;

use std::sync::{Arc, OnceLock};

pub(crate) use births::Birth;
pub(crate) use callees::PredictedCall;
pub(crate) use classes::Member;
pub use exposure::exposed_functions;
pub(crate) use globals::Contents;
pub use hotness::Demand;
pub(crate) use hotness::{Heat, Occasion};
use indexmap::IndexMap;
pub(crate) use inquiry::{Inquiry, Reliance};
pub use reach::{Builtins, Reach};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::data::{Prediction, Symbol};
use crate::feedback::Feedback;
use crate::ir::Module;
use crate::packed::{Packed, Program};
use crate::passes::Level;
use crate::pipeline::Settings;
use crate::summary::{Parts, Summary};

/// The summary of each function, in the program's order.
type Summaries = IndexMap<Symbol, Arc<Summary>, FxBuildHasher>;

fn summaries_of(program: &Program) -> Summaries {
    program.functions.iter().map(|(symbol, function)| (symbol.clone(), function.summary().clone())).collect()
}

pub(crate) struct Facts {
    level: Level,
    shows_variables: bool,
    is_trusted: bool,
    serves: Option<Demand>,
    feedback: Arc<Feedback>,
    main: Symbol,
    summaries: Summaries,
    /// The module-level variables, with what each probably holds.
    declared: FxHashMap<Symbol, Prediction>,
    /// The functions that are getting fast copies, once they have been prepared for that.
    models: FxHashMap<Symbol, Packed>,
    globals: OnceLock<globals::Globals>,
    captures: OnceLock<captures::Captures>,
    classes: OnceLock<classes::Classes>,
    births: OnceLock<FxHashMap<Symbol, Birth>>,
    callees: OnceLock<callees::Callees>,
    kinds: OnceLock<kinds::PlaceKinds>,
    layouts: OnceLock<layouts::Layouts>,
    tiers: OnceLock<hotness::Tiers>,
    risks: OnceLock<risks::Risks>,
}

impl Facts {
    pub fn of_program(program: &Program, Settings { level, shows_variables }: Settings) -> Self {
        Self {
            shows_variables,
            is_trusted: program.is_trusted,
            serves: program.serves.clone(),
            feedback: program.feedback.clone(),
            ..Self::new(program, summaries_of(program), level)
        }
    }

    pub fn of_module(module: &Module, parts: Parts, level: Level) -> Self {
        let summarize =
            |function: crate::ir::FunctionOp| (function.symbol(module), Summary::new(module, function, parts).into());
        Self::new(module.declarations(), module.functions().into_iter().map(summarize).collect(), level)
    }

    fn new(declarations: &crate::ir::Declarations, summaries: Summaries, level: Level) -> Self {
        Self {
            level,
            shows_variables: false,
            is_trusted: false,
            serves: None,
            feedback: Arc::default(),
            main: declarations.main.clone(),
            summaries,
            declared: declarations.globals.iter().map(|(global, holds)| (global.clone(), holds.clone())).collect(),
            models: FxHashMap::default(),
            globals: OnceLock::new(),
            captures: OnceLock::new(),
            classes: OnceLock::new(),
            births: OnceLock::new(),
            callees: OnceLock::new(),
            kinds: OnceLock::new(),
            layouts: OnceLock::new(),
            tiers: OnceLock::new(),
            risks: OnceLock::new(),
        }
    }

    /// Forgets the functions that cannot run, and the globals that nothing reads. Nothing may have been asked yet.
    pub fn forget_unreachable(&mut self) {
        let Some((functions, globals)) = reach::reached(&self.main, &self.summaries) else { return };
        let [functions, globals]: [FxHashSet<Symbol>; 2] =
            [functions, globals].map(|it| it.into_iter().cloned().collect());
        self.summaries.retain(|function, _| functions.contains(function));
        self.declared.retain(|global, _| globals.contains(global));
    }

    pub fn add_models(&mut self, models: impl IntoIterator<Item = Packed>) {
        self.models.extend(models.into_iter().map(|model| (model.symbol().clone(), model)));
    }

    /// Has the functions that have been seen to be hot take the place of any guess, and of any that were seen before.
    pub fn observe<'a>(&mut self, feedback: Arc<Feedback>, hot: impl Iterator<Item = (&'a Packed, Occasion)>) {
        self.tiers = hotness::observed(&feedback, hot).into();
        self.feedback = feedback;
    }

    pub fn has_function(&self, function: &Symbol) -> bool {
        self.summaries.contains_key(function)
    }

    pub fn has_global(&self, global: &Symbol) -> bool {
        self.declared.contains_key(global)
    }

    /// Whether only one function that runs once uses a global, so that it can be a variable of that function.
    pub fn is_local(&self, global: &Symbol) -> bool {
        self.globals().is_local(global)
    }

    /// Whether a function is a constructor whose first stores can be gathered.
    pub fn has_birth(&self, function: &Symbol) -> bool {
        self.births().contains_key(function)
    }

    /// Whether a function is to get a fast copy.
    pub fn is_hot(&self, function: &Symbol) -> bool {
        self.tiers().hot.contains_key(function)
    }

    pub fn is_warm(&self, function: &Symbol) -> bool {
        self.tiers().warm.contains(function)
    }

    /// What the program asks of the platform.
    pub fn demand(&self) -> Demand {
        self.tiers().demand.clone()
    }

    /// The functions that are known to run seldom.
    pub fn cold(&self) -> FxHashSet<Symbol> {
        self.tiers().cold.clone()
    }

    pub fn hottest(&self) -> FxHashSet<Symbol> {
        self.tiers().hottest.clone()
    }

    pub fn is_model(&self, function: &Symbol) -> bool {
        self.models.contains_key(function)
    }

    /// Those of a function's calls that are seen to reach any of the program's functions.
    pub fn calls_in(&self, function: &Symbol) -> Vec<PredictedCall> {
        self.callees().calls_in(&self.summaries, self.globals(), function)
    }

    fn predictions_in(&self, function: &Symbol) -> Vec<Prediction> {
        let kinds = self.kinds.get_or_init(|| kinds::PlaceKinds::new(&self.summaries, self.callees()));
        self.summaries.get_index_of(function).map_or(Vec::new(), |it| kinds.predictions(self.callees().places_of(it)))
    }

    fn callees(&self) -> &callees::Callees {
        self.callees.get_or_init(|| callees::Callees::new(&self.summaries))
    }

    fn globals(&self) -> &globals::Globals {
        self.globals.get_or_init(|| globals::Globals::new(&self.main, &self.summaries))
    }

    fn captures(&self) -> &captures::Captures {
        self.captures.get_or_init(|| captures::Captures::new(&self.summaries))
    }

    fn classes(&self) -> &classes::Classes {
        self.classes.get_or_init(|| classes::Classes::new(&self.summaries, self.globals()))
    }

    fn births(&self) -> &FxHashMap<Symbol, Birth> {
        self.births.get_or_init(|| births::plan(&self.summaries, self.classes()))
    }

    fn layouts(&self) -> &layouts::Layouts {
        self.layouts.get_or_init(|| layouts::Layouts::new(&self.summaries))
    }

    fn tiers(&self) -> &hotness::Tiers {
        self.tiers.get_or_init(|| hotness::choose(self))
    }

    fn risks(&self) -> &risks::Risks {
        self.risks.get_or_init(|| risks::Risks::new(&self.summaries))
    }
}
