//! What is left of a type once a test of its value has held or failed.
//!
//! A member that TypeScript drops and we keep leads to false errors, so one is kept only if it certainly stays.

use crate::hir::Name;
use crate::infer::types::*;

/// A test of one value.
pub enum Refinement {
    Truthy,
    Nullish,
    /// `===` a value of this type.
    Equals(Ty),
    /// `===` a value of one of these types.
    Among(Vec<Ty>),
    /// `typeof` gives this.
    Kind(Name),
    /// It has a key of this type.
    Has(Ty),
    Instance(Ty),
    /// A type predicate.
    Is(Ty),
}

impl Refinement {
    /// The refinement for comparing with a value of type `other`. What is compared is the value itself or, if
    /// `by_kind`, its `typeof`.
    pub fn comparison(other: Ty, by_kind: bool, is_strict: bool) -> Self {
        match other.constant() {
            Some(kind) if by_kind => Self::Kind(kind.text()),
            _ if by_kind => Self::Is(Ty::Unsure),
            _ if !is_strict && other.is_nullish() => Self::Nullish,
            _ => Self::Equals(other),
        }
    }
}

fn when(condition: bool, ty: &Ty) -> Ty {
    if condition { ty.clone() } else { Ty::Never }
}

fn is_falsy(value: &Constant) -> bool {
    match value {
        Constant::Boolean(truth) => !truth,
        Constant::Number(number) => number.value() == 0.0,
        Constant::String(text) => text.is_empty(),
        Constant::BigInt(digits) => digits == "0",
        Constant::Symbol(_) => false,
    }
}

