#![cfg_attr(fuzzing, no_main)]

tsir_fuzz::target!(|bytes| tsir_fuzz::source(&String::from_utf8_lossy(bytes)));
