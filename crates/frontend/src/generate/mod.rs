//! Turns a body into `ts` IR.
//!
//! It reads what inference found, and decides nothing about speed: each binding is a variable, and each operation the
//! op that means it. Until [`link`] places them, positions are anchors: see [`positions`].

mod access;
mod call;
mod class;
mod constructor;
mod control;
mod declaration;
mod decorators;
mod expression;
mod frame;
mod function;
mod libraries;
mod link;
mod literal;
mod loops;
mod metadata;
mod native;
mod pattern;
mod positions;
mod private;
mod reference;
mod statement;
mod texts;
mod unsupported;
mod using;

pub(crate) use libraries::has_libraries;
pub(crate) use link::link;
use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::{self as ir, Attr, Opcode, Prediction, Symbol, ValueId};

use self::frame::{Frame, Slot};
use crate::config::Config;
use crate::db::{Db, File};
use crate::diagnostic::{Diagnostic, Problem};
use crate::hir::*;
use crate::infer::native::Native;
use crate::infer::{self, Predictions};
use crate::syntax::{self, BodyId};

/// The IR of one body.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Generated {
    functions: Vec<ir::Function>,
    /// The module-level variables that it declares.
    globals: Vec<(Symbol, Prediction)>,
    /// The modules whose namespace objects it uses.
    namespaces: Vec<File>,
    /// The strings that are to say in which file and on which line they are, each with its function.
    places: Vec<(Symbol, ValueId)>,
    problems: Vec<Problem>,
}

#[salsa::tracked]
pub(crate) fn generate(db: &dyn Db, id: BodyId) -> Generated {
    let body = syntax::body(db, id);
    let mut generator = Generator {
        db,
        id,
        body,
        config: crate::config::of(db, id.file(db)),
        probes: FxHashSet::default(),
        predictions: &infer::infer(db, id).predictions,
        native: &infer::infer(db, id).native,
        frame: Frame::placeholder(),
        closures: FxHashMap::default(),
        initialized: FxHashSet::default(),
        output: Generated::default(),
    };
    generator.probes = generator.find_probes();
    generator.output.problems = generator.unsupported_uses();
    match &body.root {
        Root::Module(statements) => generator.module(statements),
        Root::Function { function, .. } => generator.root_function(*function),
    }
    generator.output
}

/// What in a file cannot be compiled.
pub(crate) fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    syntax::bodies(db, file)
        .flat_map(|id| generate(db, id).problems.iter().map(move |problem| problem.locate(db, id)))
        .chain(libraries::diagnostics(db, file))
        .collect()
}

/// Lasts for one body.
struct Generator<'a> {
    db: &'a dyn Db,
    id: BodyId,
    body: &'a Body,
    config: &'a Config,
    /// The expressions that test for something of Node's that is missing.
    probes: FxHashSet<ExprId>,
    predictions: &'a Predictions,
    native: &'a Native,
    /// The function that ops are going to.
    frame: Frame,
    /// What each function that has been generated captures.
    closures: FxHashMap<FunctionId, Vec<Slot>>,
    /// The bindings whose declarations have certainly run wherever code is generated from now on.
    initialized: FxHashSet<BindingId>,
    output: Generated,
}

impl Generator<'_> {
    fn op(&mut self, opcode: Opcode, operands: &[ValueId]) -> ValueId {
        self.frame.builder.op(opcode, operands)
    }

    /// An op with one attribute.
    fn op_with(&mut self, opcode: Opcode, attr: impl Into<Attr>, operands: &[ValueId]) -> ValueId {
        self.frame.builder.op_with(opcode, [attr.into()], operands)
    }

    fn undefined(&mut self) -> ValueId {
        self.op(Opcode::Undefined, &[])
    }

    fn boolean(&mut self, truth: bool) -> ValueId {
        self.op(if truth { Opcode::True } else { Opcode::False }, &[])
    }

    fn string(&mut self, text: &str) -> ValueId {
        self.frame.builder.string(text)
    }

    fn symbol(&self, path: &str) -> Symbol {
        self.id.file(self.db).symbol(self.db, path)
    }

    /// Calls one of the runtime's functions, by its path.
    fn call_intrinsic(&mut self, path: &str, arguments: &[ValueId]) -> ValueId {
        let first = [self.op_with(Opcode::Intrinsic, path, &[]), self.undefined()];
        self.op_with(Opcode::Call, path, &[&first, arguments].concat())
    }

    /// The first op in strict code, and the second in sloppy code.
    fn by_mode(&self, strict: Opcode, sloppy: Opcode) -> Opcode {
        if self.frame.is_sloppy { sloppy } else { strict }
    }

    fn throw_error(&mut self, class: &str, message: &str) {
        self.frame.builder.effect(Opcode::ThrowError, [class.into(), message.into()], &[]);
        self.frame.builder.terminate(Opcode::Unreachable, &[], []);
    }

    /// Reports a mistake, and gives a value to go on with.
    fn report(&mut self, problem: Problem) -> ValueId {
        self.output.problems.push(problem);
        self.undefined()
    }

    /// Runs `then` if the condition is truthy.
    fn when(&mut self, condition: ValueId, then: impl FnOnce(&mut Self)) {
        let [taken, after] = self.frame.blocks();
        self.frame.builder.branch(condition, taken, after);
        self.frame.builder.switch_to(taken);
        then(self);
        self.frame.fall_into(after);
    }

    fn unless(&mut self, condition: ValueId, then: impl FnOnce(&mut Self)) {
        let negated = self.op(Opcode::Not, &[condition]);
        self.when(negated, then);
    }

    /// `condition ? replacement : value`.
    fn replace_if(
        &mut self,
        condition: ValueId,
        value: ValueId,
        replacement: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        let ([taken], (after, result)) = (self.frame.blocks(), self.frame.join());
        self.frame.builder.branch(condition, taken, ir::Target { block: after, arguments: vec![value] });
        self.frame.builder.switch_to(taken);
        let replacement = replacement(self);
        self.frame.builder.jump(after, &[replacement]);
        self.frame.builder.switch_to(after);
        result
    }

    fn is_undefined(&mut self, value: ValueId) -> ValueId {
        let undefined = self.undefined();
        self.op(Opcode::StrictEqual, &[value, undefined])
    }
}