impl Typer<'_> {
    /// Applies a narrowing to each member of a union. A type variable is narrowed by intersecting it with what is left
    /// of its constraint.
    pub(super) fn sift(&self, ty: &Ty, change: &dyn Fn(&Ty) -> Ty) -> Ty {
        ty.each(|member| {
            if !self.is_opaque(member) {
                return change(member);
            }
            let constraint = self.apparent(member);
            match constraint.each(change) {
                left if left == constraint && constraint != Ty::Unsure => member.clone(),
                _ if !self.is_certain(member) => Ty::Unsure,
                left => Ty::intersection([member.clone(), left]),
            }
        })
    }

    pub fn refine(&self, ty: &Ty, refinement: &Refinement, holds: bool) -> Ty {
        match refinement {
            _ if *ty == Ty::Unsure => Ty::Unsure,
            Refinement::Truthy | Refinement::Nullish
                if !self.checks.strict_null_checks && holds != matches!(refinement, Refinement::Truthy) =>
            {
                ty.clone()
            }
            Refinement::Truthy => self.sift(ty, &|member| by_truth(member, holds)),
            Refinement::Nullish => self.sift(ty, &|member| match member {
                Ty::Any | Ty::Unsure => member.clone(),
                Ty::Unknown => {
                    if holds {
                        Ty::Null.or(Ty::Undefined)
                    } else {
                        Ty::empty()
                    }
                }
                _ => when(member.is_nullish() == holds, member),
            }),
            Refinement::Equals(other) => self.sift(ty, &|member| self.by_equality(member, other, holds)),
            Refinement::Among(labels) if holds => self.refine(ty, &Refinement::Equals(Ty::union(labels.clone())), true),
            Refinement::Among(labels) => {
                labels.iter().fold(ty.clone(), |rest, it| self.refine(&rest, &Refinement::Equals(it.clone()), false))
            }
            Refinement::Kind(kind) => self.sift(ty, &|member| self.by_kind(member, kind, holds)),
            Refinement::Has(key) => self.by_key(ty, key, holds),
            Refinement::Instance(wanted) => self.by_type(ty, wanted, holds, true),
            Refinement::Is(wanted) => self.by_type(ty, wanted, holds, false),
        }
    }

    fn by_equality(&self, member: &Ty, other: &Ty, holds: bool) -> Ty {
        let is_same = |other: &Ty| {
            if other.is_nullish() {
                member.primitive() == other.primitive()
            } else {
                other.constant().is_some_and(|it| Some(it) == member.constant())
            }
        };
        let other = &self.apparent(other).with_freshness(false);
        match (member, other) {
            (Ty::Any, _) | (_, Ty::Any | Ty::Unknown) => member.clone(),
            (Ty::Sized(_), _) if !other.is_nullish() => member.clone(),
            (_, Ty::Unsure) if holds || member.constant().is_some() => Ty::Unsure,
            (Ty::Unknown, Ty::Null) if !holds => Ty::empty().or(Ty::Undefined),
            (Ty::Unknown, Ty::Undefined) if !holds => Ty::empty().or(Ty::Null),
            _ if !holds => when(!is_same(other), member),
            (Ty::Unknown, _) => other.clone(),
            _ if member.is_empty_object() => other.non_null(),
            (Ty::Unit(_), _) => when(
                other
                    .members()
                    .iter()
                    .any(|it| is_same(it) || (it.constant().is_none() && self.assignable(member, it) != Verdict::No)),
                member,
            ),
            _ => other.each(|option| match (self.assignable(option, member), self.assignable(member, option)) {
                _ if is_same(option) => member.clone(),
                _ if option.is_nullish() || member.is_nullish() => Ty::Never,
                (Verdict::Yes, _) if option.primitive().is_some() && option.scalar().is_none() => option.clone(),
                (Verdict::Yes, _) | (_, Verdict::Yes) => member.clone(),
                (Verdict::No, _) if matches!(member, Ty::Template(_)) && option.constant().is_some() => Ty::Never,
                _ if member.primitive().is_some() && member.primitive() == option.primitive() => member.clone(),
                (Verdict::No, Verdict::No) if member.primitive().or(option.primitive()).is_some() => Ty::Never,
                _ => Ty::Unsure,
            }),
        }
    }

    fn by_kind(&self, member: &Ty, kind: &str, holds: bool) -> Ty {
        let wanted = match kind {
            "string" => Ty::String,
            "number" => Ty::Number,
            "bigint" => Ty::BigInt,
            "symbol" => Ty::Symbol,
            "boolean" => Ty::boolean(),
            "undefined" => Ty::Undefined,
            "function" => self.builtin("Function", &[]),
            _ => Ty::NonPrimitive.or(Ty::Null),
        };
        let is_function = || {
            [false, true].iter().any(|&it| self.is_callable(member, it))
                || self.as_builtin(member, "Function").is_some()
        };
        match member {
            Ty::Any if holds && !matches!(kind, "object" | "function") => wanted,
            Ty::Unknown if holds => wanted,
            Ty::Unknown if kind == "undefined" => Ty::empty().or(Ty::Null),
            Ty::Any | Ty::Unknown | Ty::Unsure => member.clone(),
            _ if let Some(own) = member.primitive() => {
                when((own == wanted || (own == Ty::Null && kind == "object")) == holds, member)
            }
            _ if is_function() => when((kind == "function") == holds, member),
            _ if self.is_open(member) => Ty::Unsure,
            _ if kind == "object" && member.is_empty_object() => {
                if holds {
                    Ty::NonPrimitive
                } else {
                    member.clone()
                }
            }
            _ if kind == "object" => when(holds || *member == self.builtin("Object", &[]), member),
            _ if !holds => member.clone(),
            _ if self.assignable(&wanted, member) == Verdict::No => Ty::Never,
            // Whether it can be an object whose properties are all optional depends on the other members.
            _ if !self.names(member).is_empty() => Ty::Unsure,
            _ => wanted,
        }
    }

    fn by_key(&self, ty: &Ty, key: &Ty, holds: bool) -> Ty {
        let Some(name) = key.constant().map(Constant::text) else {
            return if *key == Ty::Unsure { Ty::Unsure } else { ty.clone() };
        };
        if self.apparent(ty).members().iter().all(|member| self.property_or_index(member, &name).is_none()) {
            let record = Object { properties: [(name, Ty::Unknown.into())].into_iter().collect(), ..Object::default() };
            return if holds { Ty::intersection([ty.clone(), Ty::Object(record.into())]) } else { ty.clone() };
        }
        self.sift(ty, &|member| match self.property(member, &name) {
            _ if member.is_dynamic() => member.clone(),
            Some(property) => when(holds || property.optional, member),
            None if self.is_open(member) => Ty::Unsure,
            None => when(!holds || self.property_or_index(member, &name).is_some(), member),
        })
    }

    /// The refinement that `instanceof` a value of this type makes.
    pub(super) fn instance_test(&self, class: &Ty) -> Refinement {
        let hook = self.own_hook(class).and_then(|signature| signature.predicate?.target);
        let of_member = |class: &Ty| {
            let prototype = self.property(class, &"prototype".into()).map(|it| it.ty).filter(|it| *it != Ty::Any);
            let made = || self.signatures(class, true).first().map(|signature| self.erase(signature).returns);
            prototype.or_else(made).unwrap_or_default()
        };
        hook.map_or_else(|| Refinement::Instance(class.each(of_member)), Refinement::Is)
    }

    fn own_hook(&self, class: &Ty) -> Option<Signature> {
        self.signatures(&self.property(class, &format!("{SYMBOL_MARK}hasInstance").into())?.ty, false).pop()
    }

    fn by_type(&self, ty: &Ty, wanted: &Ty, holds: bool, is_nominal: bool) -> Ty {
        let is_vague = ["Object", "Function"].iter().any(|name| *wanted == self.builtin(name, &[]));
        match (ty, wanted) {
            (Ty::Any, _) if is_vague || !holds => return Ty::Any,
            (Ty::Unknown, _) if !holds => return Ty::Unknown,
            (Ty::Any | Ty::Unknown, _) | (_, Ty::Unsure) => return wanted.clone(),
            _ => {}
        }
        let is_within = |member: &Ty, option: &Ty| match option {
            Ty::Array { element, .. } if element.is_dynamic() && self.apparent(member).is_list() => Verdict::Yes,
            _ if is_nominal && member.primitive().is_some() => Verdict::No,
            Ty::Instance(nominal, _) if is_nominal && !is_vague => match nominal {
                _ if self.arguments_as(&self.apparent(member), *nominal).is_some() => Verdict::Yes,
                _ if !self.is_opaque(member) && self.is_open(member) => Verdict::Maybe,
                Nominal::Class(_) => Verdict::No,
                Nominal::Interface(_) => self.assignable(member, option).min(Verdict::Maybe),
            },
            _ => self.assignable(member, option),
        };
        let refined = ty.each(|member| match Verdict::any(wanted.members(), |option| is_within(member, option)) {
            Verdict::Maybe if ty.members().len() > 1 || !holds => Ty::Unsure,
            Verdict::Maybe if self.assignable(wanted, member) == Verdict::No => {
                Ty::intersection([member.clone(), wanted.clone()])
            }
            Verdict::Maybe => Ty::intersection([wanted.clone(), member.clone()]),
            Verdict::Yes
                if holds
                    && !is_nominal
                    && member.primitive().is_none()
                    && !member.is_list()
                    && self.assignable(wanted, member) == Verdict::Yes =>
            {
                Ty::intersection([member.clone(), wanted.clone()])
            }
            // `Array.isArray` narrows a read-only array to a mutable one in TypeScript.
            Verdict::Yes
                if holds
                    && wanted.is_list()
                    && let Some(list) = member.as_tuple() =>
            {
                Ty::tuple(Tuple { readonly: false, ..(*list).clone() })
            }
            Verdict::Yes => when(holds, member),
            Verdict::No if self.is_opaque(member) => {
                let left = self.by_type(&self.apparent(member), wanted, holds, is_nominal);
                if left == self.apparent(member) { member.clone() } else { Ty::intersection([member.clone(), left]) }
            }
            Verdict::No if holds => wanted
                .filter(|option| self.is_subtype(option, member) && !self.is_other_class(member, option, is_nominal)),
            Verdict::No => member.clone(),
        });
        if refined != Ty::Never || !holds {
            return refined;
        }
        // No member is known to pass, so the result is an intersection. Its order matters: of two methods with one
        // name, the first factor's is tried first.
        let candidates = ty.filter(|it| it.primitive().is_none() || !is_nominal);
        match self.assignable(wanted, ty) {
            Verdict::Yes => wanted.clone(),
            Verdict::Maybe => self.possible(&Ty::intersection([wanted.clone(), candidates])),
            Verdict::No => self.possible(&Ty::intersection([candidates, wanted.clone()])),
        }
    }

    /// Whether one type certainly fits another without the help of `any`, and has even its optional properties.
    fn is_subtype(&self, narrow: &Ty, wide: &Ty) -> bool {
        !narrow.has_any()
            && self.assignable(narrow, wide) == Verdict::Yes
            && (wide.primitive().is_some() || self.names(wide).iter().all(|name| self.property(narrow, name).is_some()))
    }

    /// Whether `instanceof` rules out a type that the tested class fits but does not extend.
    fn is_other_class(&self, member: &Ty, tested: &Ty, is_nominal: bool) -> bool {
        is_nominal
            && match member {
                Ty::Instance(nominal, _) => self.arguments_as(tested, *nominal).is_none(),
                _ => !self.names(member).is_empty(),
            }
    }
}

fn by_truth(member: &Ty, holds: bool) -> Ty {
    match member {
        Ty::Unknown if holds => Ty::empty(),
        Ty::Any | Ty::Unknown | Ty::Unsure => member.clone(),
        Ty::Unit(unit) => when(is_falsy(&unit.value) != holds, member),
        _ if member.is_nullish() => when(!holds, member),
        _ => when(holds || member.is_empty_object() || member.primitive().is_some_and(|it| it != Ty::Symbol), member),
    }
}
