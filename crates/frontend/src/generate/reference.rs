//! Names and properties, as things to read, write and delete.

use tsir::internal::{Opcode, Text, ValueId};

use super::Generator;
use super::access::{self, Access, Place};
use super::frame::{HomeObject, Slot};
use super::native::Extended;
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::lower::COMMON_JS_NAMES;
use crate::syntax::Definition;
use crate::{library, modules};

/// Something that can be assigned to, with its object and key evaluated.
#[derive(Clone)]
pub(super) enum Target {
    Binding {
        access: Access,
        name: Name,
        initialized: bool,
    },
    Undeclared(Name),
    /// A missing member of one of Node's modules, where the code only tests for it.
    Absent,
    /// A name inside `with`: a property of the object, unless that is `undefined`.
    With {
        object: ValueId,
        name: Name,
        otherwise: Box<Target>,
    },
    Property {
        object: ValueId,
        name: Text,
    },
    Element {
        object: ValueId,
        key: ValueId,
    },
    Super {
        home: ValueId,
        this: ValueId,
        key: ValueId,
        name: Option<Text>,
    },
    Private {
        object: ValueId,
        name: Reference,
    },
    Extended(Extended),
}

impl Target {
    /// The `this` of a call through it.
    pub fn receiver(&self) -> Option<ValueId> {
        match *self {
            Self::With { object, .. }
            | Self::Property { object, .. }
            | Self::Element { object, .. }
            | Self::Private { object, .. } => Some(object),
            Self::Super { this, .. } => Some(this),
            Self::Extended(ref target) => target.receiver(),
            Self::Binding { .. } | Self::Undeclared(_) | Self::Absent => None,
        }
    }
}

