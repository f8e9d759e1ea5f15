//! Where each variable of a file gets its values, and where each function is called.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Node, nodes};
use crate::db::{Db, File};
use crate::hir::*;
use crate::syntax::{self, BodyId, Definition};

/// A function anywhere in the program.
pub(super) type FunctionRef = (BodyId, FunctionId);

/// One way in which a variable or a parameter gets a value.
#[derive(Clone, PartialEq)]
pub(super) enum Source {
    Value(Node),
    /// Any element of a list.
    Element(Rc<Source>),
    Property(Rc<Source>, Name),
    Parameter(FunctionRef, usize),
    Function(FunctionRef),
    Unknown,
}

#[derive(Default)]
pub(super) struct Definitions {
    sources: FxHashMap<Definition, Vec<Source>>,
    /// The arguments of each function's calls, by the expression that makes the call.
    calls: FxHashMap<FunctionRef, indexmap::IndexMap<Node, Vec<Source>>>,
    /// The functions that code which is not seen here may call.
    escaped: FxHashSet<FunctionRef>,
    results: FxHashMap<FunctionRef, Vec<Node>>,
}

/// The `list` in a callee such as `list.map`, whose callback gets each of the list's elements.
pub(super) fn visited_list(db: &dyn Db, callee: Node) -> Option<Node> {
    let Expr::Member { object, name, .. } = callee.data(db) else { return None };
    let visits = matches!(&*name.name, "map" | "flatMap" | "forEach" | "filter" | "find" | "some" | "every");
    visits.then(|| callee.sibling(*object))
}

/// The variable that an expression is.
pub(super) fn variable(db: &dyn Db, node: Node) -> Option<Definition> {
    let Expr::Name(name) = node.data(db) else { return None };
    syntax::resolve(db, node.body, name, Meanings::RUNTIME)
}

/// Whether other modules can read a variable.
pub(super) fn is_exported(db: &dyn Db, variable: Definition) -> bool {
    let file = variable.body.file(db);
    let is_it = |export: &Export| matches!(export, Export::Local { name, .. } if name.name == variable.data(db).name);
    variable.body == BodyId::module(db, file)
        && variable.data(db).scope == ScopeId::ROOT
        && syntax::item_tree(db, file).exports.named.values().any(is_it)
}

impl Definitions {
    pub fn of(db: &dyn Db, file: File) -> Self {
        let mut definitions = Self::default();
        syntax::bodies(db, file).for_each(|body| definitions.add_body(db, body));
        // The first round may find that a function is passed to another, as a UMD wrapper passes its factory. The
        // second then finds the calls through that parameter.
        for _ in 0..2 {
            nodes(db, file).for_each(|node| definitions.add_call(db, node));
        }
        definitions.find_escapes(db, file);
        definitions
    }

    pub fn sources(&self, variable: Definition) -> &[Source] {
        self.sources.get(&variable).map_or(&[], Vec::as_slice)
    }

    /// What a function may be given at a position.
    pub fn arguments(&self, function: FunctionRef, position: usize) -> Vec<Source> {
        let calls = self.calls.get(&function).into_iter().flat_map(|calls| calls.values());
        let is_open = self.escaped.contains(&function) || !self.calls.contains_key(&function);
        calls.filter_map(|given| given.get(position).cloned()).chain(is_open.then_some(Source::Unknown)).collect()
    }

    /// What a function may return.
    pub fn results(&self, function: FunctionRef) -> &[Node] {
        self.results.get(&function).map_or(&[], Vec::as_slice)
    }

    fn add_body(&mut self, db: &dyn Db, id: BodyId) {
        let body = syntax::body(db, id);
        let node = |expr| Node { body: id, expr };
        for (statement_id, statement) in body.stmts.iter() {
            match statement {
                Stmt::Variables { declarators, .. } => {
                    for (pattern, value) in declarators.iter().filter_map(|it| Some((it.pattern, it.initializer?))) {
                        self.bind(db, id, pattern, Source::Value(node(value)));
                    }
                }
                Stmt::ForEach(ForEach { over: Over::Keys, pattern, .. }) => {
                    self.bind(db, id, *pattern, Source::Unknown)
                }
                Stmt::ForEach(each) => {
                    self.bind(db, id, each.pattern, Source::Element(Source::Value(node(each.source)).into()))
                }
                Stmt::Function { binding, function, .. } => {
                    self.add(Definition { body: id, binding: *binding }, Source::Function(id.function(db, function)))
                }
                &Stmt::Return(Some(value)) if let Some(function) = body.function_at(body.anchor(statement_id)) => {
                    self.results.entry((id, function)).or_default().push(node(value))
                }
                _ => {}
            }
        }
        for (function, data) in body.functions.iter() {
            for (position, parameter) in data.parameters.iter().enumerate() {
                let given = if parameter.rest { Source::Unknown } else { Source::Parameter((id, function), position) };
                let element = PatternElement { pattern: parameter.pattern, default: parameter.default };
                self.bind_element(db, id, element, given);
            }
            if let Some(FunctionBody::Expr(value)) = data.body {
                self.results.entry((id, function)).or_default().push(node(value));
            }
        }
        for (_, expr) in body.exprs.iter() {
            match *expr {
                Expr::Assign { target, value } | Expr::LogicalAssign { target, value, .. } => {
                    self.assign(db, node(target), Source::Value(node(value)))
                }
                Expr::CompoundAssign { target, .. } | Expr::Update { target, .. } => {
                    self.assign(db, node(target), Source::Unknown)
                }
                Expr::Destructure { pattern, value } => self.bind(db, id, pattern, Source::Value(node(value))),
                _ => {}
            }
        }
    }

