//! The classes that a function defines.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{FunctionRef, Scan};
use crate::data::{Layout, Text};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum MemberKind {
    Method,
    Getter,
    Setter,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ClassDefinition {
    pub constructor: FunctionRef,
    /// Whether it extends anything, known or not.
    pub is_derived: bool,
    pub parent: Option<FunctionRef>,
    /// What its prototype is given, in order.
    pub members: Vec<(Text, MemberKind, FunctionRef)>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct ClassSummary {
    pub definitions: Vec<ClassDefinition>,
    /// The names under which it defines an accessor, of a class or of anything else.
    pub accessors: Vec<Text>,
    /// If it is a constructor whose fields have been gathered: the layout that it leaves its instance in.
    pub layout: Option<Layout>,
}

pub(super) fn summarize(scan: &Scan) -> ClassSummary {
    let ir = scan.ir;
    let string = |value: Value| if let String { value } = value.definition(ir)? { Some(value) } else { None };
    let mut summary = ClassSummary::default();
    let mut by_prototype = IndexMap::new();
    for (op, view) in &scan.ops {
        match view {
            DefineClass { constructor, heritage } if let Some(constructor) = FunctionRef::of(ir, *constructor) => {
                let is_derived = !heritage.is_from(ir, Opcode::Empty);
                let parent = FunctionRef::of(ir, *heritage);
                by_prototype
                    .insert(op.result(ir), ClassDefinition { constructor, is_derived, parent, members: Vec::new() });
            }
            DefineMethod { object, key, function, .. }
            | DefineGetter { object, key, function, .. }
            | DefineSetter { object, key, function, .. }
                if let Some(name) = string(*key) =>
            {
                let kind = match view {
                    DefineMethod { .. } => MemberKind::Method,
                    DefineGetter { .. } => MemberKind::Getter,
                    _ => MemberKind::Setter,
                };
                summary.accessors.extend((kind != MemberKind::Method).then(|| name.clone()));
                if let Some((class, function)) = by_prototype.get_mut(object).zip(FunctionRef::of(ir, *function)) {
                    class.members.push((name, kind, function));
                }
            }
            Call { spelling, arguments, .. }
                if spelling.is("Object.defineProperty")
                    && let [_, key, descriptor] = arguments[..] =>
            {
                let lacks_getter =
                    matches!(descriptor.definition(ir), Some(Object { keys, .. }) if !keys.contains(&"get".into()));
                summary.accessors.extend(string(key).filter(|_| !lacks_getter));
            }
            NewObject { .. } | ExtendObject { .. } => summary.layout = view.layout().filter(|it| !it.keys.is_empty()),
            _ => {}
        }
    }
    summary.definitions = by_prototype.into_values().collect();
    summary
}
