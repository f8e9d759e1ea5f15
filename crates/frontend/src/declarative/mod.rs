//! Turns declarative classes into `om` classes.
//!
//! The result must be what JavaScript would build, and the checker's types are unsound. So each expression's type is
//! worked out here from its parts, and an annotation is only a claim that must agree with that.

mod annotation;
mod arrays;
mod emit;
mod expression;
mod operators;
mod order;
mod outline;
mod refusal;
mod registry;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::om::{self, Local, TypeId};

use self::order::Event;
use self::outline::{Outline, Source, Surveyor};
use self::refusal::{At, Refusable};
use self::registry::{ClassKey, Registry};
use crate::db::{Db, File};
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::modules::{Resolution, View};
use crate::source::Span;
use crate::syntax::{self, BodyId, Definition};

/// The class of a file that has this name, or else all its top-level classes, with those that they refer to.
pub(crate) fn lower(db: &dyn Db, file: File, only: Option<&str>) -> Refusable<om::Draft> {
    let mut lowering = Lowering { db, registry: Registry::new(db), progress: FxHashMap::default() };
    let module = BodyId::module(db, file);
    for (name, &binding) in &syntax::body(db, module)[ScopeId::ROOT].bindings {
        let own = Definition { body: module, binding };
        let is_named = only == Some(&**name);
        if let Some(class) = class_of(db, if is_named { followed(db, own) } else { own })
            && (is_named || only.is_none())
        {
            lowering.registry.register(class, name);
        }
    }
    if let Some(name) = only.filter(|_| lowering.registry.classes.is_empty()) {
        let message = format!("undefined class `{name}`: there is none at the top level of this file");
        return Err(Problem::new(2304, Span::default(), message).locate(db, file));
    }
    for class in 0.. {
        if class == lowering.registry.classes.len() {
            break;
        }
        lowering.complete(class)?;
    }
    let progress = (0..lowering.registry.classes.len()).map(|class| &lowering.progress[&class]);
    order::check(db, &progress.map(|it| (it.this, it.events.concat())).collect::<Vec<_>>())?;
    Ok(lowering.registry.finish())
}

/// What a name stands for once imports are followed.
fn followed(db: &dyn Db, definition: Definition) -> Definition {
    let follow = |view| Resolution::of(db, definition, view)?.binding();
    [View::Code, View::Types].into_iter().find_map(follow).unwrap_or(definition)
}

fn class_of(db: &dyn Db, definition: Definition) -> Option<ClassKey> {
    let class = |it: &Declaration| if let Declaration::Class(class) = *it { Some(class) } else { None };
    definition.data(db).declarations.iter().find_map(class).map(|class| (definition.body, class))
}

/// Lowers the expressions of the classes in a registry. It does so on demand, a step at a time, because one class may
/// need the type of another's field before that class is complete.
struct Lowering<'db> {
    db: &'db dyn Db,
    registry: Registry<'db>,
    /// By the position of the class in the registry.
    progress: FxHashMap<usize, Progress>,
}

/// How far one class has been lowered.
#[derive(Default)]
struct Progress {
    outline: Option<Rc<Outline>>,
    this: Option<Local>,
    /// The items that have been lowered.
    values: FxHashMap<Item, Local>,
    /// The items whose lowering has started. One that is asked for again before it has a value depends on itself.
    begun: FxHashSet<Item>,
    /// What each step does with objects.
    events: Vec<Vec<Event>>,
}

/// Something that is lowered just once for a class.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Step(usize),
    /// A `const` of a module.
    Outer(Definition),
    /// An array of some class, with the type that it lacked.
    Retyped(usize, Local, TypeId),
}

/// Where an expression is.
#[derive(Clone, Copy)]
struct Cursor {
    class: usize,
    /// `None` in a `const` of a module.
    step: Option<usize>,
    body: BodyId,
}

impl Lowering<'_> {
    fn progress(&mut self, class: usize) -> &mut Progress {
        self.progress.entry(class).or_default()
    }

    fn outline(&mut self, class: usize) -> Refusable<Rc<Outline>> {
        if let Some(outline) = &self.progress(class).outline {
            return Ok(outline.clone());
        }
        let key = self.registry.classes.keys()[class];
        let (outline, parameters) = Surveyor { registry: &mut self.registry }.survey(key)?;
        self.registry.classes[class].class.parameters = parameters;
        let progress = self.progress(class);
        progress.events = vec![Vec::new(); outline.steps.len()];
        Ok(progress.outline.insert(outline.into()).clone())
    }

    fn complete(&mut self, class: usize) -> Refusable<()> {
        let outline = self.outline(class)?;
        let values = (0..outline.steps.len()).map(|step| self.step(class, step)).collect::<Refusable<Vec<_>>>()?;
        for (name, &step) in &outline.fields {
            let field = om::FieldDeclaration {
                ty: self.registry.type_of(class, values[step]),
                place: self.registry.place(outline.steps[step].at),
            };
            self.registry.classes[class].class.fields.insert(self.registry.model.name(name), field);
            self.progress(class).events[step].push(Event::Set { field: name.clone(), value: values[step] });
        }
        let class = &mut self.registry.classes[class].class;
        class.results = Some((outline.fields.values().map(|&step| values[step]).collect(), class.place));
        Ok(())
    }

    /// Lowers something just once for a class.
    fn once(
        &mut self,
        class: usize,
        item: Item,
        at: At,
        lower: impl FnOnce(&mut Self) -> Refusable<Local>,
    ) -> Refusable<Local> {
        if let Some(&value) = self.progress(class).values.get(&item) {
            return Ok(value);
        }
        if !self.progress(class).begun.insert(item) {
            return Err(at.fault(self.db, "this value depends on itself, or is read before it is set".into()));
        }
        lower(self).inspect(|&value| _ = self.progress(class).values.insert(item, value))
    }

    fn step(&mut self, class: usize, index: usize) -> Refusable<Local> {
        let outline = self.outline(class)?;
        let step = &outline.steps[index];
        let cursor = Cursor { class, step: Some(index), body: outline.code };
        self.once(class, Item::Step(index), step.at, |this| match step.source {
            Source::Parameter(parameter) => Ok(parameter),
            Source::Expr(expr) => this.expr_as(cursor, expr, step.ty),
        })
    }
}
