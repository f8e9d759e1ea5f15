#![cfg_attr(fuzzing, no_main)]

tsir_fuzz::target!(|bytes| tsir_fuzz::json(&String::from_utf8_lossy(bytes)));
