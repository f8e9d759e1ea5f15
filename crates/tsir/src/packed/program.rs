//! A whole program, packed.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Packed;
use crate::data::{Header, Symbol};
use crate::dialect::View;
use crate::error::Error;
use crate::facts::Demand;
use crate::feedback::Feedback;
use crate::ir::Declarations;
use crate::ir::prelude::*;
use crate::summary::Parts;

/// Every function and module-level variable of a program, across all its source files. It dereferences to all that it has
/// besides its functions.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Program {
    declarations: Declarations,
    /// The functions, by their symbols.
    pub functions: IndexMap<Symbol, Packed>,
    /// Whether it has come straight from the front end, whose ops are always given what they need. Any other program gets
    /// checks for that.
    pub is_trusted: bool,
    /// What it asks of the platform, once the passes have worked that out.
    #[serde(skip)]
    pub demand: Demand,
    /// The functions that are known to run seldom, once the passes have worked that out.
    #[serde(skip)]
    pub cold: FxHashSet<Symbol>,
    /// In the platform: what its program asks of it. Only that is optimised.
    #[serde(skip)]
    pub serves: Option<Demand>,
    /// What a profile says of it.
    #[serde(skip)]
    pub feedback: Arc<Feedback>,
    /// The functions that a profile has seen nearly all the time go to, once the passes have worked that out.
    #[serde(skip)]
    pub hottest: FxHashSet<Symbol>,
}

impl Program {
    /// A program that the front end has yet to fill.
    pub fn new(main: Symbol) -> Self {
        Self::declaring(Declarations::new(main))
    }

    fn declaring(declarations: Declarations) -> Self {
        Self {
            declarations,
            functions: IndexMap::new(),
            is_trusted: true,
            demand: Demand::new(),
            cold: FxHashSet::default(),
            serves: None,
            feedback: Arc::default(),
            hottest: FxHashSet::default(),
        }
    }

    /// Verifies and packs a module. Its blocks are put in order, and it loses those that nothing reaches.
    ///
    /// # Errors
    /// If it is malformed, or still has an op of another dialect.
    pub fn pack(module: &Module) -> Result<Self, Error> {
        module.verify()?;
        crate::verify::refuse_foreign_ops(module, |_| true).map_err(|fault| fault.into_error(module))?;
        let parts = Parts::after(module.declarations());
        let pack = |function: FunctionOp| {
            function.number_sites(module);
            function.sort_blocks(module);
            (function.symbol(module), Packed::summarizing(module, function, parts))
        };
        let functions = module.functions().into_iter().map(pack).collect();
        let declarations = module.declarations().clone();
        Ok(Self { functions, is_trusted: false, ..Self::declaring(declarations) })
    }

    /// The whole program in one context.
    pub fn unpack(&self) -> Module {
        let mut module = Module::declaring(self.declarations.clone());
        for packed in self.functions.values() {
            let function = packed.unpack_with_spans(&mut module);
            function.settle_names(&module);
            module.adopt(function);
        }
        module
    }

    /// Adds a function, replacing any with the same symbol.
    pub fn add(&mut self, function: Packed) {
        self.functions.insert(function.symbol().clone(), function);
    }

    /// Has another program run first. All passes must have run on both.
    pub fn prepend(&mut self, first: Self) {
        let start = Packed::build(Header::synthetic("<start>".into(), "".into()), |build| {
            let [_, result] = [&first.main, &self.main].map(|main| {
                let callee = build.value(View::MakeClosure { function: main.clone(), captures: Vec::new() });
                let this = build.undefined();
                build.call("main", callee, this, &[])
            });
            build.ret(result);
        });
        self.main = start.symbol().clone();
        self.globals.extend(first.declarations.globals);
        self.functions.extend(first.functions);
        self.cold.extend(first.cold);
        self.hottest.extend(first.hottest);
        self.add(start);
    }
}

impl Deref for Program {
    type Target = Declarations;

    fn deref(&self) -> &Declarations {
        &self.declarations
    }
}

impl DerefMut for Program {
    fn deref_mut(&mut self) -> &mut Declarations {
        &mut self.declarations
    }
}
