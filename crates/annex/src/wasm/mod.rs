//! WebAssembly, on wasmi.
//!
//! Nothing here calls the program. When a module calls an import, its run is *suspended*, and the answer asks the platform to
//! make the call and then to resume the run. So exceptions, stack traces and calls back into a module need no care here.

mod module;
mod runs;
mod store;

use crate::protocol::operations;

operations! { dispatch:
    "compile" => module::compile,
    "describe" => module::describe,
    "customSections" => module::custom_sections,
    "newStore" => store::new,
    "newFunction" => store::new_function,
    "newGlobal" => store::new_global,
    "newMemory" => store::new_memory,
    "newTable" => store::new_table,
    "instantiate" => store::instantiate,
    "typeOf" => store::type_of,
    "buffer" => store::buffer,
    "size" => store::size,
    "grow" => store::grow,
    "get" => store::get,
    "set" => store::set,
    "call" => runs::call,
    "resume" => runs::resume,
    "abandon" => runs::abandon,
}
