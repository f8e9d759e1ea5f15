//! What the checker reports.
//!
//! Each program under `tests/diagnostics` must get exactly the errors that its `// error TSnnnn` comments name, which
//! are those of `tsc`, and their text is kept as a snapshot. Those under `tests/accepted` must get none.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use tsir_driver::{Compiler, Diagnostic, render};

/// The name and entry file of each program in a folder.
fn programs(folder: &str) -> Vec<(String, PathBuf)> {
    let paths = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(folder)).unwrap();
    let program = |path: PathBuf| {
        (
            path.file_stem().unwrap().to_str().unwrap().to_owned(),
            if path.is_dir() { path.join("main.ts") } else { path },
        )
    };
    paths.map(|entry| program(entry.unwrap().path())).filter(|(_, entry)| entry.exists()).collect()
}

fn diagnostics(entry: &Path) -> Vec<Diagnostic> {
    let mut found = Compiler::new().compile(entry).err().map(|error| error.diagnostics().to_vec()).unwrap_or_default();
    found.iter_mut().for_each(|diagnostic| diagnostic.file = diagnostic.file.file_name().unwrap().into());
    found
}

fn rendered(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| render(diagnostic, false)).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn mistakes_are_reported_where_they_are_marked() {
    for (name, entry) in programs("diagnostics") {
        let (source, found) = (fs::read_to_string(&entry).unwrap(), diagnostics(&entry));
        let marks = source
            .lines()
            .zip(1..)
            .flat_map(|(text, line)| text.split("// error ").skip(1).map(move |code| (line, code.trim().to_owned())));
        assert_eq!(
            found.iter().map(|it| (it.line, it.code.to_string())).collect::<BTreeSet<_>>(),
            marks.collect(),
            "{name}"
        );
        insta::with_settings!({ snapshot_path => "diagnostics/snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, rendered(&found));
        });
    }
}

#[test]
fn valid_programs_are_accepted() {
    for (name, entry) in programs("accepted") {
        assert_eq!(rendered(&diagnostics(&entry)), "", "{name}");
    }
}
