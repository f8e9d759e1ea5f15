//! Members and elements that a type does not have: labels, statics, what a namespace hides, extension functions, indexers.

use super::type_tests::global_class;
use super::{Extensions, Note};
use crate::db::Db;
use crate::hir::{Expr, ExprId, Ident, Meanings, Name, ScopeId};
use crate::infer::check::Checker;
use crate::infer::native::Form;
use crate::infer::types::*;
use crate::infer::{names, value_type};
use crate::syntax::{self, BodyId, Definition};

/// The class that a type is an instance of.
pub(super) fn class_of(ty: &Ty) -> Option<ClassRef> {
    if let Ty::Instance(Nominal::Class(class), _) = ty { Some(*class) } else { None }
}

/// The position of the element that has a label, in every member of a type.
pub(super) fn labelled(ty: &Ty, name: &Name) -> Option<usize> {
    let mut positions = ty.members().iter().map(|it| it.as_tuple()?.labels.iter().position(|label| label == name));
    positions.next()?.filter(|&first| positions.all(|position| position == Some(first)))
}

/// Firewall: the values with a name that are visible at the top of a body's module, in the order in which they are
/// tried as extension functions.
#[salsa::tracked(returns(deref))]
fn declared_outside(db: &dyn Db, id: BodyId, name: Name) -> Vec<Definition> {
    let offered = crate::modules::offered(db, id.file(db), &name, Meanings::VALUE);
    declared_in(db, BodyId::module(db, id.file(db)), ScopeId::ROOT, &name).chain(offered).collect()
}

/// A scope's own value of a name, and then that of each namespace that it declares.
fn declared_in(db: &dyn Db, id: BodyId, scope: ScopeId, name: &Name) -> impl Iterator<Item = Definition> {
    let body = syntax::body(db, id);
    let own = body.declared_in(scope, name, Meanings::VALUE).map(|binding| Definition { body: id, binding });
    let inner = body.namespaces.iter().map(|(_, it)| it.block.scope).filter(move |&it| body[it].parent == Some(scope));
    let inner = inner.filter_map(|block| body.declared_in(block, name, Meanings::VALUE));
    own.into_iter().chain(inner.map(move |binding| Definition { body: id, binding }))
}

impl Extensions<'_> {
    /// Notes what an extension makes of `owner[key]`.
    pub fn note_element(&mut self, expr: ExprId, index: ExprId, owner: &Ty, key: &Ty) {
        let names_member = || key.constant().is_some_and(|it| self.cx.typer.property(owner, &it.text()).is_some());
        if !self.cx.is_extended || owner.is_list() && !key.has_sized() {
            return;
        }
        if let Some((is_certain, wanted)) = indexer(&self.cx.typer, owner, key).filter(|_| !names_member()) {
            self.notes.add(expr, Note::Form(Form::Indexer { is_certain }));
            return self.note_entry(index, &wanted);
        }
        if self.cx.typer.referent(owner).is_some() {
            self.notes.add(expr, Note::Form(Form::Offset));
            return self.note_entry(index, &Ty::Number);
        }
        let is_position = self.cx.typer.index_for(owner, &Ty::Number).is_some_and(|it| it.key == Ty::Number);
        if key.integer().is_some() && is_position && self.cx.typer.property(owner, &"length".into()).is_some() {
            self.note_entry(index, &Ty::Number);
        }
    }
}

