//! What happens on entering a scope, and the declarations that make objects: modules, namespaces and enums.

use tsir::internal::{FunctionKind, Prediction, Signature, Text, Value};

use super::Generator;
use super::access::Place;
use super::control::Jump;
use super::frame::{HomeObject, Receiver};
use super::link::HOIST;
use super::variables::Slot;
use crate::diagnostic::Problem;
use crate::hir::*;

impl Generator<'_> {
    /// A module becomes two functions. The first makes its hoisted functions and runs before any module's code, since in
    /// a cycle of imports those can be called early. The second is its top-level code.
    pub(super) fn module(&mut self, statements: &[StmtId]) {
        let items = crate::syntax::item_tree(self.db, self.id.file(self.db));
        let awaits = items.has_top_level_await;
        let signature = |kind| Signature::new(kind, Text::default(), 0);
        self.in_frame(HOIST, signature(FunctionKind::Method), None, Receiver::default(), |this| {
            this.enter_scope(ScopeId::ROOT);
            this.jump(Jump::Return, None);
        });
        let kind = if awaits { FunctionKind::Async } else { FunctionKind::Method };
        self.in_frame(&BodyKey::module().0, signature(kind), None, Receiver::default(), |this| {
            if awaits {
                this.build.start_coroutine();
            }
            match items.format {
                Format::Module => {
                    let call_of_main = items.linkage.call_of_main.filter(|&call| this.calls_main(call));
                    this.scoped_statements(&[statements, call_of_main.as_slice()].concat())
                }
                Format::CommonJs | Format::Json => this.copy_exports(),
                Format::Text => {}
            }
            this.jump(Jump::Return, None);
        });
    }

    /// Whether a `main` that nothing uses is called. It warns if not.
    fn calls_main(&mut self, call: StmtId) -> bool {
        let is_native = crate::infer::is_native_file(self.db, self.id.file(self.db));
        let message = "nothing calls `main`: call it, or start this file with `// @native`";
        let warning = (!is_native).then(|| Problem::warning(self.body.anchor(call), message.into()));
        self.output.problems.extend(warning);
        is_native
    }

    pub(super) fn module_record(&mut self) -> Value {
        if self.goal().is_some() {
            return self.outer_module();
        }
        self.build.load_global(super::link::record_symbol(self.db, self.id.file(self.db)))
    }

    /// Runs a CommonJS or JSON module, and gives what it exports to the bindings that ES modules import.
    fn copy_exports(&mut self) {
        let record = self.module_record();
        let exports = self.call_intrinsic("Modules.exports", &[record]);
        for (name, &binding) in &self.body[ScopeId::ROOT].bindings {
            let is_object = self.build.is_object(exports);
            let undefined = self.build.undefined();
            let value = if name == "default" {
                exports
            } else {
                self.replace_if(is_object, undefined, |this| this.build.get_property(&**name, exports))
            };
            self.initialize(binding, value);
        }
    }

    pub(super) fn import_equals(&mut self, binding: BindingId, value: ExprId) {
        let first = std::iter::successors(Some(value), |&link| {
            if let Expr::Member { object, .. } = self.body[link] { Some(object) } else { None }
        })
        .last();
        if self.body[binding].storage.is_some()
            && first
                .is_some_and(|first| matches!(&self.body[first], Expr::Name(name) if self.names.access(name).is_some()))
        {
            let value = self.expr(value);
            self.initialize(binding, value);
        }
    }

    fn stored_bindings(&self, scope: ScopeId) -> impl Iterator<Item = (BindingId, Storage)> + use<'_> {
        let bindings =
            self.body[scope].bindings.values().filter_map(|&binding| Some((binding, self.body[binding].storage?)));
        bindings.filter(|&(_, storage)| storage != Storage::Import)
    }

    /// Makes the scope's variables anew, with no values.
    pub(super) fn declare_bindings(&mut self, scope: ScopeId) {
        if self.body.open_scopes.contains(&scope) {
            let added = self.call_text_compiler("holder", &[]);
            self.declare_slot(Slot::With(scope), "<added>", Prediction::Any);
            self.store_slot(Slot::With(scope), added);
        }
        for (binding, _) in self.stored_bindings(scope).collect::<Vec<_>>() {
            self.initialized.remove(&binding);
            let prediction = self.predictions.binding(binding).clone();
            match self.names.place_of(binding) {
                Place::Global(symbol) => self.output.globals.push((symbol, prediction)),
                _ => self.declare_variable(binding, prediction),
            }
        }
    }

    /// Makes the scope's variables, and gives their values to those that are hoisted.
    pub(super) fn enter_scope(&mut self, scope: ScopeId) {
        self.declare_bindings(scope);
        for (binding, storage) in self.stored_bindings(scope).collect::<Vec<_>>() {
            if self.implementation(binding).is_some() {
                self.define_function(binding);
            } else if storage == Storage::Var {
                let parameters = self.body[scope].parent.filter(|_| self.body[scope].kind == ScopeKind::FunctionBody);
                let value = match parameters
                    .and_then(|outer| self.body.declared_in(outer, &self.body[binding].name, Meanings::RUNTIME))
                {
                    Some(parameter) => self.load_slot(Slot::Binding(parameter)),
                    None => self.build.undefined(),
                };
                self.initialize(binding, value);
            }
        }
    }

    /// The last function declaration of a binding that has a body.
    pub(super) fn implementation(&self, binding: BindingId) -> Option<Callable> {
        self.body[binding].declarations.iter().rev().find_map(|declaration| match declaration {
            Declaration::Function(Callable::Inline(overload)) if self.body[*overload].body.is_none() => None,
            Declaration::Function(callable) => Some(callable.clone()),
            _ => None,
        })
    }

    pub(super) fn define_function(&mut self, binding: BindingId) {
        if let Some(callable) = self.implementation(binding) {
            let closure = self.closure_of(&callable, HomeObject::None);
            self.initialize(binding, closure);
        }
    }

    /// Makes a namespace's exported function its newest property.
    pub(super) fn export_function(&mut self, binding: BindingId) {
        let place = self.names.place_of(binding);
        let (Place::Member(owner, name), true) = (&place, self.initialized.contains(&binding)) else {
            return self.define_function(binding);
        };
        let function = self.load(&place);
        let owner = self.load(owner);
        let key = self.build.string(&**name);
        self.build.delete(owner, key);
        self.store(&place, function);
    }

    /// The object of a namespace or enum, which this makes unless an earlier declaration has.
    fn merged_object(&mut self, binding: BindingId) -> Value {
        let place = self.names.place_of(binding);
        let existing = self.load(&place);
        let missing = self.build.not(existing);
        self.replace_if(missing, existing, |this| {
            let object = this.empty_object();
            this.store(&place, object);
            object
        })
    }

    pub(super) fn namespace(&mut self, namespace: &Namespace) {
        if let (NamespaceName::Binding(binding), false) = (&namespace.name, namespace.ambient) {
            self.merged_object(*binding);
            self.enter_scope(namespace.block.scope);
            // An exported function is hoisted if earlier code may call it, and else becomes a property in its turn.
            let is_inert = |statement: &&StmtId| match &self.body[**statement] {
                Stmt::Variables { declarators, .. } => declarators
                    .iter()
                    .filter_map(|it| it.initializer)
                    .all(|value| matches!(self.body[value], Expr::Literal(_) | Expr::Function(_))),
                other => matches!(other, Stmt::Function { .. } | Stmt::Interface(_) | Stmt::TypeAlias(_)),
            };
            for &statement in namespace.block.statements.iter().skip_while(is_inert).collect::<Vec<_>>() {
                if let Stmt::Function { binding, .. } = self.body[statement]
                    && self.body[binding].storage == Some(Storage::Member)
                {
                    self.define_function(binding);
                    self.initialized.insert(binding);
                }
            }
            self.scoped_statements(&namespace.block.statements);
        }
    }

    pub(super) fn enumeration(&mut self, declaration: &Enum) {
        if declaration.ambient {
            return;
        }
        let object = self.merged_object(declaration.binding);
        let mut previous = None;
        for member in &declaration.members {
            let value = match (&member.value, member.initializer, previous) {
                (Some(constant), ..) => self.literal(constant),
                (None, None, Some(previous)) => {
                    let one = self.literal(&Literal::Number(Number::new(1.0)));
                    self.build.add(previous, one)
                }
                (None, initializer, _) => self.optional_expr(initializer),
            };
            previous = Some(value);
            let name = self.build.string(&*member.name.name);
            let key = self.named_key(&member.name.name);
            self.define(object, key, value);
            let map_back = |this: &mut Self| {
                let value = this.predict(value, &Prediction::Number, false);
                this.build.set_element(object, value, name);
            };
            match member.value {
                Some(Literal::String(_)) => {}
                Some(_) => map_back(self),
                // A constant from another file may be a string, and only numbers lead back to their names.
                None => {
                    let is_string = self.has_type(value, "string");
                    self.unless(is_string, map_back);
                }
            }
        }
    }
}
