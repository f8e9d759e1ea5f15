//! Reduces types to the predictions that the IR carries.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tsir::internal::{ElementType, Prediction, Text};

use super::check::{BodyContext, RecordedTypes};
use super::names::builtin_name;
use super::types::*;
use crate::hir::{BindingId, ExprId, FunctionId, Id, PatternId};

/// What the values in one body probably are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Predictions {
    exprs: FxHashMap<ExprId, Prediction>,
    patterns: FxHashMap<PatternId, Prediction>,
    bindings: FxHashMap<BindingId, Prediction>,
    receivers: FxHashMap<FunctionId, Prediction>,
}

/// The four maps of [`Predictions`], with each id as its index and each prediction as its place in a table.
pub(super) type Numbered = [Vec<(usize, usize)>; 4];

type Table = IndexSet<Prediction, FxBuildHasher>;

impl Predictions {
    pub(super) fn new(cx: &BodyContext, types: &RecordedTypes) -> Self {
        let mut known = FxHashMap::default();
        let mut of =
            |ty: &Ty| -> Prediction { known.entry(ty.clone()).or_insert_with(|| predict(&cx.typer, ty, 0)).clone() };
        let functions = cx.body.functions.iter().filter(|(_, function)| function.body.is_some());
        Self {
            exprs: types.exprs.iter().map(|(id, ty)| (*id, of(ty))).collect(),
            patterns: types.patterns.iter().map(|(id, ty)| (*id, of(ty))).collect(),
            bindings: types.bindings.iter().map(|(id, ty)| (*id, of(ty))).collect(),
            receivers: functions.map(|(function, it)| (function, of(&this_type(cx.db, cx.id, it.scope)))).collect(),
        }
    }

    /// Adds to the table what it lacks.
    pub(super) fn numbered(&self, table: &mut Table) -> Numbered {
        fn pairs<T>(map: &FxHashMap<Id<T>, Prediction>, table: &mut Table) -> Vec<(usize, usize)> {
            let telling = map.iter().filter(|(_, prediction)| **prediction != Prediction::Any);
            telling.map(|(id, prediction)| (id.index(), table.insert_full(prediction.clone()).0)).collect()
        }
        [
            pairs(&self.exprs, table),
            pairs(&self.patterns, table),
            pairs(&self.bindings, table),
            pairs(&self.receivers, table),
        ]
    }

    pub(super) fn from_numbered([exprs, patterns, bindings, receivers]: &Numbered, table: &[Prediction]) -> Self {
        fn map<T>(pairs: &[(usize, usize)], table: &[Prediction]) -> FxHashMap<Id<T>, Prediction> {
            pairs.iter().map(|&(index, place)| (Id::new(index), table[place].clone())).collect()
        }
        Self {
            exprs: map(exprs, table),
            patterns: map(patterns, table),
            bindings: map(bindings, table),
            receivers: map(receivers, table),
        }
    }

    pub fn expr(&self, expr: ExprId) -> &Prediction {
        self.exprs.get(&expr).unwrap_or(&Prediction::Any)
    }

    pub fn pattern(&self, pattern: PatternId) -> &Prediction {
        self.patterns.get(&pattern).unwrap_or(&Prediction::Any)
    }

    pub fn binding(&self, binding: BindingId) -> &Prediction {
        self.bindings.get(&binding).unwrap_or(&Prediction::Any)
    }

    pub fn this(&self, function: FunctionId) -> &Prediction {
        self.receivers.get(&function).unwrap_or(&Prediction::Any)
    }
}

fn predict(typer: &Typer, ty: &Ty, depth: u32) -> Prediction {
    const DEEPEST: u32 = 4;
    let db = typer.db;
    let ty = &typer.apparent(ty);
    match ty {
        Ty::Union(members) if members.iter().any(Ty::is_nullish) => match predict(typer, &ty.non_null(), depth) {
            Prediction::Any => Prediction::Any,
            inner => Prediction::Nullable(inner.into()),
        },
        Ty::Union(members) => {
            members.iter().map(|member| predict(typer, member, depth)).reduce(common).unwrap_or_default()
        }
        _ if let Some(primitive) = ty.primitive() => match primitive {
            Ty::Union(_) => Prediction::Boolean,
            Ty::Number => Prediction::Number,
            Ty::String => Prediction::String,
            Ty::BigInt => Prediction::BigInt,
            _ => Prediction::Any,
        },
        _ if let Some(list) = ty.as_tuple() => Prediction::Array(
            if depth < DEEPEST { predict(typer, &list.from(0), depth + 1) } else { Prediction::Any }.into(),
        ),
        Ty::Function(_) | Ty::Class(..) => Prediction::Function,
        Ty::Instance(Nominal::Class(class), _) => {
            Prediction::Instance(class.body.file(db).symbol(db, &class.data(db).path))
        }
        Ty::Instance(Nominal::Interface(definition), _) if let Some(name) = builtin_name(db, *definition) => match name
        {
            "Map" | "ReadonlyMap" => Prediction::Map,
            "Set" | "ReadonlySet" => Prediction::Set,
            _ => ElementType::ALL
                .iter()
                .find(|it| it.constructor_name() == name)
                .map_or(Prediction::Any, |it| Prediction::TypedArray(*it)),
        },
        // An interface that extends a typed array's, as `Buffer` does, inherits its tag.
        Ty::Instance(..) | Ty::Written(..)
            if let Some(tag) = typer.property(ty, &format!("{SYMBOL_MARK}toStringTag").into())
                && let Some(element) =
                    ElementType::ALL.into_iter().find(|it| tag.ty == Ty::text(it.constructor_name())) =>
        {
            Prediction::TypedArray(element)
        }
        Ty::Object(_) | Ty::Instance(..) | Ty::Written(..) => {
            let is_field =
                |name: &_| typer.property(ty, name).is_some_and(|it| !it.optional && !matches!(it.ty, Ty::Function(_)));
            object(
                typer
                    .names(ty)
                    .iter()
                    .filter(|name| !name.starts_with(SYMBOL_MARK) && is_field(*name))
                    .map(|name| (**name).into()),
            )
        }
        Ty::Intersection(factors) => factors
            .iter()
            .map(|factor| predict(typer, factor, depth))
            .find(|it| *it != Prediction::Any)
            .unwrap_or_default(),
        _ => Prediction::Any,
    }
}

/// Every value carries its prediction, so that of a type with thousands of properties lists only the first few.
fn object(keys: impl Iterator<Item = Text>) -> Prediction {
    const MOST_KEYS: usize = 16;
    Prediction::Object(keys.take(MOST_KEYS).collect::<std::collections::BTreeSet<_>>().into_iter().collect())
}

/// What holds of a value that fits either prediction.
fn common(left: Prediction, right: Prediction) -> Prediction {
    use Prediction::{Array, Instance, Object};
    match (&left, &right) {
        _ if left == right => left,
        (Array(_), Array(_)) => Array(Prediction::Any.into()),
        (Object(left), Object(right)) => object(left.iter().filter(|key| right.contains(key)).cloned()),
        (Object(_) | Instance(_), Object(_) | Instance(_)) => Object([].into()),
        _ => Prediction::Any,
    }
}
