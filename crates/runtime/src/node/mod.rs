//! What Node adds to the language: the event loop, `process`, `console`, timers and the loading of modules.

pub mod atomics;
pub mod bells;
pub mod call_site;
mod checks;
pub mod console;
pub mod event_loop;
pub mod failure;
pub mod family;
pub mod globals;
pub mod inspect;
pub mod messages;
pub mod modules;
pub mod output;
pub mod pool;
pub mod process;
pub mod reactor;
pub mod surroundings;
pub mod timers;
