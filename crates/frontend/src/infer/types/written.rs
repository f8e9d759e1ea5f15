//! What a written type stands for.

use tsir::internal::semantics::Scalar;

use super::limits::Excess;
use super::*;
use crate::db::Language;
use crate::hir::{self, *};
use crate::infer::names::{self, Found};
use crate::infer::{signature, value_type};
use crate::stack::deeply;
use crate::syntax::{self, BodyId, Definition};

/// A type, and the limit that working it out has passed.
type Evaluated = (Ty, Option<Excess>);

/// A recursive alias is unrolled a few times, and is unsure below that.
fn unrolled(cycle: &salsa::Cycle, last: &Evaluated, new: Evaluated) -> Evaluated {
    if cycle.iteration() > 1 { last.clone() } else { new }
}

#[salsa::tracked(cycle_initial = |_, _, _, _, _| (Ty::Unsure, None), cycle_fn = |_, cycle, last, new, _, _| unrolled(cycle, last, new))]
fn written(db: &dyn Db, body: BodyId, syntax: TypeSyntaxId) -> Evaluated {
    let typer = Typer::new(db);
    (typer.bounded(deeply(|| typer.evaluate(body, syntax))), typer.excess.get())
}

/// The limit that has left a written type unsure, in whole or in part.
pub fn excess_of(db: &dyn Db, body: BodyId, syntax: TypeSyntaxId) -> Option<Excess> {
    let (ty, excess) = written(db, body, syntax);
    excess.filter(|_| ty.has_unsure())
}

/// The union of an enum's members.
#[salsa::tracked]
fn enum_type(db: &dyn Db, id: BodyId, binding: BindingId) -> Ty {
    let typer = &Typer::new(db);
    let body = syntax::body(db, id);
    let parts = body[binding].declarations.iter().filter_map(|it| match *it {
        Declaration::Enum(of) => Some(of),
        _ => None,
    });
    let members = parts.flat_map(|of| (0..body[of].members.len()).map(move |at| typer.enum_member(id, of, at)));
    Some(Ty::union(members)).filter(|ty| *ty != Ty::Never).unwrap_or_default()
}

/// The type variables that a written type mentions and does not itself declare.
#[salsa::tracked(returns(deref))]
pub(super) fn captures(db: &dyn Db, id: BodyId, syntax: TypeSyntaxId) -> Vec<Variable> {
    let body = syntax::body(db, id);
    let mut pending = vec![syntax];
    let mut used = indexmap::IndexSet::<Variable>::new();
    let mut own = Vec::new();
    while let Some(next) = pending.pop() {
        own.extend(body.type_parts(next, &mut pending).into_iter().map(|it| Variable::Free(id, it)));
        let (path, meanings) = match &body[next] {
            TypeSyntax::Named { path, .. } => (path, Meanings::TYPE | Meanings::NAMESPACE),
            TypeSyntax::TypeOf { path, .. } => (path, Meanings::VALUE),
            &TypeSyntax::Infer(parameter) => {
                used.insert(Typer::new(db).infer_variable(id, parameter));
                continue;
            }
            TypeSyntax::This(scope) => {
                used.extend(nominal::this_variable(db, id, *scope));
                continue;
            }
            _ => continue,
        };
        if let Some(found) = syntax::resolve(db, id, &path.first, meanings) {
            match found.data(db).declarations.iter().find(|it| matches!(it, Declaration::TypeParameter(_))) {
                Some(Declaration::TypeParameter(it)) => drop(used.insert(Variable::Free(found.body, *it))),
                _ => used.extend(nominal::variables_around(db, found.body, found.data(db).scope)),
            }
        }
    }
    used.into_iter().filter(|variable| !own.contains(variable)).collect()
}

fn keyword(keyword: Keyword) -> Ty {
    match keyword {
        Keyword::Any => Ty::Any,
        Keyword::Unknown => Ty::Unknown,
        Keyword::Never => Ty::Never,
        Keyword::Void => Ty::Void,
        Keyword::Undefined => Ty::Undefined,
        Keyword::Null => Ty::Null,
        Keyword::Boolean => Ty::boolean(),
        Keyword::Number => Ty::Number,
        Keyword::String => Ty::String,
        Keyword::BigInt => Ty::BigInt,
        Keyword::Symbol => Ty::Symbol,
        Keyword::Object => Ty::NonPrimitive,
        Keyword::Intrinsic => Ty::Unsure,
    }
}

