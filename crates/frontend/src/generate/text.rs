//! Text that a running program has compiled: its own function, its result, and what it reaches through its chain.

use tsir::internal::abi::text::{Caller, Goal, PART};
use tsir::internal::{FunctionKind, Prediction, Program, Signature, Value};

use super::Generator;
use super::eval::between_spaces;
use super::frame::{HomeObject, Receiver};
use super::positions::Placer;
use super::variables::Slot;
use crate::db::{Db, File, Workspace};
use crate::hir::*;
use crate::syntax::BodyId;

/// The keys of a chain that only the compiler has need to know.
pub(super) const THIS: &str = "this";
pub(super) const MODULE: &str = "<module>";
/// What the key for `#name in object` starts with.
pub(super) const PRIVATE_IN: char = '?';

/// The program that a file of such text is.
pub(crate) fn link_text(db: &dyn Db, file: File) -> Program {
    let id = BodyId::new(db, file, BodyKey::text());
    let mut program = Program::new(file.symbol(db, &BodyKey::text().0));
    let placer = Placer::new(db, id);
    super::generate(db, id).functions.iter().for_each(|function| program.add(placer.place(function)));
    program.sources = vec![super::texts::source_text(db, file).clone()];
    program
}

impl<'a> Generator<'a> {
    /// What the body is meant as, if it is such text.
    pub(super) fn goal(&self) -> Option<&'a Goal> {
        Workspace::get(self.db).run_time(self.db).as_ref()?.code.as_ref().map(|(goal, _)| goal)
    }

    pub(super) fn caller(&self) -> Option<&'a Caller> {
        if let Goal::DirectEval(caller) = self.goal()? { Some(caller) } else { None }
    }

    pub(super) fn caller_has(&self, word: &str) -> bool {
        self.caller().is_some_and(|caller| caller.has(word))
    }

    /// Whether the code here has the `this` of the caller of `eval`, and that allows something which goes with it.
    pub(super) fn inherits(&self, word: &str) -> bool {
        self.frame.receiver.is_outer && self.caller_has(word)
    }

    pub(super) fn call_text_compiler(&mut self, function: &str, arguments: &[Value]) -> Value {
        self.call_intrinsic(&format!("{PART}.{function}"), arguments)
    }

    /// Does what a key of the chain stands for.
    pub(super) fn use_key(&mut self, key: &str, values: &[Value]) -> Value {
        let first = [self.load_slot(Slot::With(ScopeId::ROOT)), self.build.string(key)];
        self.call_text_compiler("use", &[&first, values].concat())
    }

    /// The `this` outside all its functions.
    pub(super) fn outer_this(&mut self) -> Value {
        if self.caller().is_some() {
            return self.use_key(THIS, &[]);
        }
        let nothing = self.build.undefined();
        self.build.sloppy_this(nothing)
    }

    /// The module from which it imports.
    pub(super) fn outer_module(&mut self) -> Value {
        if self.caller().is_some() { self.use_key(MODULE, &[]) } else { self.call_text_compiler("record", &[]) }
    }

    pub(super) fn text(&mut self, id: FunctionId, goal: &Goal) {
        let function = &self.body[id];
        let Some(FunctionBody::Block(block)) = &function.body else { return };
        let signature = Signature { sloppy: function.is_sloppy, ..Signature::new(FunctionKind::Method, "".into(), 0) };
        self.in_frame(&function.path, signature, None, Receiver { is_outer: true, ..Receiver::default() }, |this| {
            let chain = this.parameter(Prediction::Any);
            this.declare_slot(Slot::With(ScopeId::ROOT), "<chain>", Prediction::Any);
            this.store_slot(Slot::With(ScopeId::ROOT), chain);
            let result = this.build.variable("<result>");
            this.frame.completion = Some(result);
            this.complete_with(None);
            this.enter_scope(block.scope);
            if *goal == Goal::Script {
                let names = Vec::from_iter(this.body[block.scope].bindings.keys().cloned());
                let layer = this.variables_layer(chain, "<lexical>", block.scope, &names);
                this.call_text_compiler("publish", &[layer]);
            }
            this.declare_outer_variables(chain, *goal != Goal::Script);
            this.scoped_statements(&block.statements);
            let result = this.build.load(result);
            this.build.ret(result);
        });
    }

    fn declare_outer_variables(&mut self, chain: Value, can_be_deleted: bool) {
        let body = self.body;
        if body.outer_variables.is_empty() {
            return;
        }
        let list_of = |binding: BindingId| match &body[binding].declarations {
            _ if self.implementation(binding).is_some() => 0,
            all if all.iter().any(|it| *it != Declaration::Implicit) => 1,
            _ => 2,
        };
        let lists = [0, 1, 2].map(|list| {
            between_spaces(body.outer_variables.iter().filter(|&&it| list_of(it) == list).map(|&it| &body[it].name))
        });
        let [functions, variables, in_blocks] = lists.map(|names| self.build.string(&*names));
        let can_be_deleted = self.build.boolean(can_be_deleted);
        self.call_text_compiler("declare", &[chain, functions, variables, in_blocks, can_be_deleted]);
        for &binding in &body.outer_variables {
            if let Some(callable) = self.implementation(binding) {
                let function = self.closure_of(&callable, HomeObject::None);
                self.assign_outer_function(binding, function);
            }
        }
    }

    pub(super) fn assign_outer_function(&mut self, binding: BindingId, function: Value) {
        let arguments =
            [self.load_slot(Slot::With(ScopeId::ROOT)), self.build.string(&*self.body[binding].name), function];
        self.call_text_compiler("assign", &arguments);
    }

    /// Makes a value, or `undefined`, the result of the text so far. It does nothing in a function.
    pub(super) fn complete_with(&mut self, value: Option<Value>) {
        if let Some(result) = self.frame.completion {
            let value = value.unwrap_or_else(|| self.build.undefined());
            self.build.store(result, value);
        }
    }

    /// Generates statements that leave the result as it was, unless they jump out.
    pub(super) fn keeping_completion(&mut self, generate: impl FnOnce(&mut Self)) {
        let before = self.frame.completion.map(|result| self.build.load(result));
        self.complete_with(None);
        generate(self);
        self.complete_with(before);
    }
}
