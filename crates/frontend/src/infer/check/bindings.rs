//! The types of variables and parameters, and of the names that use them.

use super::Checker;
use crate::hir::*;
use crate::infer::flow::{FlowId, PlaceId, Subject};
use crate::infer::names::{self, Found};
use crate::infer::types::*;
use crate::infer::value_type;
use crate::spelling::nearest;
use crate::syntax::{self, BodyId, Definition};

/// The place that a pattern takes apart, whose properties may have been narrowed.
type Origin = Option<(PlaceId, FlowId)>;

impl Checker<'_> {
    /// The declared type of a binding of this body. One that needs its own type is unsure meanwhile.
    pub fn binding(&mut self, binding: BindingId) -> Ty {
        if !self.found.bindings.contains_key(&binding) {
            self.found.bindings.insert(binding, Ty::Unsure);
            self.declare(binding);
        }
        self.found.bindings[&binding].clone()
    }

    fn declare(&mut self, binding: BindingId) {
        let (db, id, declarations) = (self.db, self.id, &self.body[binding].declarations);
        let is_value = |it: &&Declaration| {
            !matches!(it, Declaration::Interface(_) | Declaration::TypeAlias(_) | Declaration::Namespace(_))
        };
        let namespace = self.body.members_of(binding).map(|_| Ty::Namespace(Definition { body: id, binding }));
        let is_class = declarations.iter().any(|it| matches!(it, Declaration::Class(_)));
        let ty = match declarations.iter().find(is_value) {
            // A declared class may merge with a function.
            _ if is_class && declarations.iter().any(|it| matches!(it, Declaration::Function(_))) => Ty::Unsure,
            Some(&Declaration::Variable { statement, index, kind, .. }) => {
                return match &self.body[statement] {
                    Stmt::Variables { declarators, .. } => self.declarator(&declarators[index], kind),
                    Stmt::ForEach(each) => self.loop_variable(each),
                    _ => {}
                };
            }
            Some(&Declaration::Parameter { function, .. }) => return drop(self.open_signature(function, None)),
            Some(Declaration::Function(_)) => {
                let all = declarations
                    .iter()
                    .filter_map(|it| if let Declaration::Function(it) = it { Some(it) } else { None });
                let function = self.with_expandos(binding, Ty::function(self.typer.overloads(id, all)));
                Ty::intersection([function].into_iter().chain(namespace))
            }
            Some(&Declaration::Class(class)) => ClassRef { body: id, class }.value(db),
            Some(&Declaration::EnumMember { of, index }) => self.typer.enum_member(id, of, index).with_freshness(true),
            _ => namespace.unwrap_or_default(),
        };
        self.found.bindings.insert(binding, ty);
    }

    /// A function gains whatever properties its own scope assigns to it.
    pub(super) fn has_expandos(&self, binding: BindingId) -> bool {
        self.flow.variable(self.body, binding).is_some_and(|own| self.flow.extended.contains(&own))
    }

    fn with_expandos(&self, binding: BindingId, function: Ty) -> Ty {
        if self.has_expandos(binding) { Ty::intersection([function, Ty::open()]) } else { function }
    }

    pub(super) fn declarator(&mut self, declarator: &Declarator, kind: VariableKind) {
        let &Declarator { pattern, annotation, initializer, .. } = declarator;
        if self.found.patterns.contains_key(&pattern) {
            return;
        }
        let is_constant = !matches!(kind, VariableKind::Let | VariableKind::Var);
        let is_unique = annotation.is_some_and(|it| self.body[it] == TypeSyntax::UniqueSymbol);
        let ty = match (self.annotated(annotation), initializer, &self.body[pattern]) {
            (_, _, Pattern::Binding { binding, .. }) if is_unique => self.unique_symbol(*binding),
            (Some(declared), ..) => declared,
            (None, None, _) => Ty::Unsure,
            (None, Some(value), &Pattern::Binding { binding, .. }) => match (self.plain(value), &self.body[value]) {
                (Ty::Symbol, Expr::Call { .. }) if is_constant => self.unique_symbol(binding).with_freshness(true),
                (function, Expr::Function(_)) if is_constant => self.with_expandos(binding, function),
                (ty, _) if is_constant => ty,
                // It takes its type from what it is given later.
                (Ty::Null | Ty::Undefined, _) => Ty::Unsure,
                (ty, _) => self.typer.widen(&ty),
            },
            (None, Some(value), _) => self.expr(value, Some(&self.shape_of(pattern))),
        };
        let origin = initializer.and_then(|value| self.flow.uses.get(&self.body.subject_of(value))).copied();
        self.pattern(pattern, ty, origin);
    }

    fn unique_symbol(&self, binding: BindingId) -> Ty {
        Ty::unique_symbol(&format!(
            "{} in {}",
            self.body[binding].name,
            crate::db::file_label(self.db, self.id.file(self.db))
        ))
    }

    /// The context that a pattern gives to its value, in which an array literal is a tuple.
    pub(super) fn shape_of(&self, pattern: PatternId) -> Ty {
        match &self.body[pattern] {
            Pattern::Array { elements, .. } => Ty::list(elements.iter().map(|_| (Arity::Optional, Ty::Unsure))),
            _ => Ty::Unsure,
        }
    }

    pub(super) fn loop_variable(&mut self, each: &ForEach) {
        if self.found.patterns.contains_key(&each.pattern) {
            return;
        }
        let item = match each.over {
            // The key of a generic object is one of its `keyof`.
            Over::Keys => match self.plain(each.source) {
                object if self.typer.is_opaque(&object) || object == Ty::Unsure => Ty::Unsure,
                _ => Ty::String,
            },
            over => self.items_of(each.source, None, over == Over::AsyncValues),
        };
        self.pattern(each.pattern, item, None);
    }

    pub(super) fn catch_parameter(&mut self, catch: &Catch) {
        let implied = if self.typer.checks.use_unknown_in_catch_variables { Ty::Unknown } else { Ty::Any };
        let ty = self.annotated(catch.annotation).unwrap_or(implied);
        catch.parameter.into_iter().for_each(|pattern| self.pattern(pattern, ty.clone(), None));
    }

    /// Hands a type down to the parts of a pattern.
    pub(super) fn pattern(&mut self, pattern: PatternId, ty: Ty, origin: Origin) {
        self.found.patterns.insert(pattern, ty.clone());
        let anchor = self.body.anchor(pattern);
        match &self.body[pattern] {
            &Pattern::Binding { binding, .. } => {
                let is_first = !matches!(self.body[binding].declarations[0], Declaration::Variable { pattern: first, .. } if first != pattern);
                let is_constant = Found::Binding(Definition { body: self.id, binding }).is_constant(self.db);
                let ty = if is_constant { self.typer.settle(&ty) } else { self.typer.widen(&ty) };
                self.found.bindings.extend(is_first.then_some((binding, ty)));
            }
            Pattern::Target(target) => drop(self.written_to(*target)),
            Pattern::Array { elements, rest } => {
                let (whole, item) = (self.typer.apparent(&ty.non_null()), self.item_type(&ty, anchor, false));
                for (position, element) in elements.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?))) {
                    let part = whole.each(|it| match it.as_tuple() {
                        Some(list) => list.at(position).unwrap_or(Ty::Undefined),
                        None => self.typer.property(it, &position.to_string().into()).map_or(item.clone(), |it| it.ty),
                    });
                    if element.default.is_none()
                        && matches!(&whole, Ty::Tuple(it) if it.at(position).is_none() && !it.fresh)
                    {
                        self.report(2493, self.body.anchor(element.pattern), |typer| {
                            format!("{} has no element at {position}", typer.show(&whole))
                        });
                    }
                    let part = if whole.is_fresh() { self.widen_leaf(element.pattern, part) } else { part };
                    self.element(element, self.of_sibling(&ty, pattern, part), origin, &position.to_string().into());
                }
                let remainder = whole.each(|it| match it.as_tuple() {
                    Some(list) => list.after(elements.len()),
                    None if it.factors().len() > 1 => Ty::Unsure,
                    None => Ty::array(item.clone()),
                });
                rest.iter().for_each(|&rest| {
                    self.pattern(rest, if whole.is_fresh() { Ty::Unsure } else { remainder.clone() }, None)
                });
            }
            Pattern::Object { properties, rest } => {
                let is_literal = matches!(ty, Ty::Object(_));
                let whole = if is_literal { ty.clone() } else { self.typer.widen(&ty).non_null() };
                for (key, element) in properties {
                    let (name, part) = match key {
                        Key::Named(name) if element.default.is_none() && !matches!(whole, Ty::Object(_)) => {
                            (name.name.clone(), self.member(&whole, name, None).ty)
                        }
                        _ => {
                            let name = self.key_name(key);
                            (
                                name.clone().unwrap_or_default(),
                                name.and_then(|it| self.typer.property_or_index(&whole, &it)).unwrap_or_default().ty,
                            )
                        }
                    };
                    let part = if is_literal { self.widen_leaf(element.pattern, part) } else { part };
                    self.element(*element, self.of_sibling(&ty, pattern, part), origin, &name);
                }
                let taken: Vec<Name> = properties.iter().map(|it| it.0.name().into()).collect();
                rest.iter().for_each(|&rest| self.pattern(rest, self.without_keys(&whole, &taken), None));
            }
        }
    }

    /// Widens a part of a literal, unless a further pattern takes it apart, to which an array is a tuple.
    fn widen_leaf(&self, pattern: PatternId, part: Ty) -> Ty {
        let is_leaf = matches!(self.body[pattern], Pattern::Binding { .. } | Pattern::Target(_));
        if is_leaf && part.has_fresh() { self.typer.widen(&part) } else { part }
    }

    /// A part of a union is narrowed along with the parts beside it, which is not followed.
    fn of_sibling(&self, whole: &Ty, pattern: PatternId, part: Ty) -> Ty {
        let parts: Vec<_> = match &self.body[pattern] {
            Pattern::Array { elements, .. } => elements.iter().flatten().collect(),
            Pattern::Object { properties, .. } => properties.iter().map(|it| &it.1).collect(),
            _ => Vec::new(),
        };
        let is_union = |ty: &Ty| self.typer.apparent(ty).non_null().members().len() > 1;
        if parts.len() > 1 && is_union(whole) && matches!(part, Ty::Union(_) | Ty::Unknown) && self.is_cautious {
            Ty::Unsure
        } else {
            part
        }
    }

    fn element(&mut self, element: PatternElement, part: Ty, origin: Origin, name: &Name) {
        let origin = origin.and_then(|(owner, point)| Some((self.flow.property(owner, name)?, point)));
        let part = match origin {
            Some((place, point)) => self.narrowed_at(Subject { place, declared: part.clone(), unset: part }, point),
            None => part,
        };
        let ty = match element.default.map(|default| self.expr(default, Some(&part))) {
            Some(default) if self.typer.assignable(&default, &part.defined()) != Verdict::No => part.defined(),
            Some(default) => part.defined().or(default),
            None => part,
        };
        self.pattern(element.pattern, ty, origin);
    }

    /// The declared type of what a name stands for, and that itself.
    pub(super) fn resolve_value(&mut self, name: &Reference) -> (Ty, Found) {
        let found = names::resolve(self.db, self.id, name, Meanings::VALUE);
        let ty = match found {
            Some(Found::Binding(own)) if own.body == self.id => self.binding(own.binding),
            Some(other) => value_type(self.db, other),
            None if name.name == "undefined" => Ty::Undefined,
            None => {
                self.report_unknown(name, Meanings::VALUE);
                Ty::Unsure
            }
        };
        (ty, found.unwrap_or(Found::Unsure))
    }

    pub(super) fn report_unknown(&mut self, reference: &Reference, meanings: Meanings) {
        let (db, id, Reference { name, anchor, scope }) = (self.db, self.id, reference);
        if !self.reports {
            return;
        }
        let scopes =
            [(id, *scope), (BodyId::module(db, id.file(db)), ScopeId::ROOT), (names::library(db), ScopeId::ROOT)];
        let bodies = scopes.into_iter().map(|(id, scope)| (syntax::body(db, id), scope));
        let visible = bodies.flat_map(|(body, scope)| {
            body.scopes_from(scope).flat_map(move |it| body[it].bindings.values().map(move |&it| &body[it]))
        });
        let (code, message) =
            match nearest(name, visible.filter(|it| it.meanings.intersects(meanings)).map(|it| &it.name)) {
                _ if names::resolve(db, id, reference, Meanings::ANY).is_some() => match meanings {
                    Meanings::VALUE => (2693, format!("`{name}` is a type, and has no value")),
                    _ => (2749, format!("`{name}` is a value, not a type; did you mean `typeof {name}`?")),
                },
                Some(meant) => (2552, format!("nothing is called `{name}`; did you mean `{meant}`?")),
                None => (2304, format!("nothing is called `{name}`")),
            };
        self.report(code, *anchor, |_| message);
    }

    pub(super) fn name(&mut self, expr: ExprId, name: &Reference, is_asserted: bool) -> Ty {
        let (declared, found) = self.resolve_value(name);
        let Found::Binding(definition) = found else { return declared };
        let is_variable = |it: &Declaration| {
            matches!(it, Declaration::Variable { .. } | Declaration::Parameter { .. } | Declaration::CatchParameter)
        };
        if !definition.data(self.db).declarations.iter().any(is_variable) {
            return declared;
        }
        let is_near = self.reports && definition.body == self.id && self.runs_with(name.scope, definition.binding);
        let Some((declarator, &(place, point))) =
            is_near.then(|| self.body.declarator_of(definition.binding)).flatten().zip(self.flow.uses.get(&expr))
        else {
            return self.narrowed(expr, declared);
        };
        let storage = self.body[definition.binding].storage;
        if matches!(storage, Some(Storage::Let | Storage::Const)) && name.anchor < self.body.anchor(definition.binding)
        {
            self.report(2448, name.anchor, |_| format!("`{}` is used before its declaration", name.name));
        }
        let starts_unset =
            declarator.initializer.is_none() && !declarator.definite && !is_asserted && storage == Some(Storage::Let);
        if !starts_unset
            || declared.scalar().is_some()
            || self.typer.assignable(&Ty::Undefined, &declared) != Verdict::No
        {
            return self.narrowed(expr, declared);
        }
        let ty = self.narrowed_at(
            Subject { place, declared: declared.clone(), unset: declared.clone().or(Ty::Undefined) },
            point,
        );
        if !ty.members().contains(&Ty::Undefined) {
            return ty;
        }
        self.report(2454, name.anchor, |_| format!("`{}` may not have been given a value yet", name.name));
        declared
    }

    /// Whether code in a scope runs as part of the code that declares a binding.
    fn runs_with(&self, scope: ScopeId, binding: BindingId) -> bool {
        let mut between = self.body.scopes_from(scope).take_while(|&it| it != self.body[binding].scope);
        between.all(|it| {
            !matches!(
                self.body[it].kind,
                ScopeKind::Function(_) | ScopeKind::Initializer { .. } | ScopeKind::Root | ScopeKind::Namespace { .. }
            )
        })
    }
}
