//! Names and properties, as things to read, write and delete.

use tsir::internal::abi::text::Caller;
use tsir::internal::{Symbol, Text, Value};

use super::Generator;
use super::access::{Access, Place};
use super::frame::HomeObject;
use super::native::Extended;
use super::variables::Slot;
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::lower::COMMON_JS_NAMES;
use crate::{modules, platform};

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
    /// A name inside `with` or an open scope: a property of the object, unless that is `undefined`.
    With {
        object: Value,
        name: Name,
        otherwise: Box<Target>,
    },
    Property {
        object: Value,
        name: Text,
    },
    /// A property of a module's namespace that is known to be one of its variables.
    Export {
        namespace: Value,
        name: Name,
        global: Symbol,
    },
    Element {
        object: Value,
        key: Value,
    },
    Super {
        home: Value,
        this: Value,
        key: Value,
        name: Option<Text>,
    },
    Private {
        object: Value,
        name: Reference,
    },
    Extended(Extended),
}

/// What reading a name does if nothing declares it and the global object lacks it too.
#[derive(Clone, Copy)]
pub(super) enum IfMissing {
    Throw,
    /// It gives `undefined`, as the operand of `typeof` does.
    Undefined,
}

impl Target {
    /// The `this` of a call through it.
    pub fn receiver(&self) -> Option<Value> {
        match *self {
            Self::With { object, .. }
            | Self::Property { object, .. }
            | Self::Export { namespace: object, .. }
            | Self::Element { object, .. }
            | Self::Private { object, .. } => Some(object),
            Self::Super { this, .. } => Some(this),
            Self::Extended(ref target) => target.receiver(),
            Self::Binding { .. } | Self::Undeclared(_) | Self::Absent => None,
        }
    }
}

