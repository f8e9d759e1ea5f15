//! A host with no compiler in it. `load-image FILE NAME` calls the `greet` of a program that has been saved as an image.
//!
//! `tests/greet.rs` saves one, as a `build.rs` might.

use std::error::Error;

use tsir_host::{Host, Image};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, name] = &Vec::from_iter(std::env::args())[..] else { return Err("give a file and a name".into()) };
    // SAFETY: whoever starts this program trusts the file as much as the program.
    let image = unsafe { Image::from_bytes(&std::fs::read(file)?)? };
    println!("{}", image.load(Host::new())?.call::<String>("greet", (name,))?);
    Ok(())
}
