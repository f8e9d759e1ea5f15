#![cfg_attr(fuzzing, no_main)]

tsir_fuzz::target!(tsir_fuzz::profile);
