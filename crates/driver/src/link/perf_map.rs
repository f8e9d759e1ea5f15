//! Tells `perf` the names of the code in this process's memory, if `TSIR_PERF_MAP` asks for that.

use std::fs::{self, File};
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use super::Function;

/// Adds the functions of some code that starts at an address.
pub(crate) fn write_perf_map(functions: &[Function], address: usize) -> Result<(), String> {
    static MAP: Mutex<Option<File>> = Mutex::new(None);
    if std::env::var_os("TSIR_PERF_MAP").is_none_or(|value| value != "1") {
        return Ok(());
    }
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let failure = |error| format!("cannot write {path}: {error}");
    let mut map = MAP.lock().unwrap_or_else(PoisonError::into_inner);
    let file = match &mut *map {
        Some(file) => file,
        None => {
            // An earlier process may have had this number. Making the file anew follows no link that someone has left there.
            _ = fs::remove_file(&path);
            map.insert(File::create_new(&path).map_err(failure)?)
        }
    };
    let line = |Function { name, start, size }: &Function| format!("{:x} {size:x} {name}\n", address + start);
    file.write_all(functions.iter().map(line).collect::<String>().as_bytes()).map_err(failure)
}
