//! Turns declarative classes into `om` classes.
//!
//! The result must be what JavaScript would build, and the checker's types are unsound. So each expression's type is
//! worked out here from its parts, and an annotation is only a claim that must agree with that.

mod annotation;
mod arrays;
mod expression;
mod operators;
mod order;
mod outline;
mod refusal;

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::om::{self, Attr, Local, Opcode, TypeData, TypeId};

use self::order::Event;
use self::outline::{Outline, Source};
use self::refusal::{At, Refusable};
use crate::db::{Db, File, file_label};
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::modules::{Resolution, View};
use crate::source::{Span, position};
use crate::syntax::{self, BodyId, Definition};

/// The class of a file that has this name, or else all its top-level classes, with those that they refer to.
pub(crate) fn lower(db: &dyn Db, file: File, only: Option<&str>) -> Refusable<om::Draft> {
    let mut lowering = Lowering { db, model: om::Draft::default(), classes: IndexMap::new(), by_type: <_>::default() };
    let module = BodyId::module(db, file);
    for (name, &binding) in &syntax::body(db, module)[ScopeId::ROOT].bindings {
        let (own, is_named) = (Definition { body: module, binding }, only == Some(&**name));
        if let Some(class) = class_of(db, if is_named { followed(db, own) } else { own })
            && (is_named || only.is_none())
        {
            lowering.register(class, name);
        }
    }
    if let Some(name) = only.filter(|_| lowering.classes.is_empty()) {
        let message = format!("undefined class `{name}`: there is none at the top level of this file");
        return Err(Problem::new(2304, Span::default(), message).locate(db, file));
    }
    for class in 0.. {
        if class == lowering.classes.len() {
            break;
        }
        lowering.complete(class)?;
    }
    let Lowering { mut model, classes, .. } = lowering;
    let events = |draft: &Draft| (draft.this, draft.events.concat());
    order::check(db, &classes.values().map(events).collect::<Vec<_>>())?;
    classes.into_values().for_each(|draft| model.add(draft.class).expect("each has been given a name of its own"));
    Ok(model)
}

/// A class, in the body of its module.
type ClassKey = (BodyId, ClassId);

/// What a name stands for once imports are followed.
fn followed(db: &dyn Db, definition: Definition) -> Definition {
    let follow = |view| Resolution::of(db, definition, view)?.binding();
    [View::Code, View::Types].into_iter().find_map(follow).unwrap_or(definition)
}

fn class_of(db: &dyn Db, definition: Definition) -> Option<ClassKey> {
    let class = |it: &Declaration| if let Declaration::Class(class) = *it { Some(class) } else { None };
    definition.data(db).declarations.iter().find_map(class).map(|class| (definition.body, class))
}

/// Lasts for one model. Classes are known by their positions.
struct Lowering<'db> {
    db: &'db dyn Db,
    model: om::Draft,
    classes: IndexMap<ClassKey, Draft>,
    by_type: FxHashMap<TypeId, usize>,
}

/// A class in the making. Its steps are lowered on demand, since another class may need the type of one.
struct Draft {
    class: om::Class,
    ty: TypeId,
    outline: Option<Rc<Outline>>,
    this: Option<Local>,
    values: FxHashMap<Item, Local>,
    begun: FxHashSet<Item>,
    /// What each step does with objects.
    events: Vec<Vec<Event>>,
}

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
    fn place(&mut self, At(body, anchor): At) -> om::PlaceId {
        let file = body.file(self.db);
        let at = position(self.db, file, body.span(self.db, anchor).start);
        let file = self.model.name(file_label(self.db, file));
        self.model.place(om::Position { file, line: at.line, column: at.column })
    }

    /// Makes a class part of the model. If another module's has its name, it gets a number too.
    fn register(&mut self, key: ClassKey, name: &str) -> usize {
        if let Some(known) = self.classes.get_index_of(&key) {
            return known;
        }
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}.{number}")));
        let (name, ty) = loop {
            let name = self.model.name(&names.next().unwrap_or_default());
            let ty = self.model.types.intern(TypeData::Class(name));
            if !self.by_type.contains_key(&ty) {
                break (name, ty);
            }
        };
        let class = om::Class::new(name, self.place(At(key.0, syntax::body(self.db, key.0).anchor(key.1))));
        let (values, begun, events) = Default::default();
        self.by_type.insert(ty, self.classes.len());
        self.classes.insert_full(key, Draft { class, ty, outline: None, this: None, values, begun, events }).0
    }

    fn outline(&mut self, class: usize) -> Refusable<Rc<Outline>> {
        if let Some(outline) = &self.classes[class].outline {
            return Ok(outline.clone());
        }
        let (outline, parameters) = self.survey(self.classes.keys()[class])?;
        let draft = &mut self.classes[class];
        (draft.class.parameters, draft.events) = (parameters, vec![Vec::new(); outline.steps.len()]);
        Ok(draft.outline.insert(outline.into()).clone())
    }

    fn complete(&mut self, class: usize) -> Refusable<()> {
        let outline = self.outline(class)?;
        let values = (0..outline.steps.len()).map(|step| self.step(class, step)).collect::<Refusable<Vec<_>>>()?;
        for (name, &step) in &outline.fields {
            let field = om::FieldDeclaration {
                ty: self.type_of(class, values[step]),
                place: self.place(outline.steps[step].at),
            };
            self.classes[class].class.fields.insert(self.model.name(name), field);
            self.classes[class].events[step].push(Event::Set { field: name.clone(), value: values[step] });
        }
        let class = &mut self.classes[class].class;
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
        if let Some(&value) = self.classes[class].values.get(&item) {
            return Ok(value);
        }
        if !self.classes[class].begun.insert(item) {
            return Err(at.fault(self.db, "this value depends on itself, or is read before it is set".into()));
        }
        lower(self).inspect(|&value| _ = self.classes[class].values.insert(item, value))
    }

    fn step(&mut self, class: usize, index: usize) -> Refusable<Local> {
        let outline = self.outline(class)?;
        let (step, cursor) = (&outline.steps[index], Cursor { class, step: Some(index), body: outline.code });
        self.once(class, Item::Step(index), step.at, |this| match step.source {
            Source::Parameter(parameter) => Ok(parameter),
            Source::Expr(expr) => this.expr_as(cursor, expr, step.ty),
        })
    }

    fn type_of(&self, class: usize, value: Local) -> TypeId {
        self.classes[class].class.type_of(value)
    }

    fn emit(&mut self, class: usize, opcode: Opcode, attr: Attr, operands: &[Local], ty: TypeId, at: At) -> Local {
        let place = self.place(at);
        self.classes[class].class.push(opcode, attr, operands, ty, place)
    }

    fn constant(&mut self, class: usize, data: om::Data, ty: TypeId, at: At) -> Local {
        let place = self.place(at);
        let value = self.model.constant(om::Cell { data, ty, place });
        self.classes[class].class.push(Opcode::Constant, Attr::Constant(value), &[], ty, place)
    }
}
