//! One of a target's processors.

use std::hash::{Hash, Hasher};
use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::targets::{self as llvm, CodeModel, RelocMode, TargetMachine, TargetTriple};

use super::{TARGETS, Target};

/// The name of whichever processor the compiler runs on.
pub const NATIVE: &str = "native";

/// What code is made for.
#[derive(Clone, Copy)]
pub struct Processor {
    /// Its instruction set.
    pub target: &'static dyn Target,
    /// One of that target's processors, or [`NATIVE`] if the target is the host's.
    pub name: &'static str,
}

impl Processor {
    /// The one that a target's files are made for by default.
    pub fn usual(target: &'static dyn Target) -> Self {
        Self { target, name: target.processors()[0] }
    }

    /// The extensions of the instruction set that code for it may use unasked, as LLVM names them.
    pub fn extensions(self) -> Vec<String> {
        if self.name == NATIVE {
            let (_, features) = self.for_llvm();
            return features.split(',').filter_map(|name| Some(name.strip_prefix('+')?.into())).collect();
        }
        let Some((earlier, more)) = self.target.extends(self.name) else { return Vec::new() };
        Self { name: earlier, ..self }.extensions().into_iter().chain(more.split(' ').map(Into::into)).collect()
    }

    /// LLVM's name for it, and how it differs from what that implies.
    fn for_llvm(self) -> (String, String) {
        match self.name {
            NATIVE => {
                (TargetMachine::get_host_cpu_name().to_string(), TargetMachine::get_host_cpu_features().to_string())
            }
            name => (name.into(), self.target.tuning(name).into()),
        }
    }

    /// LLVM's code generator for it.
    pub(crate) fn machine(self, optimizes: bool) -> Result<TargetMachine, String> {
        static INITIALIZED: Once = Once::new();
        INITIALIZED.call_once(|| TARGETS.iter().for_each(|target| target.initialize()));
        let (triple, (name, features)) = (TargetTriple::create(self.target.triple()), self.for_llvm());
        let level = if optimizes { OptimizationLevel::Default } else { OptimizationLevel::None };
        let target = llvm::Target::from_triple(&triple).map_err(|error| error.to_string())?;
        target
            .create_target_machine(&triple, &name, &features, level, RelocMode::PIC, CodeModel::Small)
            .ok_or("LLVM has no such target".into())
    }
}

/// Machines may share a cache, and [`NATIVE`] means another processor on each.
impl Hash for Processor {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.target, self.for_llvm()).hash(hasher);
    }
}
