//! What a call may evaluate to.

use super::callees::{PathFunction, last_name};
use super::evaluate::Evaluator;
use super::text::{Text, url_from};
use super::value::{Value, combine, located, place, union};
use super::{Node, UNKNOWN};
use crate::hir::*;
use crate::modules::{Asking, Target, target_of};

impl Evaluator<'_> {
    pub(super) fn call(&self, node: Node, call: &Call) -> Vec<Value> {
        let db = self.db;
        let callee = node.sibling(call.callee);
        let argument = |it: &Argument| if it.spread { vec![Value::Unknown] } else { self.of(node.sibling(it.value)) };
        match callee.data(db) {
            Expr::Intrinsic(IMPORT_META) => return vec![Value::Meta(node.body.file(db))],
            Expr::Member { object, name, .. } if name.name == "toString" => return self.of(node.sibling(*object)),
            Expr::Member { object, name, .. }
                if let ([only], Some("Object")) = (&call.arguments[..], last_name(db, node.sibling(*object))) =>
            {
                return self.of_object_function(&name.name, argument(only));
            }
            _ => {}
        }
        let result = |function: &Value| match (function, PathFunction::of(db, callee), &call.arguments[..]) {
            (&Value::Resolve(asking), _, [specifier, ..]) => {
                argument(specifier).iter().map(|it| self.resolved(node, Text::of(it), asking)).collect()
            }
            (&Value::Function(function), ..) => {
                let definitions = self.definitions(function.0.file(db));
                definitions.results(function).iter().flat_map(|&result| self.of(result)).collect()
            }
            (_, Some(PathFunction::CreateRequire), _) => vec![Value::Require],
            (_, Some(PathFunction::Same), [only, ..]) | (_, Some(PathFunction::Url), [only]) => argument(only),
            (_, Some(PathFunction::Folder), [only]) => located(&argument(only), Text::folder),
            (_, Some(PathFunction::Url), [path, base]) => {
                located(&combine(&argument(base), &argument(path), url_from), Text::clone)
            }
            (_, Some(PathFunction::Join), [first, rest @ ..]) => {
                let joined =
                    rest.iter().fold(argument(first), |start, it| combine(&start, &argument(it), Text::joined));
                located(&joined, Text::clone)
            }
            _ => vec![Value::Unknown],
        };
        union(self.of(callee).iter().flat_map(result))
    }

    /// The result of `Object.values` or one of its kin.
    fn of_object_function(&self, name: &str, objects: Vec<Value>) -> Vec<Value> {
        let list = |held: Vec<Value>| vec![Value::List(held.into())];
        match name {
            "freeze" => objects,
            "values" => list(self.elements(&objects)),
            // Only the values are followed, so that a table's keys are not taken for specifiers.
            "entries" => list(list(self.elements(&objects))),
            _ => vec![Value::Unknown],
        }
    }

    /// The result of `require.resolve` or `import.meta.resolve`.
    fn resolved(&self, call: Node, specifier: Text, asking: Asking) -> Value {
        let db = self.db;
        let file = call.body.file(self.db);
        if asking == Asking::Import && specifier.text.starts_with('.') {
            return Value::Text(url_from(&Text::of(&place(file.path(db))), &specifier));
        }
        let specifier = specifier.specifier_in(file.path(db));
        match (!specifier.contains(UNKNOWN)).then(|| target_of(db, file, specifier.into(), asking)) {
            Some(Target::File(found)) => place(found.path(db)),
            _ => Value::Unknown,
        }
    }
}