impl Generator<'_> {
    pub(super) fn place_of(&self, binding: BindingId) -> Place {
        Place::of(self.db, Definition { body: self.id, binding })
    }

    pub(super) fn access(&self, name: &Reference) -> Option<Access> {
        let is_declared = || self.body.lookup(name.scope, &name.name, Meanings::VALUE).is_some();
        match self.body.lookup(name.scope, &name.name, Meanings::RUNTIME) {
            Some(binding) => Access::of(self.db, Definition { body: self.id, binding }),
            None if matches!(self.body.root, Root::Module(_)) && is_declared() => None,
            None => access::access_outside(self.db, self.id, name.name.clone()).clone(),
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> ValueId {
        match place {
            Place::Variable(binding) => self.frame.load(Slot::Binding(*binding)),
            Place::Global(symbol) => self.op_with(Opcode::LoadGlobal, symbol.clone(), &[]),
            Place::Module(file) => {
                self.output.namespaces.push(*file);
                self.op_with(Opcode::LoadGlobal, super::link::namespace_symbol(self.db, *file), &[])
            }
            Place::Builtin(path) => self.op_with(Opcode::Intrinsic, &**path, &[]),
            Place::Member(owner, name) => {
                let owner = self.load(owner);
                let owner = self.op_with(Opcode::CheckInitialized, &**name, &[owner]);
                self.op_with(Opcode::GetProperty, &**name, &[owner])
            }
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: ValueId) {
        match place {
            Place::Variable(binding) => self.frame.store(Slot::Binding(*binding), value),
            Place::Global(symbol) => self.frame.builder.effect(Opcode::StoreGlobal, [symbol.clone().into()], &[value]),
            Place::Member(owner, name) => {
                let owner = self.load(owner);
                self.op_with(Opcode::SetProperty, &**name, &[owner, value]);
            }
            Place::Module(_) | Place::Builtin(_) => unreachable!("an import is never stored to"),
        }
    }

    /// Gives a binding the value of its declaration.
    pub(super) fn initialize(&mut self, binding: BindingId, value: ValueId) {
        self.store(&self.place_of(binding), value);
        if self.body[self.body[binding].scope].kind != ScopeKind::Switch {
            self.initialized.insert(binding);
        }
    }

    /// Evaluates what a name or member expression needs before it is read or written.
    pub(super) fn target(&mut self, expr: ExprId) -> Option<Target> {
        let expr = self.body.without_types(expr);
        let target = match self.body[expr] {
            _ if let Some(target) = self.extended_target(expr) => target,
            _ if self.is_absent_member(expr) => Target::Absent,
            Expr::Name(ref name) => self.named_target(name),
            Expr::Member { object, ref name, .. } if matches!(self.body[object], Expr::Super(_)) => {
                let (this, key) = (self.this(), self.string(&name.name));
                Target::Super { home: self.home(object), this, key, name: Some((*name.name).into()) }
            }
            Expr::Index { object, index, .. } if matches!(self.body[object], Expr::Super(_)) => {
                let (this, key) = (self.this(), self.expr(index));
                Target::Super { home: self.home(object), this, key, name: None }
            }
            Expr::Member { object, ref name, optional } => {
                Target::Property { object: self.link(object, optional), name: (*name.name).into() }
            }
            Expr::PrivateMember { object, ref name, optional } => {
                Target::Private { object: self.link(object, optional), name: name.clone() }
            }
            Expr::Index { object, index, optional } => match (self.link(object, optional), &self.body[index]) {
                (object, Expr::Literal(Literal::String(name))) if name.array_index().is_none() => {
                    Target::Property { object, name: name.clone() }
                }
                (object, _) => Target::Element { object, key: self.expr(index) },
            },
            _ => return None,
        };
        self.at_access(expr);
        Some(target)
    }

    /// As [`Self::target`], for one that is read and then written, whose key is converted only once.
    pub(super) fn target_to_update(&mut self, expr: ExprId) -> Option<Target> {
        let mut target = self.target(expr)?;
        if let Target::Element { object, key } | Target::Super { this: object, key, name: None, .. } = &mut target {
            *key = self.op(Opcode::ToPropertyKey, &[*key, *object]);
        }
        Some(target)
    }

    /// The `with` statements between a name and its declaration, innermost first.
    pub(super) fn with_scopes(&self, name: &Reference) -> Vec<ScopeId> {
        let undeclared = self
            .body
            .scopes_from(name.scope)
            .take_while(|&scope| self.body.declared_in(scope, &name.name, Meanings::RUNTIME).is_none());
        undeclared.filter(|&scope| self.body[scope].kind == ScopeKind::With).collect()
    }

    pub(super) fn named_target(&mut self, name: &Reference) -> Target {
        let (scopes, otherwise) = (self.with_scopes(name), self.lexical_target(name));
        if scopes.is_empty() {
            return otherwise;
        }
        let object = scopes.into_iter().fold(self.undefined(), |found, scope| {
            let is_open = self.op(Opcode::IsNullish, &[found]);
            self.replace_if(is_open, found, |this| {
                let operands = [this.frame.load(Slot::With(scope)), this.string(&name.name)];
                let has = this.call_intrinsic("Scopes.has", &operands);
                this.replace_if(has, found, |_| operands[0])
            })
        });
        Target::With { object, name: name.name.clone(), otherwise: otherwise.into() }
    }

    /// Does something to the property that a name inside `with` is, or else to its other meaning.
    fn through_with(
        &mut self,
        object: ValueId,
        name: &str,
        otherwise: &Target,
        act: impl Fn(&mut Self, &Target) -> ValueId,
    ) -> ValueId {
        let ([own, other], (after, result)) = (self.frame.blocks(), self.frame.join());
        self.frame.builder.branch(object, own, other);
        for (block, target) in [(own, &Target::Property { object, name: name.into() }), (other, otherwise)] {
            self.frame.builder.switch_to(block);
            let value = act(self, target);
            self.frame.builder.jump(after, &[value]);
        }
        self.frame.builder.switch_to(after);
        result
    }

    fn lexical_target(&mut self, name: &Reference) -> Target {
        let Some(access) = self.access(name) else { return Target::Undeclared(name.name.clone()) };
        let binding = self.body.lookup(name.scope, &name.name, Meanings::RUNTIME);
        let may_be_early =
            matches!(access.storage, Storage::Let | Storage::Const | Storage::Import | Storage::Parameter)
                && !matches!(access.place, Place::Builtin(_));
        let initialized = !may_be_early || binding.is_some_and(|binding| self.initialized.contains(&binding));
        Target::Binding { access, name: name.name.clone(), initialized }
    }

    /// Reads a name that nothing declares, with this op if it is the global object's.
    pub(super) fn lookup(&mut self, opcode: Opcode, name: &str) -> ValueId {
        let file = self.id.file(self.db);
        if let Some(builtin) = name.strip_prefix('$').filter(|_| file.is_embedded(self.db)) {
            return self.op_with(Opcode::Intrinsic, builtin, &[]);
        }
        let found = COMMON_JS_NAMES.iter().find(|it| it.0 == name && modules::is_transpiled(self.db, file));
        let Some(&(_, property)) = found else { return self.op_with(opcode, name, &[]) };
        let record = self.module_record();
        let module = self.call_intrinsic("Modules.commonJs", &[record]);
        property.map_or(module, |property| self.op_with(Opcode::GetProperty, property, &[module]))
    }

    pub(super) fn home(&mut self, at: ExprId) -> ValueId {
        match self.frame.receiver.home {
            HomeObject::Literal(literal) => self.frame.load(Slot::Literal(literal)),
            HomeObject::Prototype(class) => self.load_hidden(class, super::class::Hidden::Prototype),
            HomeObject::Constructor(class) => self.load_hidden(class, super::class::Hidden::Constructor),
            HomeObject::None => {
                self.report(Problem::new(2660, self.body.anchor(at), "`super` can be used only in a method"))
            }
        }
    }

    /// The value of a name that the program does not declare.
    pub(super) fn global(&mut self, lookup: Opcode, name: &str) -> ValueId {
        match name {
            "undefined" => self.undefined(),
            "NaN" => self.frame.builder.number(f64::NAN),
            "Infinity" => self.frame.builder.number(f64::INFINITY),
            name => self.lookup(lookup, name),
        }
    }

    /// The value of a variable that may not have one yet. In `tsc`'s CommonJS an import is then `undefined`.
    fn once_initialized(&mut self, value: ValueId, access: &Access, name: &str) -> ValueId {
        if access.storage == Storage::Import && modules::is_in_transpiled_cycle(self.db, self.id.file(self.db)) {
            let is_early = self.op(Opcode::IsEmpty, &[value]);
            return self.replace_if(is_early, value, Self::undefined);
        }
        self.op_with(Opcode::CheckInitialized, name, &[value])
    }

    /// Reads a global that Node has and the runtime lacks. The program may have defined it.
    fn missing_global(&mut self, name: &str) -> ValueId {
        let value = self.op_with(Opcode::LookupNameOrUndefined, name, &[]);
        let is_missing = self.is_undefined(value);
        let message = format!("{name} is not defined: it is not supported yet");
        self.when(is_missing, |this| this.throw_error("ReferenceError", &message));
        value
    }

    pub(super) fn read(&mut self, target: &Target) -> ValueId {
        match *target {
            Target::Binding { ref access, ref name, initialized } => {
                let value = self.load(&access.place);
                if initialized { value } else { self.once_initialized(value, access, name) }
            }
            Target::Undeclared(ref name) if library::lacks("globalThis", name) => self.missing_global(name),
            Target::Undeclared(ref name) => self.global(Opcode::LookupName, name),
            Target::Absent => self.undefined(),
            Target::Property { object, ref name } => self.op_with(Opcode::GetProperty, name.clone(), &[object]),
            Target::Element { object, key } => self.op(Opcode::GetElement, &[object, key]),
            Target::Super { home, this, name: Some(ref name), .. } => {
                self.op_with(Opcode::GetSuperProperty, name.clone(), &[home, this])
            }
            Target::Super { home, this, key, name: None } => {
                let parent = self.op(Opcode::GetPrototype, &[home]);
                self.op(Opcode::GetWithReceiver, &[parent, key, this])
            }
            Target::Private { object, ref name } => self.read_private(object, name),
            Target::Extended(ref target) => self.read_extended(target),
            Target::With { object, ref name, ref otherwise } => self.through_with(object, name, otherwise, Self::read),
        }
    }

    pub(super) fn write(&mut self, target: &Target, value: ValueId) {
        match *target {
            Target::Binding { ref access, initialized, .. } => {
                if !initialized {
                    self.read(target);
                }
                match access.storage {
                    Storage::Callee if self.frame.is_sloppy => {}
                    Storage::Const | Storage::Import | Storage::Callee => {
                        self.throw_error("TypeError", "Assignment to constant variable.")
                    }
                    _ => self.store(&access.place, value),
                }
            }
            Target::Undeclared(ref name) => {
                _ = self.op_with(self.by_mode(Opcode::AssignName, Opcode::SloppyAssignName), &**name, &[value])
            }
            Target::Property { object, ref name } => {
                _ = self.op_with(
                    self.by_mode(Opcode::SetProperty, Opcode::SloppySetProperty),
                    name.clone(),
                    &[object, value],
                )
            }
            Target::Element { object, key } => {
                _ = self.op(self.by_mode(Opcode::SetElement, Opcode::SloppySetElement), &[object, key, value])
            }
            Target::Super { home, this, key, .. } => {
                let parent = self.op(Opcode::GetPrototype, &[home]);
                self.op(
                    self.by_mode(Opcode::SetWithReceiver, Opcode::SloppySetWithReceiver),
                    &[parent, key, value, this],
                );
            }
            Target::Private { object, ref name } => self.write_private(object, name, value),
            Target::Extended(ref target) => self.write_extended(target, value),
            Target::Absent => unreachable!("a probe is only read"),
            Target::With { object, ref name, ref otherwise } => {
                self.through_with(object, name, otherwise, |this, target| {
                    this.write(target, value);
                    value
                });
            }
        }
    }

    pub(super) fn delete(&mut self, operand: ExprId) -> ValueId {
        if let Expr::Chain(inner) = self.body[self.body.without_types(operand)] {
            let skipped = self.boolean(true);
            return self.chain([skipped], |this| [this.delete(inner)])[0];
        }
        let is_variable = matches!(self.body[operand], Expr::Name(_)) && !self.frame.is_sloppy;
        match (!is_variable).then(|| self.target(operand)).flatten() {
            Some(target) => self.delete_target(&target),
            None => {
                self.expr(operand);
                self.boolean(true)
            }
        }
    }

    fn delete_target(&mut self, target: &Target) -> ValueId {
        let (object, key) = match *target {
            Target::Property { object, ref name } => (object, self.frame.builder.string(name.clone())),
            Target::Element { object, key } => (object, key),
            Target::Undeclared(ref name) => (self.op_with(Opcode::Intrinsic, "globalThis", &[]), self.string(name)),
            Target::With { object, ref name, ref otherwise } => {
                return self.through_with(object, name, otherwise, Self::delete_target);
            }
            Target::Binding { .. } | Target::Private { .. } => return self.boolean(false),
            Target::Extended(_) | Target::Absent => return self.boolean(true),
            Target::Super { .. } => {
                self.throw_error("ReferenceError", "Unsupported reference to 'super'");
                return self.boolean(false);
            }
        };
        self.op(self.by_mode(Opcode::Delete, Opcode::SloppyDelete), &[object, key])
    }

    /// `E.member` as a constant, if that is a member of an enum that the program cannot change.
    pub(super) fn enum_constant(&mut self, object: ExprId, member: &Name) -> Option<ValueId> {
        let Expr::Name(owner) = &self.body[object] else { return None };
        let (value, is_const) = match self.body.lookup(owner.scope, &owner.name, Meanings::VALUE) {
            Some(binding) => access::enum_constant(self.db, Definition { body: self.id, binding }, member)?,
            None => access::enum_constant_outside(self.db, self.id, owner.name.clone(), member.clone()).clone()?,
        };
        if !is_const {
            let object = self.expr(object);
            // This throws if the enum's declaration has not run yet.
            self.op(Opcode::ToObject, &[object]);
        }
        Some(self.literal(&value))
    }
}
