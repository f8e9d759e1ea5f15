//! What becomes of hot code, where no output could show it.

use crate::project::Project;

fn emitted(kind: &str, source: &str) -> String {
    Project::new(&[("main.ts", source)]).tsirc(&format!("build main.ts --emit {kind} -o -")).out
}

#[test]
fn simple_loops_over_typed_arrays_are_vectorised() {
    for (array, step, vector) in [
        ("Float64Array", "to[i] = to[i] + from[i] * 1.5", "fmul <2 x double>"),
        ("Int32Array", "to[i] = (to[i] + from[i]) | 0", "add <4 x i32>"),
        ("Uint8Array", "to[i] = to[i] ^ from[i]", "xor <16 x i8>"),
    ] {
        let source = format!(
            "export function blend(to: {array}, from: {array}) {{ for (let i = 0; i < to.length; i++) {step}; }}
            for (let size = 0; size < 99; size++) blend(new {array}(size), new {array}(size));"
        );
        assert!(emitted("llvm", &source).contains(vector), "{step}");
    }
}
