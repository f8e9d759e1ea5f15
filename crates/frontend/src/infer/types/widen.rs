//! What becomes of fresh types: they widen, unless a declared type or `as const` keeps them narrow.

use super::*;

/// In a union with more members than this, [`Typer::best_of`] keeps them all, since it compares every pair.
const MOST_COMPARED: usize = 8;

/// Where the type that may keep a literal narrow comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// The literal is compared with it next, so a part that stays fresh does no harm.
    Declared,
    /// It constrains a type parameter. What stays fresh is widened, so a part whose context is unsure is unsure too.
    Constraint,
    /// It is what the result of a call should be, where `boolean` does not ask for `true` or `false`.
    Result,
}

impl Typer<'_> {
    /// The type of a mutable variable that starts with a value of this type.
    pub fn widen(&self, ty: &Ty) -> Ty {
        match ty {
            Ty::Null | Ty::Undefined if !self.checks.strict_null_checks => Ty::Any,
            _ if !ty.has_fresh() => ty.clone(),
            // A unique symbol becomes `symbol` in a variable, but not as a type argument.
            Ty::Unit(unit) if matches!(unit.value, Constant::Symbol(_)) => Ty::Unsure,
            Ty::Unit(unit) => {
                unit.member.as_ref().map_or_else(|| unit.value.primitive(), |member| self.enum_type(member.0))
            }
            Ty::Template(template) if template.fresh => Ty::String,
            Ty::Tuple(tuple) if tuple.fresh => Ty::array(self.widen_elements(tuple)),
            Ty::Object(object) => Ty::Object(Object { fresh: false, ..object.map(|part| self.widen(part)) }.into()),
            Ty::Function(overloads) => {
                let mut widened = (**overloads).clone();
                for signature in &mut widened.signatures {
                    signature.parameters = self.widen(&signature.parameters);
                    signature.returns = self.widen_result(&signature.returns);
                }
                Ty::Function(widened.into())
            }
            _ => self.rebuild(ty, |part| self.widen(part)),
        }
    }

    /// The return type of a function that returns values of this type. A single literal widens, but a union of literals
    /// is kept.
    pub fn widen_result(&self, ty: &Ty) -> Ty {
        if matches!(ty, Ty::Union(_)) { self.settle(ty) } else { self.widen(ty) }
    }

    pub(super) fn widen_elements(&self, list: &Tuple) -> Ty {
        match list.fresh {
            true if list.elements.is_empty() => Ty::Unsure,
            true => self.widen(&list.from(0)),
            false => list.from(0),
        }
    }

    /// The type of a `const` that starts with a value of this type. A primitive literal is kept, but those inside an
    /// array or object widen.
    pub fn settle(&self, ty: &Ty) -> Ty {
        if !ty.has_fresh() {
            return ty.clone();
        }
        ty.each(|member| if matches!(member, Ty::Unit(_)) { member.clone() } else { self.widen(member) })
    }

    /// The type under `as const`.
    pub fn freeze(&self, ty: &Ty) -> Ty {
        ty.each(|member| match member {
            Ty::Template(it) if it.fresh => self.template(&it.texts, &it.holes),
            Ty::Tuple(it) if member.has_fresh() => {
                Ty::tuple(Tuple { readonly: it.fresh || it.readonly, fresh: false, ..it.map(|part| self.freeze(part)) })
            }
            Ty::Object(it) if it.fresh => {
                let mut object = Object { fresh: false, ..it.map(|part| self.freeze(part)) };
                object.properties.values_mut().for_each(|property| property.readonly = true);
                Ty::Object(object.into())
            }
            other => other.with_freshness(false),
        })
    }

    /// Keeps narrow the parts of a fresh type that a declared type asks to be literals or tuples.
    pub fn retain(&self, ty: &Ty, context: &Ty) -> Ty {
        self.retain_in(ty, context, Context::Declared)
    }

    /// Whether one option of a context keeps literals of a kind narrow.
    fn wants_literal(&self, option: &Ty, kind: &Ty) -> Verdict {
        match option {
            Ty::Unit(_) | Ty::Template(_) => (option.primitive().as_ref() == Some(kind)).into(),
            Ty::Variable(variable) => self.limited(Verdict::Maybe, || {
                let constraint = self.constraint(*variable);
                Verdict::any(constraint.members().iter().flat_map(Ty::factors), |part| match part {
                    Ty::Unsure => Verdict::Maybe,
                    _ if part.primitive().is_some() && !part.is_nullish() => Verdict::Yes,
                    _ => self.wants_literal(part, kind),
                })
            }),
            Ty::Pending(Operator::KeyOf, _) => Verdict::Yes,
            _ if self.is_opaque(option) => Verdict::Maybe,
            _ => Verdict::No,
        }
    }

    pub(super) fn retain_in(&self, ty: &Ty, context: &Ty, role: Context) -> Ty {
        if !ty.has_fresh() {
            return ty.clone();
        }
        if *context == Ty::Unsure && role == Context::Constraint {
            return Ty::Unsure;
        }
        let options: Vec<_> = context.members().iter().flat_map(Ty::factors).collect();
        let wants_any_boolean = || Ty::boolean().members().iter().all(|it| options.contains(&it));
        let narrow = |member: &Ty, kept: &dyn Fn() -> Ty| {
            let kind = member.primitive().unwrap_or_default();
            match Verdict::any(&options, |option| self.wants_literal(option, &kind)) {
                _ if role == Context::Result && kind == Ty::boolean() && wants_any_boolean() => member.clone(),
                Verdict::Yes => kept(),
                Verdict::Maybe => Ty::Unsure,
                Verdict::No => member.clone(),
            }
        };
        let inside = |part: &Ty, find: &dyn Fn(&Ty) -> Option<Ty>| {
            self.retain_in(part, &Ty::union(self.apparent(context).members().iter().filter_map(find)), role)
        };
        let is_tuple = |option: &Ty| {
            matches!(option, Ty::Tuple(_))
                || (option.primitive().is_none() && self.property(option, &"0".into()).is_some())
        };
        let keep = |member: &Ty| match member {
            Ty::Unit(_) => narrow(member, &|| member.with_freshness(false)),
            Ty::Template(it) => narrow(member, &|| self.template(&it.texts, &it.holes)),
            Ty::Tuple(tuple) => {
                let mut kept = (**tuple).clone();
                for (at, (_, element)) in kept.elements.iter_mut().enumerate() {
                    *element = inside(element, &|it| match it.as_tuple() {
                        Some(list) => list.at(at),
                        None => self.iterated(it, false).filter(|_| it.primitive().is_none()),
                    });
                }
                let wants_tuple = options.iter().any(|it| !it.is_dynamic() && **it != Ty::Never && is_tuple(it));
                Ty::tuple(Tuple { fresh: tuple.fresh && !wants_tuple, ..kept })
            }
            Ty::Object(object) => {
                let mut kept = (**object).clone();
                for (name, property) in &mut kept.properties {
                    property.ty = inside(&property.ty, &|it| Some(self.property_or_index(it, name)?.ty));
                }
                Ty::Object(kept.into())
            }
            Ty::Function(it) if let [own] = &it.signatures[..] => {
                let returns = inside(&own.returns, &|it| Some(self.signatures(it, false).pop()?.returns));
                Ty::function(vec![Signature { returns, ..own.clone() }])
            }
            Ty::Instance(nominal, arguments) => {
                let argument = |(at, ty)| inside(ty, &|it| self.arguments_as(it, *nominal)?.get(at).cloned());
                Ty::Instance(*nominal, arguments.iter().enumerate().map(argument).collect())
            }
            other => other.clone(),
        };
        self.limited(Ty::Unsure, || ty.each(keep))
    }

    /// The union of two types, with *subtype reduction*: an object type is dropped if another member covers it.
    pub fn best_of(&self, left: Ty, right: Ty) -> Ty {
        let all = left.or(right).without_fitting_literals();
        let is_covered = |at: usize, member: &Ty| {
            let covers = |(other_at, other): (usize, &Ty)| {
                let fits = |a: &Ty, b: &Ty| self.assignable(a, b) == Verdict::Yes;
                let is_rival = other_at != at
                    && !other.is_fresh()
                    && !matches!(other, Ty::Object(it) if it.is_literal)
                    && other.primitive().is_none();
                is_rival && fits(member, other) && (member.is_fresh() || other_at < at || !fits(other, member))
            };
            // TypeScript compares two instances of one generic type by variance, and may drop either.
            let may_cover = |(other_at, other): (usize, &Ty)| {
                let may_fit = |a: &Ty, b: &Ty| self.assignable(a, b) != Verdict::No;
                matches!((member, other), (Ty::Instance(own, _), Ty::Instance(same, _)) if own == same)
                    && other_at != at
                    && may_fit(member, other)
                    && (other_at < at || !may_fit(other, member))
            };
            let mut others = all.members().iter().enumerate();
            let is_literal = member.primitive().is_none() && (member.is_fresh() || member.is_list());
            if is_literal { others.any(covers) } else { others.any(may_cover) }
        };
        if all.members().len() > MOST_COMPARED {
            return all;
        }
        Ty::union(
            all.members().iter().enumerate().filter(|(at, member)| !is_covered(*at, member)).map(|it| it.1.clone()),
        )
    }

    /// [`Self::best_of`] for any number of types.
    pub fn best_of_all(&self, types: Vec<Ty>) -> Option<Ty> {
        let mut rest = types.into_iter();
        let mut best = rest.next()?;
        while let Some(next) = rest.next() {
            let is_large = best.members().len() > MOST_COMPARED;
            best = self.best_of(best, if is_large { Ty::union([next].into_iter().chain(&mut rest)) } else { next });
        }
        Some(best)
    }

    /// The type with every literal replaced by its primitive.
    pub fn without_literals(&self, ty: &Ty) -> Ty {
        self.widen(&ty.with_freshness(true))
    }
}
