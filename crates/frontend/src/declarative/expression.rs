//! Names, fields and objects.

use tsir::internal::om::{Attr, Data, Local, Opcode, TypeId};

use super::order::Event;
use super::outline::field_access;
use super::refusal::{At, Refusable, expression_name};
use super::{Cursor, Item, Lowering, class_of, followed};
use crate::hir::*;
use crate::syntax::{self, Definition};

impl Lowering<'_> {
    /// An expression that must have a type, if one is given.
    pub(super) fn expr_as(&mut self, cursor: Cursor, expr: ExprId, wanted: Option<TypeId>) -> Refusable<Local> {
        let value = self.expr(cursor, expr, wanted)?;
        let at = At(cursor.body, syntax::body(self.db, cursor.body).anchor(expr));
        wanted.map_or(Ok(value), |wanted| self.fit(cursor.class, value, wanted, at))
    }

    /// `hint` is the type that an array literal should have.
    pub(super) fn expr(&mut self, cursor: Cursor, expr: ExprId, hint: Option<TypeId>) -> Refusable<Local> {
        let class = cursor.class;
        let body = syntax::body(self.db, cursor.body);
        let at = At(cursor.body, body.anchor(expr));
        let is_inside = cursor.step.is_some();
        match &body[expr] {
            &Expr::Typed { value, .. } => self.expr(cursor, value, hint),
            Expr::Literal(Literal::Number(number)) => Ok(self.registry.emitter(class, at).number(number.value())),
            &Expr::Literal(Literal::Boolean(truth)) => {
                Ok(self.registry.emitter(class, at).constant(Data::Boolean(truth), TypeId::BOOLEAN))
            }
            Expr::Literal(Literal::String(text)) => Ok(self.registry.emitter(class, at).string(text)),
            Expr::Template { strings, values } => self.template(cursor, strings, values, at),
            Expr::Name(name) => self.name(cursor, name, at),
            Expr::This(_) if is_inside => Ok(self.this(class, at)),
            Expr::Array(elements) if is_inside => self.array(cursor, elements, hint, at),
            Expr::New(call) if is_inside => self.construct(cursor, call, at),
            &Expr::Unary { op: op @ (UnaryOp::Minus | UnaryOp::Plus | UnaryOp::Not | UnaryOp::BitNot), operand } => {
                self.unary(cursor, op, operand, at)
            }
            &Expr::Binary { op, left, right } if !matches!(op, BinaryOp::In | BinaryOp::InstanceOf) => {
                let operands = [self.primitive(cursor, left)?, self.primitive(cursor, right)?];
                let result = self.registry.emitter(class, at).binary(op, operands);
                result.map_or_else(|| at.refuse(self.db, "a strict comparison of different types"), Ok)
            }
            _ if let Some((object, name)) = field_access(body, expr) => match body[body.without_types(object)] {
                Expr::This(_) if is_inside => {
                    let step = self.field_step(class, &name, at)?;
                    self.earlier_step(cursor, step, &name, at)
                }
                _ => self.field(cursor, object, name, at),
            },
            other => at.refuse(self.db, expression_name(other)),
        }
    }

    fn note(&mut self, cursor: Cursor, event: Event) {
        if let Some(step) = cursor.step {
            self.progress(cursor.class).events[step].push(event);
        }
    }

    /// The op for `this`, of which a class has at most one.
    fn this(&mut self, class: usize, at: At) -> Local {
        if let Some(this) = self.progress(class).this {
            return this;
        }
        let ty = self.registry.classes[class].ty;
        let this = self.registry.emitter(class, at).emit(Opcode::JsThis, Attr::None, &[], ty);
        *self.progress(class).this.insert(this)
    }

    fn earlier_step(&mut self, cursor: Cursor, step: usize, name: &str, at: At) -> Refusable<Local> {
        if Some(step) < cursor.step { self.step(cursor.class, step) } else { Err(at.read_too_early(self.db, name)) }
    }

    fn name(&mut self, cursor: Cursor, name: &Reference, at: At) -> Refusable<Local> {
        let db = self.db;
        let outline = self.outline(cursor.class)?;
        let definition = syntax::resolve(db, cursor.body, name, Meanings::VALUE);
        let own = definition.filter(|it| it.body == outline.code).map(|it| it.binding);
        match (definition, &*name.name) {
            _ if let Some(&parameter) = own.and_then(|it| outline.parameters.get(&it)) => Ok(parameter),
            _ if let Some(&step) = own.and_then(|it| outline.constants.get(&it)) => {
                self.earlier_step(cursor, step, &name.name, at)
            }
            (Some(definition), _) => self.outer_constant(cursor.class, followed(db, definition), at),
            (None, "NaN") => Ok(self.registry.emitter(cursor.class, at).number(f64::NAN)),
            (None, "Infinity") => Ok(self.registry.emitter(cursor.class, at).number(f64::INFINITY)),
            (None, global) => at.refuse(db, &format!("the global `{global}`")),
        }
    }

    /// A `const` of a module. It can only be a primitive, since the module's code could change anything else.
    fn outer_constant(&mut self, class: usize, definition: Definition, at: At) -> Refusable<Local> {
        let binding = definition.data(self.db);
        let body = syntax::body(self.db, definition.body);
        let value = |declaration: &Declaration| match *declaration {
            Declaration::Variable { kind: VariableKind::Const, statement, index, pattern }
                if let Stmt::Variables { declarators, .. } = &body[statement] =>
            {
                declarators.get(index).filter(|it| it.pattern == pattern)?.initializer
            }
            _ => None,
        };
        let Some(value) = binding.declarations.iter().find_map(value) else {
            let what = match binding.declarations.first() {
                Some(Declaration::Enum(_)) => format!("the enum `{}`", binding.name),
                _ => format!("`{}`, which is not a parameter or a `const` with a plain value,", binding.name),
            };
            return at.refuse(self.db, &what);
        };
        let cursor = Cursor { class, step: None, body: definition.body };
        self.once(class, Item::Outer(definition), at, |this| this.expr(cursor, value, None))
    }

    pub(super) fn field_step(&mut self, class: usize, name: &Name, at: At) -> Refusable<usize> {
        let step = self.outline(class)?.fields.get(name).copied();
        step.map_or_else(|| at.refuse(self.db, &format!("reading `{name}`, which is not a field,")), Ok)
    }

    fn field(&mut self, cursor: Cursor, object: ExprId, name: Name, at: At) -> Refusable<Local> {
        let object = self.expr(cursor, object, None)?;
        let ty = self.registry.type_of(cursor.class, object);
        let Some(&owner) = self.registry.by_type.get(&ty) else {
            if name == "length" && (ty == TypeId::STRING || self.registry.model.types.element(ty).is_some()) {
                return Ok(self.registry.emitter(cursor.class, at).emit(
                    Opcode::JsLength,
                    Attr::None,
                    &[object],
                    TypeId::FLOAT,
                ));
            }
            return at.refuse(self.db, &format!("the property `{name}` of a `{}`", self.registry.model.type_text(ty)));
        };
        let step = self.field_step(owner, &name, at)?;
        let ty = match self.outline(owner)?.steps[step].ty {
            Some(annotated) => annotated,
            None => self.step(owner, step).map(|value| self.registry.type_of(owner, value))?,
        };
        let field = Attr::Field(self.registry.model.name(&name));
        let result = self.registry.emitter(cursor.class, at).emit(Opcode::ObjectField, field, &[object], ty);
        self.note(cursor, Event::Read { result, object, field: name, at });
        Ok(result)
    }

    fn construct(&mut self, cursor: Cursor, call: &Call, at: At) -> Refusable<Local> {
        let db = self.db;
        let body = syntax::body(self.db, cursor.body);
        let Expr::Name(name) = &body[body.without_types(call.callee)] else {
            return at.refuse(db, "`new` of anything but a class's name");
        };
        let definition = syntax::resolve(db, cursor.body, name, Meanings::VALUE).map(|it| followed(db, it));
        let Some((key, definition)) = definition.and_then(|it| class_of(db, it)).zip(definition) else {
            return at.refuse(db, &format!("`new {}`, which is not one of the program's classes,", name.name));
        };
        let class = self.registry.register(key, &definition.data(db).name);
        self.outline(class)?;
        let ty = self.registry.classes[class].ty;
        let parameters = self.registry.classes[class].class.parameters.clone();
        let constructs = [
            (call.arguments.iter().any(|it| it.spread), "a spread argument"),
            (call.arguments.len() != parameters.len(), "giving more or fewer arguments than there are parameters"),
        ];
        at.refuse_any(db, &constructs)?;
        let arguments =
            call.arguments.iter().zip(parameters).map(|(it, to)| self.expr_as(cursor, it.value, Some(to.ty)));
        let arguments = arguments.collect::<Refusable<Vec<_>>>()?;
        let result = self.registry.emitter(cursor.class, at).emit(Opcode::Object, Attr::None, &arguments, ty);
        self.note(cursor, Event::Construct { result, class, arguments, at });
        Ok(result)
    }
}
