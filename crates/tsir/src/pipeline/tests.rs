use std::collections::HashMap;
use std::sync::Mutex;

use super::{Cache, Pipeline, Settings, lower};
use crate::packed::Program;
use crate::{Level, Module, TextOptions};

#[derive(Default)]
struct Memory {
    entries: Mutex<HashMap<u128, Vec<u8>>>,
    writes: Mutex<usize>,
}

impl Cache for Memory {
    fn find(&self, key: u128) -> Option<Vec<u8>> {
        self.entries.lock().unwrap().get(&key).cloned()
    }

    fn keep(&self, key: u128, bytes: &[u8]) {
        *self.writes.lock().unwrap() += 1;
        self.entries.lock().unwrap().insert(key, bytes.to_vec());
    }
}

const READERS: usize = 100;

/// A program that sets a constant and returns a number, and that has many long functions which read the constant.
fn program(constant: u32, returned: u32) -> Module {
    let head = |name: &str| format!("function @{name} plain \"\" in \"f.ts\" {{\n^0(%callee, %this, %new_target):\n");
    let mut main = format!("{}%c = ts.number {constant}\nts.store_global @constant, %c\n", head("main"));
    let mut readers = String::new();
    for reader in 0..READERS {
        main += &format!("%r{reader} = ts.closure @reader{reader}\nts.expose %r{reader}\n");
        readers += &head(&format!("reader{reader}"));
        readers += &"ts.get_property \"x\", %this\n".repeat(500);
        readers += "%0 = ts.load_global @constant\n%1 = ts.check_initialized \"constant\", %0\n%2 = ts.negate %1\nts.return %2\n}\n";
    }
    let text =
        format!("tsir 1\nmain @main\nglobal @constant\n{main}%r = ts.number {returned}\nts.return %r\n}}\n{readers}");
    Module::parse("test.tsir", &text).unwrap()
}

fn lowered(module: &Module, cache: Option<&dyn Cache>) -> String {
    let settings = Settings { level: Level::O2, shows_variables: false };
    lower(Program::pack(module).unwrap(), settings, cache).unwrap().unpack().to_text(TextOptions::new())
}

#[test]
fn an_edit_redoes_its_own_batch_and_those_that_relied_on_a_changed_fact() {
    let cache = Memory::default();
    let redone = |module: Module| {
        assert_eq!(lowered(&module, Some(&cache)), lowered(&module, None));
        std::mem::take(&mut *cache.writes.lock().unwrap())
    };
    let all = redone(program(1, 0));
    assert!(all > 3);
    assert_eq!(redone(program(1, 0)), 0);
    assert_eq!(redone(program(1, 5)), 1);
    assert!(redone(program(2, 5)) > 3);
    assert!(lowered(&program(3, 5), Some(&cache)).contains("ts.number -3"));
}

#[test]
fn a_build_and_a_pipeline_give_the_same_ops() {
    let mut module = program(1, 0);
    let built = lowered(&module, None);
    Pipeline::standard(Level::O2).run(&mut module).unwrap();
    assert!(Program::pack(&module).unwrap().unpack().to_text(TextOptions::new()) == built);
}
