//! `tsirc eval` and `--emit om`.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The exit status, the output and the errors.
fn tsirc(folder: &Path, line: &str) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tsirc"));
    let output = command.current_dir(folder).args(shlex::split(line).unwrap()).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// A case starts with `// eval: ARGUMENTS`. It has either its JSON beside it, or a second line `// error: TEXT`.
#[test]
fn each_case_gives_its_result() {
    for (path, text) in crate::cases(&["mlir", "ts"]) {
        let (name, mut lines) = (path.file_name().unwrap().display(), text.lines());
        let arguments = lines.next().unwrap().strip_prefix("// eval:").unwrap();
        let (status, out, errors) = tsirc(path.parent().unwrap(), &format!("eval {name} {arguments}"));
        if let Some(wanted) = lines.next().unwrap().strip_prefix("// error: ") {
            assert_eq!((status, &*out), (Some(1), ""), "{name}");
            assert!(
                errors.lines().next().unwrap().contains(wanted) && errors.contains(&format!("{name}:")),
                "{errors}"
            );
        } else {
            assert_eq!(
                (out, errors),
                (fs::read_to_string(path.with_extension("out")).unwrap(), String::new()),
                "{name}"
            );
        }
    }
}

const PAIR: &str = r#"class Leaf { constructor(readonly name: string) {} }
class Pair {
  readonly first = new Leaf('a"b');
  readonly both = [this.first, this.first];
}"#;

fn with_pair() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("pair.ts"), PAIR).unwrap();
    folder
}

#[test]
fn emitted_classes_evaluate_as_their_source_does() {
    let folder = with_pair();
    let run = |line| tsirc(folder.path(), line);
    assert_eq!(run("build pair.ts --emit om -o pair.mlir").0, Some(0));
    let text = run("build pair.mlir --emit om -o -").1;
    assert!(text.starts_with("om.class @Leaf(%name: !om.string) -> (name: !om.string) {"), "{text}");
    assert_eq!(text, fs::read_to_string(folder.path().join("pair.mlir")).unwrap());
    assert_eq!(run("eval pair.mlir --class Pair"), run("eval pair.ts --class Pair"));
    assert!(run("build pair.ts --emit om -o pair.ts").2.contains("source files"));
}

#[test]
fn the_graph_has_each_object_once() {
    let graph = r#"digraph {
  node [shape=box];
  n0 [label="Pair\n"];
  n0 -> n1 [label="both"];
  n0 -> n2 [label="first"];
  n1 [label="!om.list<!om.class.type<@Leaf>>\n", style=rounded];
  n1 -> n2 [label="0"];
  n1 -> n2 [label="1"];
  n2 [label="Leaf\nname: \"a\\\"b\"\l"];
}
"#;
    assert_eq!(tsirc(with_pair().path(), "eval pair.ts --class Pair --format dot").1, graph);
}

#[test]
fn the_limits_can_be_changed() {
    let folder = with_pair();
    let run = |option| tsirc(folder.path(), &format!("eval pair.ts --class Pair {option}"));
    assert_eq!(run("--max-objects 2").0, Some(0));
    for option in ["--max-objects 1", "--max-memory 50", "--max-output 50", "--max-output 50 --format dot"] {
        let (status, out, errors) = run(option);
        assert!(status == Some(1) && out.is_empty() && errors.contains("limit"), "{option}: {errors}");
    }
}
