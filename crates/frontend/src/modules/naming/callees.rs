//! Recognises the functions of Node's that make paths, by the names that they are called under.

use super::Node;
use super::definitions::variable;
use crate::db::Db;
use crate::hir::*;

/// The last name in `name` or `object.name`, also in the `(0, object.name)` of transpiled code. An import goes by the
/// name that it was exported as, and the number with which a bundler has made a name unique is left out.
pub(super) fn last_name(db: &dyn Db, node: Node) -> Option<&str> {
    let name = match node.data(db) {
        Expr::Name(name) => match variable(db, node).and_then(|it| it.data(db).declarations.first()) {
            Some(Declaration::Import(Import { imported: Imported::Name(exported), .. })) => exported,
            _ => &name.name,
        },
        Expr::Member { name, .. } => &name.name,
        Expr::Sequence(all) => return last_name(db, node.sibling(*all.last()?)),
        &(Expr::Typed { value, .. } | Expr::Chain(value)) => return last_name(db, node.sibling(value)),
        _ => return None,
    };
    Some(name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '$'))
}

/// A built-in that makes one path or URL of others.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathFunction {
    Join,
    Folder,
    /// A function such as `fileURLToPath`, which gives the same location in another form.
    Same,
    Url,
    CreateRequire,
}

impl PathFunction {
    /// These are known by their names alone, since packages get hold of them in too many ways to follow.
    pub fn of(db: &dyn Db, callee: Node) -> Option<Self> {
        Some(match last_name(db, callee)? {
            "join" | "resolve" => Self::Join,
            "dirname" => Self::Folder,
            "fileURLToPath" | "pathToFileURL" | "normalize" | "realpathSync" | "String" => Self::Same,
            "URL" => Self::Url,
            name if name.contains("createRequire") => Self::CreateRequire,
            _ => return None,
        })
    }
}
