//! Boils types down to the predictions that the IR carries.

use rustc_hash::FxHashMap;
use tsir::internal::{Prediction, Text};

use super::body::Inferrer;
use super::declared::this_type;
use super::library::builtin_name;
use super::members::{self, class_outline};
use super::ty::Ty;
use crate::db::Db;
use crate::hir::*;

/// What the values in one body probably are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Predictions {
    exprs: FxHashMap<ExprId, Prediction>,
    patterns: FxHashMap<PatternId, Prediction>,
    bindings: FxHashMap<BindingId, Prediction>,
    receivers: FxHashMap<FunctionId, Prediction>,
}

impl Predictions {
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

impl Inferrer<'_> {
    pub fn predictions(self) -> Predictions {
        let (db, mut known) = (self.db, FxHashMap::default());
        let mut of = |ty: Ty| -> Prediction { known.entry(ty).or_insert_with_key(|ty| predict(db, ty)).clone() };
        Predictions {
            exprs: self.exprs.into_iter().map(|(id, ty)| (id, of(ty))).collect(),
            patterns: self.patterns.into_iter().map(|(id, ty)| (id, of(ty))).collect(),
            bindings: self.bindings.into_iter().map(|(id, ty)| (id, of(ty))).collect(),
            receivers: self
                .body
                .functions
                .iter()
                .map(|(id, function)| (id, of(this_type(db, self.id, function.scope, true))))
                .collect(),
        }
    }
}

fn predict(db: &dyn Db, ty: &Ty) -> Prediction {
    match &members::apparent(db, ty) {
        Ty::Boolean => Prediction::Boolean,
        Ty::Number => Prediction::Number,
        Ty::String => Prediction::String,
        Ty::BigInt => Prediction::BigInt,
        Ty::Array(element) if matches!(**element, Ty::Variable(_)) => Prediction::Array(Prediction::Any.into()),
        array @ (Ty::Array(_) | Ty::Tuple(_)) => {
            Prediction::Array(predict(db, &members::element(db, array, None)).into())
        }
        Ty::Function(..) | Ty::Closure(_) | Ty::Class(_) => Prediction::Function,
        Ty::Instance(class, _) => {
            Prediction::Instance(class.body.file(db).symbol(db, &class_outline(db, class.body, class.class).path))
        }
        Ty::Interface(definition, _) if let Some(name) = builtin_name(db, *definition) => match name {
            "Map" | "ReadonlyMap" => Prediction::Map,
            "Set" | "ReadonlySet" => Prediction::Set,
            _ => Prediction::Any,
        },
        Ty::Object(properties) => object(properties.iter().map(|(name, _)| (**name).into())),
        written @ (Ty::Interface(..) | Ty::Written(..)) => {
            let members = members::written(db, written, 0).into_iter().flat_map(|list| list.members);
            object(members.filter_map(|member| match member {
                TypeMember::Property { key: Key::Named(key), optional: false, .. } => Some((*key.name).into()),
                _ => None,
            }))
        }
        Ty::Intersection(parts) => {
            parts.iter().map(|part| predict(db, part)).find(|it| *it != Prediction::Any).unwrap_or_default()
        }
        union @ Ty::Union(members) if members.contains(&Ty::Nullish) => match predict(db, &union.non_null()) {
            Prediction::Any => Prediction::Any,
            inner => Prediction::Nullable(inner.into()),
        },
        Ty::Union(members) => members.iter().map(|member| predict(db, member)).reduce(common).unwrap_or_default(),
        _ => Prediction::Any,
    }
}

fn object(keys: impl Iterator<Item = Text>) -> Prediction {
    Prediction::Object(keys.collect::<std::collections::BTreeSet<_>>().into_iter().collect())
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