impl Checker<'_> {
    /// What an extension makes of a member that its object's type lacks.
    pub fn extended_member(&mut self, expr: ExprId, object: ExprId, owner: &Ty, name: &Ident) -> Option<Property> {
        if !self.cx.is_extended || self.cx.typer.property(owner, &name.name).is_some() {
            return None;
        }
        let apparent = self.cx.typer.apparent(owner);
        let lacks = |member: &Ty| self.cx.typer.property_or_index(member, &name.name).is_none();
        if !apparent.members().iter().all(lacks) || !self.cx.typer.is_certain(owner) || !self.cx.extends_at(name.anchor)
        {
            return None;
        }
        let (form, property) = match labelled(&apparent, &name.name) {
            Some(position) => (Form::Label(position), self.cx.typer.property(&apparent, &position.to_string().into())?),
            None => self
                .member_of_class(&apparent, name)
                .or_else(|| self.hidden_member(&apparent, &name.name))
                .or_else(|| self.extension_function([expr, object], owner, name))
                .or_else(|| view(&apparent).filter(|_| name.name == "view"))?,
        };
        self.notes.add(expr, Note::Form(form));
        Some(property)
    }

    /// `instance.super`, or a static member.
    fn member_of_class(&mut self, owner: &Ty, name: &Ident) -> Option<(Form, Property)> {
        let class = class_of(owner)?;
        if name.name == "super" {
            let parent =
                Nominal::Class(class_of(class_outline(self.cx.db, class.body, class.class).parent_instance.as_ref()?)?);
            let base = Ty::Instance(parent, self.cx.typer.arguments_as(owner, parent)?.into());
            return Some((Form::Base, Property { readonly: true, ..base.into() }));
        }
        self.cx.typer.property(&class.value(self.cx.db), &name.name)?.class?;
        let constructor = class.value(self.cx.db);
        let scope = self.cx.body.scope_at(name.anchor);
        let property = self.members().property(&constructor, name, Some(scope));
        let takes_instance = self.cx.typer.signatures(&property.ty, false).iter().any(|it| {
            it.this.as_ref().is_some_and(|this| self.cx.typer.assignable(&constructor, this) != Verdict::Yes)
        });
        Some((Form::Static { class: global_class(self.cx.db, class), takes_instance }, property))
    }

    fn hidden_member(&mut self, owner: &Ty, name: &Name) -> Option<(Form, Property)> {
        let namespace = owner.factors().iter().find_map(|factor| match *factor {
            Ty::Namespace(definition) => Some(definition),
            Ty::Class(class, _) => Some(Definition { body: class.body, binding: class.data(self.cx.db).binding? }),
            _ => None,
        })?;
        let hidden = names::hidden(self.cx.db, namespace, name, Meanings::VALUE)?;
        let readonly = names::Found::Binding(hidden).is_constant(self.cx.db);
        Some((Form::Hidden(hidden), Property { readonly, ..self.type_of(hidden).into() }))
    }

    fn type_of(&mut self, definition: Definition) -> Ty {
        match names::follow(self.cx.db, definition, Meanings::VALUE) {
            names::Found::Binding(own) if own.body == self.cx.id => self.binding(own.binding),
            other => value_type(self.cx.db, other),
        }
    }

    fn extension_function(
        &mut self,
        [expr, object]: [ExprId; 2],
        owner: &Ty,
        name: &Ident,
    ) -> Option<(Form, Property)> {
        let db = self.cx.db;
        let id = self.cx.id;
        let scopes =
            self.cx.body.scopes_from(self.cx.body.scope_at(name.anchor)).filter(|&scope| scope != ScopeId::ROOT);
        let inside: Vec<_> = scopes.flat_map(|scope| declared_in(db, id, scope, &name.name)).collect();
        let is_called =
            self.cx.body.exprs.iter().any(|(_, it)| matches!(it, Expr::Call { call, .. } if call.callee == expr));
        inside.iter().chain(declared_outside(db, id, name.name.clone())).find_map(|&function| {
            function.data(db).storage?;
            let ty = self.type_of(function);
            let signatures = self.cx.typer.signatures(&ty, false);
            let takes_this = signatures.first()?.this.is_some();
            let methods: Vec<_> =
                signatures.iter().filter_map(|it| as_method(&self.cx.typer, it, owner, is_called)).collect();
            methods.first()?;
            let receiver = signatures[0].this.clone().or_else(|| signatures[0].parameter_list().at(0))?;
            self.extensions().note_entry(object, &receiver.or(Ty::Null).or(Ty::Undefined));
            let property = Property { readonly: true, ..Ty::function(methods).into() };
            Some((Form::Extension { function: Some(function), takes_this }, property))
        })
    }
}

fn view(owner: &Ty) -> Option<(Form, Property)> {
    let parameters = Ty::list([(Arity::Required, Ty::Number), (Arity::Required, Ty::Number)]);
    let signature = Signature { parameters, returns: Ty::array(owner.as_tuple()?.from(0)), ..Signature::default() };
    Some((Form::Extension { function: None, takes_this: false }, Ty::function(vec![signature]).into()))
}

/// An extension function's signature as a method of `receiver`, if its `this` or first parameter accepts that type.
/// Unless the member is called at once, it is a bound function, which takes no `this`.
fn as_method(typer: &Typer, signature: &Signature, receiver: &Ty, is_called: bool) -> Option<Signature> {
    let list = signature.parameter_list();
    let method = match signature.this {
        Some(_) => signature.clone(),
        None => Signature {
            this: Some(list.elements.first().and(list.at(0))?),
            parameters: list.after(1),
            ..signature.clone()
        },
    };
    let wanted = method.this.as_ref()?;
    let mut solver = Solver::new(&method.generics);
    solver.add(typer, receiver, wanted);
    let mut map = solver.solve(typer, |_, _| false);
    if typer.assignable(receiver, &typer.instantiate(wanted, &map)) == Verdict::No {
        return None;
    }
    map.retain(|(variable, _)| wanted.variables().contains(variable));
    Some(if is_called { method } else { Signature { this: None, ..typer.instantiate_signature(&method, &map) } })
}

/// Whether `owner[key]` goes through `get` and `set` methods. If it may, this gives whether it certainly does, and the
/// type that the key is converted to.
pub(super) fn indexer(typer: &Typer, owner: &Ty, key: &Ty) -> Option<(bool, Ty)> {
    let owner = typer.apparent(owner);
    let index = matches!(owner, Ty::Instance(..) | Ty::Written(..)).then(|| typer.index_for(&owner, key))??;
    let [getter, setter] = ["get", "set"].map(|name| typer.property(&owner, &name.into()));
    let is_class = class_of(&owner).is_some();
    let violates = |it: &Property| typer.assignable(&it.ty, &index.value) == Verdict::No;
    let is_rejected = match index.key {
        Ty::String => is_class && getter.as_ref().is_some_and(violates),
        ref key => key.integer().is_some(),
    };
    is_rejected.then_some((is_class && getter.and(setter).is_some(), index.key))
}
