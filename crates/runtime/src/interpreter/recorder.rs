//! All the probes of one script.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::probe::Probe;
use crate::abi::feedback::{Observation, Role};
use crate::vm::context::Context;
use crate::vm::interpreted::ScriptFunction;
use crate::vm::object::{Object, Shape};
use crate::vm::value::Value;

type Probes = BTreeMap<(u32, Role), Box<Probe>>;

pub(super) struct Recorder {
    script: Object,
    /// Whether it notes how objects grow and which keys they have. That keeps some of them alive, and only a profile needs it.
    pub is_thorough: bool,
    /// By function. All the copies of one function share its probes.
    functions: RefCell<BTreeMap<String, Probes>>,
    /// The number of each list of keys, with how many of those are inline.
    layouts: RefCell<FxHashMap<(Vec<u64>, usize), u32>>,
}

impl Recorder {
    pub fn new(script: Object, is_thorough: bool) -> Self {
        Self { script, is_thorough, functions: RefCell::default(), layouts: RefCell::default() }
    }

    /// The probe of an op, which stays where it is for as long as the recorder.
    pub fn probe(&self, function: &str, site: u32, role: Role, subject: Value) -> *const Probe {
        let mut functions = self.functions.borrow_mut();
        let probes = functions.entry(function.into()).or_default();
        &raw const **probes.entry((site, role)).or_insert_with(|| Box::new(Probe::new(role, subject)))
    }

    /// The function of its script that a value is a closure of.
    #[inline]
    pub fn function_of(&self, value: Value) -> Option<*const ScriptFunction> {
        let function = value.as_function()?.info()?.of_script()?;
        (function.script == self.script).then_some(function)
    }

    pub fn number_of_layout(&self, shape: Shape) -> Option<u32> {
        self.is_thorough.then(|| {
            let keys = Vec::from_iter((0..shape.len()).map(|slot| shape.entry(slot).0.value().bits()));
            let mut layouts = self.layouts.borrow_mut();
            let next = layouts.len() as u32;
            *layouts.entry((keys, shape.len().min(shape.capacity as usize))).or_insert(next)
        })
    }

    /// What the ops of a function have met so far.
    pub fn observations(&self, cx: &mut Context, function: &str) -> Vec<Observation> {
        let functions = self.functions.borrow();
        let probes = functions.get(function).into_iter().flatten();
        probes.filter_map(|(&(site, _), probe)| probe.observation(cx, site)).collect()
    }

    /// The same, for each function that has run.
    #[cfg(feature = "embedding")]
    pub fn all_observations(&self, cx: &mut Context) -> BTreeMap<String, Vec<Observation>> {
        self.functions.borrow().keys().map(|function| (function.clone(), self.observations(cx, function))).collect()
    }
}