impl Generator<'_> {
    pub(super) fn load(&mut self, place: &Place) -> Value {
        match place {
            Place::Variable(binding) => self.load_slot(Slot::Binding(*binding)),
            Place::Global(symbol) => self.build.load_global(symbol.clone()),
            Place::Module(file) => {
                self.output.namespaces.push(*file);
                self.build.load_global(super::link::namespace_symbol(self.db, *file))
            }
            Place::Builtin(path) => self.build.intrinsic(&**path),
            Place::Member(owner, name) => {
                let owner = self.load(owner);
                let owner = self.build.check_initialized(&**name, owner);
                self.build.get_property(&**name, owner)
            }
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) {
        match place {
            Place::Variable(binding) => self.store_slot(Slot::Binding(*binding), value),
            Place::Global(symbol) => self.build.store_global(symbol.clone(), value),
            Place::Member(owner, name) => {
                let owner = self.load(owner);
                self.build.set_property(&**name, owner, value);
            }
            Place::Module(_) | Place::Builtin(_) => unreachable!("an import is never stored to"),
        }
    }

    /// Gives a binding the value of its declaration.
    pub(super) fn initialize(&mut self, binding: BindingId, value: Value) {
        self.store(&self.names.place_of(binding), value);
        if self.body[self.body[binding].scope].kind != ScopeKind::Switch {
            self.initialized.insert(binding);
        }
    }

    /// Evaluates what a name or member expression needs before it is read or written.
    pub(super) fn target(&mut self, expr: ExprId) -> Option<Target> {
        let expr = self.body.without_types(expr);
        let target = match self.body[expr] {
            _ if let Some(target) = self.extended_target(expr) => target,
            _ if self.missing.is_absent_member(expr) => Target::Absent,
            Expr::Name(ref name) => self.named_target(name),
            Expr::Member { object, ref name, .. } if matches!(self.body[object], Expr::Super(_)) => {
                let this = self.this();
                let key = self.build.string(&*name.name);
                Target::Super { home: self.home(self.body.anchor(object)), this, key, name: Some((*name.name).into()) }
            }
            Expr::Index { object, index, .. } if matches!(self.body[object], Expr::Super(_)) => {
                let this = self.this();
                let key = self.expr(index);
                Target::Super { home: self.home(self.body.anchor(object)), this, key, name: None }
            }
            Expr::Member { object, ref name, optional }
                if let Expr::Name(owner) = &self.body[object]
                    && let Some(global) = self.names.exported_global(owner, &name.name) =>
            {
                Target::Export { namespace: self.link(object, optional), name: name.name.clone(), global }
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
            *key = self.build.to_property_key(*key, *object);
        }
        Some(target)
    }

    pub(super) fn named_target(&mut self, name: &Reference) -> Target {
        let scopes = self.names.with_scopes(name);
        let otherwise = self.lexical_target(name);
        if scopes.is_empty() {
            return otherwise;
        }
        let object = scopes.into_iter().fold(self.build.undefined(), |found, scope| {
            let is_open = self.build.is_nullish(found);
            self.replace_if(is_open, found, |this| {
                let operands = [this.load_slot(Slot::With(scope)), this.build.string(&*name.name)];
                if scope == ScopeId::ROOT {
                    let is_sloppy = this.build.boolean(this.frame.is_sloppy);
                    return this.call_text_compiler("find", &[operands[0], operands[1], is_sloppy]);
                }
                let has = this.call_intrinsic("Scopes.has", &operands);
                this.replace_if(has, found, |_| operands[0])
            })
        });
        Target::With { object, name: name.name.clone(), otherwise: otherwise.into() }
    }

    /// Does something to the property that a name inside `with` is, or else to its other meaning.
    fn through_with(
        &mut self,
        object: Value,
        name: &str,
        otherwise: &Target,
        act: impl Fn(&mut Self, &Target) -> Value,
    ) -> Value {
        let property = Target::Property { object, name: name.into() };
        self.choose(object, |this| act(this, &property), |this| act(this, otherwise))
    }

    /// Reads a name that nothing declares, as `typeof` does.
    pub(super) fn read_if_present(&mut self, target: &Target) -> Value {
        match *target {
            Target::Undeclared(ref name) => self.global(IfMissing::Undefined, name),
            Target::With { object, ref name, ref otherwise } => {
                self.through_with(object, name, otherwise, Self::read_if_present)
            }
            _ => self.read(target),
        }
    }

    pub(super) fn lexical_target(&mut self, name: &Reference) -> Target {
        let Some(access) = self.names.access(name) else { return Target::Undeclared(name.name.clone()) };
        let binding = self.body.lookup(name.scope, &name.name, Meanings::RUNTIME);
        let may_be_early =
            matches!(access.storage, Storage::Let | Storage::Const | Storage::Import | Storage::Parameter)
                && !matches!(access.place, Place::Builtin(_));
        let initialized = !may_be_early || binding.is_some_and(|binding| self.initialized.contains(&binding));
        Target::Binding { access, name: name.name.clone(), initialized }
    }

    /// Reads a name that nothing declares. It is a property of the global object, with two exceptions: in the compiler's
    /// own files `$Name` is an intrinsic, and a module that `tsc` would turn into CommonJS has `require` and its kin.
    pub(super) fn lookup(&mut self, if_missing: IfMissing, name: &str) -> Value {
        let file = self.id.file(self.db);
        if let Some(builtin) = name.strip_prefix('$').filter(|_| file.is_embedded(self.db)) {
            return self.build.intrinsic(builtin);
        }
        let found = COMMON_JS_NAMES.iter().find(|it| it.0 == name && modules::is_transpiled(self.db, file));
        let Some(&(_, property)) = found else {
            return match if_missing {
                IfMissing::Throw => self.build.lookup_name(name),
                IfMissing::Undefined => self.build.lookup_name_or_undefined(name),
            };
        };
        let record = self.module_record();
        let module = self.call_intrinsic("Modules.commonJs", &[record]);
        property.map_or(module, |property| self.build.get_property(property, module))
    }

    pub(super) fn home(&mut self, at: Anchor) -> Value {
        match self.frame.receiver.home {
            HomeObject::Literal(literal) => self.load_slot(Slot::Literal(literal)),
            HomeObject::Prototype(class) => self.load_hidden(class, super::class::Hidden::Prototype),
            HomeObject::Constructor(class) => self.load_hidden(class, super::class::Hidden::Constructor),
            HomeObject::None if self.inherits(Caller::HOME) => self.use_key(Caller::HOME, &[]),
            HomeObject::None => self.report(Problem::new(2660, at, "`super` can be used only in a method")),
        }
    }

    /// The value of a name that the program does not declare.
    pub(super) fn global(&mut self, if_missing: IfMissing, name: &str) -> Value {
        match name {
            "undefined" => self.build.undefined(),
            "NaN" => self.build.number(f64::NAN),
            "Infinity" => self.build.number(f64::INFINITY),
            name => self.lookup(if_missing, name),
        }
    }

    /// The value of a variable that may not have one yet. In `tsc`'s CommonJS an import is then `undefined`.
    fn once_initialized(&mut self, value: Value, access: &Access, name: &str) -> Value {
        if access.storage == Storage::Import && modules::is_in_transpiled_cycle(self.db, self.id.file(self.db)) {
            let is_early = self.build.is_empty(value);
            return self.replace_if(is_early, value, |this| this.build.undefined());
        }
        self.build.check_initialized(name, value)
    }

    /// Reads a global that Node has and the runtime lacks. The program may have defined it.
    fn missing_global(&mut self, name: &str) -> Value {
        let value = self.build.lookup_name_or_undefined(name);
        let is_missing = self.is_undefined(value);
        let message = format!("{name} is not defined: it is not supported yet");
        self.when(is_missing, |this| this.throw_error("ReferenceError", &message));
        value
    }

    pub(super) fn read(&mut self, target: &Target) -> Value {
        match *target {
            Target::Binding { ref access, ref name, initialized } => {
                let value = self.load(&access.place);
                if initialized { value } else { self.once_initialized(value, access, name) }
            }
            Target::Undeclared(ref name) if platform::lacks("globalThis", name) => self.missing_global(name),
            Target::Undeclared(ref name) => self.global(IfMissing::Throw, name),
            Target::Absent => self.build.undefined(),
            Target::Property { object, ref name } => self.build.get_property(name.clone(), object),
            Target::Export { ref name, ref global, .. } => {
                let value = self.build.load_global(global.clone());
                self.build.check_initialized(&**name, value)
            }
            Target::Element { object, key } => self.build.get_element(object, key),
            Target::Super { home, this, name: Some(ref name), .. } => {
                self.build.get_super_property(name.clone(), home, this)
            }
            Target::Super { home, this, key, name: None } => {
                let parent = self.build.get_prototype(home);
                self.build.get_with_receiver(parent, key, this)
            }
            Target::Private { object, ref name } => self.read_private(object, name),
            Target::Extended(ref target) => self.read_extended(target),
            Target::With { object, ref name, ref otherwise } => self.through_with(object, name, otherwise, Self::read),
        }
    }

    pub(super) fn write(&mut self, target: &Target, value: Value) {
        let is_sloppy = self.frame.is_sloppy;
        match *target {
            Target::Binding { ref access, initialized, .. } => {
                if !initialized {
                    self.read(target);
                }
                match access.storage {
                    Storage::Callee if is_sloppy => {}
                    Storage::Const | Storage::Import | Storage::Callee => {
                        self.throw_error("TypeError", "Assignment to constant variable.")
                    }
                    _ => self.store(&access.place, value),
                }
            }
            Target::Undeclared(ref name) if is_sloppy => _ = self.build.sloppy_assign_name(&**name, value),
            Target::Undeclared(ref name) => _ = self.build.assign_name(&**name, value),
            Target::Property { object, ref name } if is_sloppy => {
                _ = self.build.sloppy_set_property(name, object, value)
            }
            Target::Property { object, ref name } => _ = self.build.set_property(name, object, value),
            Target::Export { namespace, ref name, .. } => {
                self.write(&Target::Property { object: namespace, name: (**name).into() }, value)
            }
            Target::Element { object, key } if is_sloppy => _ = self.build.sloppy_set_element(object, key, value),
            Target::Element { object, key } => _ = self.build.set_element(object, key, value),
            Target::Super { home, this, key, .. } => {
                let parent = self.build.get_prototype(home);
                if is_sloppy {
                    self.build.sloppy_set_with_receiver(parent, key, value, this);
                } else {
                    self.build.set_with_receiver(parent, key, value, this);
                }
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

    pub(super) fn delete(&mut self, operand: ExprId) -> Value {
        if let Expr::Chain(inner) = self.body[self.body.without_types(operand)] {
            let skipped = self.build.boolean(true);
            return self.chain([skipped], |this| [this.delete(inner)])[0];
        }
        let is_variable = matches!(self.body[operand], Expr::Name(_)) && !self.frame.is_sloppy;
        match (!is_variable).then(|| self.target(operand)).flatten() {
            Some(target) => self.delete_target(&target),
            None => {
                self.expr(operand);
                self.build.boolean(true)
            }
        }
    }

    fn delete_target(&mut self, target: &Target) -> Value {
        let (object, key) = match *target {
            Target::Property { object, ref name } => (object, self.build.string(name.clone())),
            Target::Export { namespace, ref name, .. } => (namespace, self.build.string(&**name)),
            Target::Element { object, key } => (object, key),
            Target::Undeclared(ref name) => (self.build.intrinsic("globalThis"), self.build.string(&**name)),
            Target::With { object, ref name, ref otherwise } => {
                return self.through_with(object, name, otherwise, Self::delete_target);
            }
            Target::Binding { .. } | Target::Private { .. } => return self.build.boolean(false),
            Target::Extended(_) | Target::Absent => return self.build.boolean(true),
            Target::Super { .. } => {
                self.throw_error("ReferenceError", "Unsupported reference to 'super'");
                return self.build.boolean(false);
            }
        };
        if self.frame.is_sloppy { self.build.sloppy_delete(object, key) } else { self.build.delete(object, key) }
    }

    /// `E.member` as a constant, if that is a member of an enum that the program cannot change.
    pub(super) fn enum_constant(&mut self, object: ExprId, member: &Name) -> Option<Value> {
        let Expr::Name(owner) = &self.body[object] else { return None };
        let (value, is_const) = self.names.enum_constant(owner, member)?;
        if !is_const {
            let object = self.expr(object);
            // This throws if the enum's declaration has not run yet.
            self.build.to_object(object);
        }
        Some(self.literal(&value))
    }
}