impl Typer<'_> {
    pub fn declared(&self, body: BodyId, syntax: TypeSyntaxId) -> Ty {
        match syntax::body(self.db, body)[syntax] {
            TypeSyntax::Keyword(it) => keyword(it),
            _ => written(self.db, body, syntax).0.clone(),
        }
    }

    pub fn annotated(&self, body: BodyId, annotation: Option<TypeSyntaxId>) -> Option<Ty> {
        annotation.map(|syntax| self.declared(body, syntax))
    }

    pub fn all_declared(&self, body: BodyId, types: &[TypeSyntaxId]) -> Vec<Ty> {
        types.iter().map(|&syntax| self.declared(body, syntax)).collect()
    }

    fn evaluate(&self, id: BodyId, syntax: TypeSyntaxId) -> Ty {
        let db = self.db;
        let one = |it: &TypeSyntaxId| self.declared(id, *it);
        let all = |it| self.all_declared(id, it);
        match &syntax::body(db, id)[syntax] {
            TypeSyntax::Keyword(it) => keyword(*it),
            TypeSyntax::Literal(literal) => Ty::literal(literal),
            TypeSyntax::UniqueSymbol => Ty::Symbol,
            TypeSyntax::Predicate { asserts: true, .. } => Ty::Void,
            TypeSyntax::Predicate { .. } => Ty::boolean(),
            TypeSyntax::This(scope) => nominal::this_variable(db, id, *scope).map_or(Ty::Unsure, Ty::Variable),
            TypeSyntax::Named { path, arguments } => {
                let found = names::path(db, id, path, Meanings::TYPE);
                self.type_of_literal(id, found, arguments).unwrap_or_else(|| self.named(found, all(arguments)))
            }
            TypeSyntax::Import { specifier, names: path, arguments, is_typeof } => {
                let found = names::within(db, names::module(db, id.file(db), specifier), path, Meanings::ANY);
                if *is_typeof { value_type(db, found) } else { self.named(found, all(arguments)) }
            }
            TypeSyntax::TypeOf { path, arguments } if arguments.is_empty() => self.type_of(id, path),
            TypeSyntax::TypeOf { .. } => Ty::Unsure,
            TypeSyntax::Array(element) => Ty::array(one(element)),
            TypeSyntax::Tuple(written) => {
                let elements = written.iter().map(|it| match it {
                    TupleElement { rest: true, .. } => (Arity::Spread, one(&it.ty)),
                    TupleElement { optional: true, .. } => (Arity::Optional, one(&it.ty)),
                    _ => (Arity::Required, one(&it.ty)),
                });
                let labels =
                    written.iter().map_while(|it| it.label.clone().filter(|_| id.file(db).is_own_typescript(db)));
                Ty::tuple(Tuple { elements: elements.collect(), labels: labels.collect(), ..Tuple::default() })
            }
            TypeSyntax::Readonly(list) => {
                one(list).as_tuple().map_or(Ty::Unsure, |it| Ty::tuple(Tuple { readonly: true, ..(*it).clone() }))
            }
            TypeSyntax::Union(members) => Ty::union(all(members)),
            TypeSyntax::Intersection(factors) => self.intersect(all(factors)),
            TypeSyntax::Function(function) => {
                Ty::function(vec![Signature { is_method: false, ..signature(db, id, *function).clone() }])
            }
            &TypeSyntax::Constructor { function, is_abstract } => {
                let signatures = vec![Signature { is_abstract, ..signature(db, id, function).clone() }];
                Ty::Function(Overloads { signatures, constructs: true }.into())
            }
            TypeSyntax::Object(members) if members.is_empty() => Ty::empty(),
            TypeSyntax::Object(_) | TypeSyntax::Mapped(_) | TypeSyntax::Conditional { .. } => {
                self.apply_written(id, syntax, captures(db, id, syntax).iter().copied().map(Ty::Variable).collect())
            }
            TypeSyntax::Infer(parameter) => Ty::Variable(self.infer_variable(id, *parameter)),
            TypeSyntax::KeyOf(operand) => self.key_of(&one(operand)),
            TypeSyntax::Indexed { object, index } => self.indexed(&one(object), &one(index)).unwrap_or_default(),
            TypeSyntax::Template { strings, types } => {
                self.template(&strings.iter().map(ToString::to_string).collect::<Vec<_>>(), &all(types))
            }
        }
    }

    /// Every `infer` of one name in a conditional type is the first of them.
    fn infer_variable(&self, id: BodyId, parameter: TypeParameterId) -> Variable {
        let body = syntax::body(self.db, id);
        let binding = body.declared_in(body.scope_at(body.anchor(parameter)), &body[parameter].name, Meanings::TYPE);
        match binding.and_then(|it| body[it].declarations.first()) {
            Some(&Declaration::TypeParameter(first)) => Variable::Free(id, first),
            _ => Variable::Free(id, parameter),
        }
    }

    fn type_of(&self, id: BodyId, path: &Path) -> Ty {
        let db = self.db;
        let first = &path.first;
        let start = match names::resolve(db, id, first, Meanings::VALUE) {
            Some(found) => value_type(db, found),
            None if first.name == "undefined" => Ty::Undefined,
            None if first.name == "this" => this_type(db, id, first.scope),
            None => Ty::Unsure,
        };
        let step = |owner: Ty, name: &Ident| self.property(&owner.non_null(), &name.name).unwrap_or_default().ty;
        match path.rest.iter().fold(start, step) {
            // TypeScript narrows `typeof x` as it would the expression `x`, which is not followed here.
            Ty::Union(_) | Ty::Unknown | Ty::Any if id.file(db).language(db) != Language::Declarations => Ty::Unsure,
            ty => ty.with_freshness(false),
        }
    }

    /// The parameters of what a name of a type stands for, and that in terms of them.
    pub fn generic_type(&self, definition: Definition) -> (Vec<Generic>, Ty) {
        let db = self.db;
        let id = definition.body;
        let body = syntax::body(self.db, definition.body);
        if let Some(nominal) = Nominal::of(db, definition) {
            return (nominal.generics(self), nominal.own_instance(db));
        }
        let found = definition.data(db).declarations.iter().find_map(|declaration| match *declaration {
            Declaration::TypeAlias(it) => {
                Some((self.generics(id, &body[it].type_parameters), self.declared(id, body[it].value)))
            }
            Declaration::TypeParameter(parameter) => Some((Vec::new(), Ty::Variable(Variable::Free(id, parameter)))),
            Declaration::Enum(_) => Some((Vec::new(), self.enum_type(definition))),
            Declaration::EnumMember { of, index } => Some((Vec::new(), self.enum_member(id, of, index))),
            _ => None,
        });
        found.unwrap_or_default()
    }

    pub fn generics(&self, id: BodyId, parameters: &[TypeParameterId]) -> Vec<Generic> {
        let generic = |&parameter: &TypeParameterId| {
            let hir::TypeParameter { constraint, default, is_const, .. } = syntax::body(self.db, id)[parameter];
            let constraint = self.annotated(id, constraint);
            let default = self.annotated(id, default);
            Generic {
                variable: Variable::Free(id, parameter),
                constraint: constraint.unwrap_or(Ty::Unknown),
                default,
                is_const,
            }
        };
        parameters.iter().map(generic).collect()
    }

    /// Pairs parameters with arguments, and with their defaults where there are too few.
    pub fn bind(&self, generics: &[Generic], arguments: &[Ty]) -> Vec<(Variable, Ty)> {
        let mut map = Vec::new();
        for (position, generic) in generics.iter().enumerate() {
            let default = || generic.default.as_ref().map(|default| self.instantiate(default, &map));
            map.push((generic.variable, arguments.get(position).cloned().or_else(default).unwrap_or_default()));
        }
        map
    }

    pub fn named(&self, found: Found, arguments: Vec<Ty>) -> Ty {
        let Found::Binding(definition) = found else { return Ty::Unsure };
        if let Some(scalar) =
            names::native_name(self.db, definition).and_then(Scalar::named).filter(|&it| it != Scalar::F64)
        {
            return Ty::Sized(scalar);
        }
        let first = || arguments.first().cloned().unwrap_or_default();
        let operator = match names::builtin_name(self.db, definition) {
            Some(name @ ("Array" | "ReadonlyArray")) => {
                return Ty::Array { element: first().into(), readonly: name != "Array" };
            }
            Some("Awaited") => Operator::Awaited,
            Some("NoInfer") => Operator::NoInfer,
            Some("Uppercase") => Operator::Uppercase,
            Some("Lowercase") => Operator::Lowercase,
            Some("Capitalize") => Operator::Capitalize,
            Some("Uncapitalize") => Operator::Uncapitalize,
            _ => return self.applied(definition, &arguments),
        };
        self.operate(operator, &[first()])
    }

    pub(super) fn applied(&self, definition: Definition, arguments: &[Ty]) -> Ty {
        // A constraint may mention the type that it belongs to, so it is left alone unless a default is needed.
        if let Some(nominal) = Nominal::of(self.db, definition)
            && let (outer, own) = nominal.variables(self.db)
            && own.len() == arguments.len()
        {
            return Ty::Instance(
                nominal,
                outer.into_iter().map(Ty::Variable).chain(arguments.iter().cloned()).collect(),
            );
        }
        let (generics, generic) = self.generic_type(definition);
        self.instantiate(&generic, &self.bind(&generics, arguments))
    }

    /// One of the built-in types.
    pub fn builtin(&self, name: &str, arguments: &[Ty]) -> Ty {
        names::builtin(self.db, name).map_or(Ty::Unsure, |definition| self.applied(definition, arguments))
    }

    pub fn enum_member(&self, id: BodyId, of: EnumId, index: usize) -> Ty {
        let declaration = &syntax::body(self.db, id)[of];
        let EnumMember { name, value, initializer } = &declaration.members[index];
        let member = Some((Definition { body: id, binding: declaration.binding }, name.name.clone()));
        match value.as_ref().map(Ty::literal).as_ref().and_then(Ty::constant) {
            // An enum that is only declared may count its members in any way.
            Some(_) if declaration.ambient && !declaration.is_const && initializer.is_none() => Ty::Unsure,
            Some(value) => Ty::Unit(Unit { value: value.clone(), member, fresh: false }.into()),
            None => Ty::Unsure,
        }
    }

    pub(super) fn enum_type(&self, definition: Definition) -> Ty {
        enum_type(self.db, definition.body, definition.binding).clone()
    }
}
