//! Running a program that starts as bytecode.
//!
//! | Module | Has |
//! |---|---|
//! | `staged` | The program's IR, from which each function's bytecode is made when it is first called |
//! | `supplier` | What the runtime asks for those |
//! | `background` | The thread that compiles the hot functions, and the queue that it works from |
//! | `loading` | Putting its machine code in memory |

mod background;
mod loading;
mod staged;
mod supplier;

pub(crate) use self::staged::{Shelf, Staged};
pub(crate) use self::supplier::{Outset, Pace, Start};