    fn add(&mut self, variable: Definition, source: Source) {
        self.sources.entry(variable).or_default().push(source);
    }

    fn assign(&mut self, db: &dyn Db, target: Node, source: Source) {
        if let Some(variable) = variable(db, target) {
            self.add(variable, source);
        }
    }

    fn bind(&mut self, db: &dyn Db, body: BodyId, pattern: PatternId, source: Source) {
        let rest = match &syntax::body(db, body)[pattern] {
            &Pattern::Binding { binding, .. } => return self.add(Definition { body, binding }, source),
            &Pattern::Target(expr) => return self.assign(db, Node { body, expr }, source),
            Pattern::Array { elements, rest } => {
                let any = Source::Element(source.into());
                elements.iter().flatten().for_each(|&element| self.bind_element(db, body, element, any.clone()));
                rest
            }
            Pattern::Object { properties, rest } => {
                let whole = Rc::new(source);
                for (key, element) in properties {
                    self.bind_element(db, body, *element, Source::Property(whole.clone(), key.name().into()));
                }
                rest
            }
        };
        rest.iter().for_each(|&rest| self.bind(db, body, rest, Source::Unknown));
    }

    fn bind_element(&mut self, db: &dyn Db, body: BodyId, element: PatternElement, source: Source) {
        self.bind(db, body, element.pattern, source);
        if let Some(expr) = element.default {
            self.bind(db, body, element.pattern, Source::Value(Node { body, expr }));
        }
    }

    /// The functions that a value may be, as far as a few steps through variables and parameters show.
    fn functions(&self, db: &dyn Db, source: &Source, steps: u32) -> Vec<FunctionRef> {
        const MOST_SOURCES: usize = 4;
        let through = |sources: &[Source]| {
            let followed = sources.iter().take(MOST_SOURCES).filter(|_| steps > 0);
            followed.flat_map(|source| self.functions(db, source, steps - 1)).collect()
        };
        match *source {
            Source::Function(function) => vec![function],
            Source::Value(node) if let &Expr::Function(function) = node.data(db) => vec![(node.body, function)],
            Source::Value(node) if let Some(variable) = variable(db, node) => through(self.sources(variable)),
            Source::Parameter(function, position) if self.calls.get(&function).is_some_and(|it| it.len() == 1) => {
                through(&self.arguments(function, position))
            }
            _ => Vec::new(),
        }
    }

    fn add_call(&mut self, db: &dyn Db, node: Node) {
        const MOST_STEPS: u32 = 3;
        let Expr::Call { call, .. } = node.data(db) else { return };
        let callee = node.sibling(call.callee);
        let value = |it: &Argument| Source::Value(node.sibling(it.value));
        let (function, arguments) = match (visited_list(db, callee), call.arguments.first()) {
            (Some(list), Some(callback)) => (value(callback), vec![Source::Element(Source::Value(list).into())]),
            _ => {
                let given = call.arguments.iter().map(|it| if it.spread { Source::Unknown } else { value(it) });
                (Source::Value(callee), given.collect())
            }
        };
        for function in self.functions(db, &function, MOST_STEPS) {
            self.calls.entry(function).or_default().insert(node, arguments.clone());
        }
    }

    /// A function escapes if a variable that holds it is exported, or is used for anything but a call.
    fn find_escapes(&mut self, db: &dyn Db, file: File) {
        let called = nodes(db, file).filter_map(|node| {
            let Expr::Call { call, .. } = node.data(db) else { return None };
            let callback = visited_list(db, node.sibling(call.callee)).and(call.arguments.first());
            Some(node.sibling(callback.map_or(call.callee, |it| it.value)))
        });
        let called: FxHashSet<_> = called.collect();
        let passed = nodes(db, file).filter(|node| !called.contains(node)).filter_map(|node| variable(db, node));
        let module = BodyId::module(db, file);
        let exported = syntax::item_tree(db, file).exports.named.values().filter_map(|export| match export {
            Export::Local { name, .. } => syntax::resolve(db, module, name, Meanings::RUNTIME),
            Export::From(_) => None,
        });
        let holders: FxHashSet<_> = passed.chain(exported).collect();
        let held = holders.into_iter().flat_map(|variable| self.sources(variable));
        self.escaped = held.flat_map(|source| self.functions(db, source, 0)).collect();
    }
}
