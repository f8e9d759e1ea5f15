//! The front end as a running program uses it. Such text stays bytecode, so no types are inferred or checked.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tsir::Severity;
use tsir::internal::Program;
use tsir::internal::abi::text::{Caller, Code, Goal, Import, Refusal};

use crate::db::{Database, Db, File, Product, RunTime};
use crate::sources::{NoSources, Sources};
use crate::stack::deeply;
use crate::{Diagnostic, generate, linking, syntax};

/// Makes the parser strict, and leaves no result.
const STRICT_START: &str = "'use strict';void 0;";

/// The IR of some code. Its main function takes the code's chain.
///
/// # Errors
/// If it is malformed, or uses what is not supported.
pub fn generate_code(code: &Code) -> Result<Program, Refusal> {
    let is_strict = matches!(&code.goal, Goal::DirectEval(caller) if caller.has(Caller::STRICT));
    let text = match code.text.strip_prefix("#!") {
        _ if !is_strict => code.text.clone(),
        Some(rest) => format!("{STRICT_START}//{rest}"),
        None => format!("{STRICT_START}{}", code.text),
    };
    let run_time = RunTime { code: Some((code.goal.clone(), code.file.clone())), present: BTreeSet::new() };
    with_entry(Box::new(NoSources), run_time, Path::new("/text.js"), &text, |db, file| {
        let malformed = syntax::lowered(db, file).problems.iter().map(|problem| problem.locate(db, file));
        let unplaced = |it: Diagnostic| refusal(&it, it.message.clone());
        first_error(malformed)
            .or_else(|| first_error(generate::diagnostics(db, file)))
            .map(unplaced)
            .map_or(Ok(()), Err)?;
        Ok(generate::link_text(db, file))
    })
}

/// The IR of what an import loads, apart from the modules that are present. Its main function runs none of them, and gives
/// the record of a module that has asked for the import. A module that is missing or malformed shows in that.
///
/// # Errors
/// If a module uses what is not supported, or has a mistake that the parser does not see.
pub fn generate_import(
    import: &Import,
    present: &BTreeSet<String>,
    sources: Box<dyn Sources>,
) -> Result<Program, Refusal> {
    let specifier = serde_json::Value::from(&*import.specifier);
    let (name, text) = match (import.is_required, import.only_resolves) {
        (true, false) => ("<require>.cjs", format!("require({specifier});")),
        (true, true) => ("<resolve>.cjs", format!("require.resolve({specifier});")),
        (false, false) => ("<import>.mjs", format!("import({specifier});")),
        (false, true) => ("<resolve>.mjs", format!("import.meta.resolve({specifier});")),
    };
    let path = sources.real_path(Path::new(&import.folder)).join(name);
    let mut present = present.clone();
    present.remove(&*path.to_string_lossy());
    with_entry(sources, RunTime { code: None, present }, &path, &text, |db, _| {
        let files = linking::own_modules(db).filter(|file| !file.is_present(db));
        let placed =
            |it: Diagnostic| refusal(&it, format!("{}:{}:{}: {}", it.file.display(), it.line, it.column, it.message));
        first_error(files.flat_map(|file| generate::diagnostics(db, file))).map(placed).map_or(Ok(()), Err)?;
        Ok(generate::link(db, "<main>"))
    })
}

fn with_entry<T>(
    sources: Box<dyn Sources>,
    run_time: RunTime,
    path: &Path,
    text: &str,
    work: impl FnOnce(&dyn Db, File) -> T,
) -> T {
    // Dropping the database recurses too.
    deeply(|| {
        let mut db = Database::new(sources);
        db.set_product(Product::Import);
        db.set_run_time(run_time);
        db.set_entry(path);
        let file = db.add_file(PathBuf::from(path), text);
        work(&db, file)
    })
}

fn first_error(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Option<Diagnostic> {
    diagnostics.into_iter().find(|it| it.severity == Severity::Error)
}

fn refusal(diagnostic: &Diagnostic, message: String) -> Refusal {
    Refusal { is_malformed: diagnostic.code != crate::Code::Unsupported, message }
}
