//! A program's IR, in whichever form has been needed so far.

use std::cell::OnceCell;

use tsir::Module;
use tsir::internal::Program;

/// A build works on packed functions, and never has the whole program in one pliron context. That takes hundreds of bytes
/// for each op, so the module is made only when someone asks for it.
pub(crate) enum Ir {
    /// A module can be changed through a shared reference, so once there is one it is the truth.
    Packed(Box<Program>, OnceCell<Box<Module>>),
    Unpacked(Box<Module>),
}

impl From<Program> for Ir {
    fn from(program: Program) -> Self {
        Self::Packed(program.into(), OnceCell::new())
    }
}

impl From<Module> for Ir {
    fn from(module: Module) -> Self {
        Self::Unpacked(module.into())
    }
}

impl Ir {
    pub fn module(&self) -> &Module {
        match self {
            Self::Packed(program, module) => module.get_or_init(|| program.unpack().into()),
            Self::Unpacked(module) => module,
        }
    }

    pub fn module_mut(&mut self) -> &mut Module {
        match self {
            Self::Packed(program, module) => {
                *self = Self::Unpacked(module.take().unwrap_or_else(|| program.unpack().into()));
                self.module_mut()
            }
            Self::Unpacked(module) => module,
        }
    }

    /// The program as it now is, for the passes and the code generator.
    pub fn packed(&self) -> Result<Program, tsir::Error> {
        match self {
            Self::Packed(program, module) if module.get().is_none() => Ok(Program::clone(program)),
            _ => Program::pack(self.module()),
        }
    }
}
