//! Checks that a class has the declarative form, and lists what constructing it does, in JavaScript's order.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use tsir::internal::om::{self, Local, TypeId};

use super::annotation::annotated_type;
use super::refusal::{At, Refusable, statement_name};
use super::registry::{ClassKey, Registry};
use crate::db::Db;
use crate::hir::*;
use crate::syntax::{self, BodyId};

pub(super) struct Outline {
    /// The constructor's body, which has the fields' initialisers too.
    pub code: BodyId,
    pub steps: Vec<Step>,
    /// The step that sets each field.
    pub fields: IndexMap<Name, usize>,
    pub parameters: FxHashMap<BindingId, Local>,
    /// The step that sets each `const`.
    pub constants: FxHashMap<BindingId, usize>,
}

/// Gives a field or a `const` its value.
pub(super) struct Step {
    pub source: Source,
    /// Its annotation.
    pub ty: Option<TypeId>,
    pub at: At,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Parameter(Local),
    Expr(ExprId),
}

/// The fields as they are declared, each with its annotation.
type Declared = IndexMap<Name, (Option<TypeId>, At)>;

impl Outline {
    fn set(&mut self, db: &dyn Db, declared: &Declared, name: &Name, source: Source, at: At) -> Refusable<()> {
        let Some(&(ty, _)) = declared.get(name) else {
            return at.refuse(db, &format!("the undeclared field `{name}`"));
        };
        if self.fields.insert(name.clone(), self.steps.len()).is_some() {
            return at.refuse(db, &format!("setting the field `{name}` twice, and not just once,"));
        }
        self.steps.push(Step { source, ty, at });
        Ok(())
    }
}

/// The object and the name in `object.name` or `object["name"]`.
pub(super) fn field_access(body: &Body, expr: ExprId) -> Option<(ExprId, Name)> {
    match body[expr] {
        Expr::Member { object, ref name, optional: false } => Some((object, name.name.clone())),
        Expr::Index { object, index, optional: false } if let Expr::Literal(Literal::String(name)) = &body[index] => {
            Some((object, name.to_string().into()))
        }
        _ => None,
    }
}

/// Makes the outline of a class. It lowers no expression, but registers the classes that annotations name.
pub(super) struct Surveyor<'r, 'db> {
    pub registry: &'r mut Registry<'db>,
}

impl Surveyor<'_, '_> {
    pub(super) fn survey(&mut self, (module, id): ClassKey) -> Refusable<(Outline, Vec<om::Parameter>)> {
        let db = self.registry.db;
        let outer = syntax::body(self.registry.db, module);
        let class = &outer[id];
        let at = At(module, outer.anchor(id));
        let constructs = [
            (class.extends.is_some(), "`extends`"),
            (class.is_abstract, "`abstract`"),
            (!class.decorators.is_empty(), "a decorator"),
            (!class.type_parameters.is_empty(), "a type parameter"),
        ];
        at.refuse_any(db, &constructs)?;
        let Some(constructor) = &class.constructor else { return at.refuse(db, "`declare`") };
        let declared = self.declared_fields(module, class)?;
        let (code, constructor) = module.function(db, constructor);
        let mut outline = Outline {
            code,
            steps: Vec::new(),
            fields: IndexMap::new(),
            parameters: FxHashMap::default(),
            constants: FxHashMap::default(),
        };
        let body = syntax::body(db, code);
        let parameters = self.parameters(&mut outline, constructor)?;
        let function = &body[constructor];

        let properties = function.parameters.iter().zip(&parameters).zip(0..).filter(|it| it.0.0.is_property);
        let properties =
            properties.map(|((_, it), index)| (self.registry.model[it.name].into(), Source::Parameter(Local(index))));
        let initializers = function.construction.iter().flat_map(|it| &it.fields);
        let initializers = initializers.filter_map(|it| Some((it.name.clone()?, Source::Expr(it.value?))));
        let first: Vec<(Name, _)> = if crate::config::of_entry(db).use_define_for_class_fields {
            initializers.chain(properties).collect()
        } else {
            properties.chain(initializers).collect()
        };
        for (name, source) in first {
            outline.set(db, &declared, &name, source, declared.get(&name).map_or(at, |it| it.1))?;
        }
        if let Some(FunctionBody::Block(block)) = &function.body {
            block.statements.iter().try_for_each(|&it| self.statement(&mut outline, &declared, it))?;
        }
        match declared.iter().find(|it| !outline.fields.contains_key(it.0)) {
            Some((name, (_, at))) => at.refuse(db, &format!("the field `{name}`, which is never set,")),
            None => Ok((outline, parameters)),
        }
    }

    fn declared_fields(&mut self, module: BodyId, class: &Class) -> Refusable<Declared> {
        let db = self.registry.db;
        let mut declared = Declared::new();
        for Member { kind, modifiers, decorators, accessor, anchor } in &class.members {
            let at = At(module, *anchor);
            let constructs = [
                (modifiers.is_static, "a `static` member"),
                (!decorators.is_empty(), "a decorator"),
                (accessor.is_some(), "an `accessor`"),
                (modifiers.declare, "`declare`"),
                (modifiers.optional, "an optional member"),
            ];
            at.refuse_any(db, &constructs)?;
            let (name, annotation) = match kind {
                MemberKind::Constructor(_) => continue,
                MemberKind::Field { key: Key::Named(name), annotation, .. } => (&name.name, *annotation),
                MemberKind::ParameterProperty { name, .. } => (&name.name, None),
                MemberKind::Field { key: Key::Private(_), .. } => return at.refuse(db, "a private name"),
                MemberKind::Field { .. } => return at.refuse(db, "a computed name"),
                MemberKind::Method { role: Role::Getter, .. } => return at.refuse(db, "an accessor (a getter)"),
                MemberKind::Method { role: Role::Setter, .. } => return at.refuse(db, "an accessor (a setter)"),
                MemberKind::Method { key, .. } => return at.refuse(db, &format!("the method `{}`", key.name())),
                MemberKind::StaticBlock(_) => return at.refuse(db, "a `static` block"),
                MemberKind::Index(_) => return at.refuse(db, "an index signature"),
            };
            let mutable = format!("the field `{name}`, which is not `readonly`,");
            at.refuse_any(db, &[(!modifiers.readonly, &mutable), (name == "__proto__", "a field called `__proto__`")])?;
            declared.insert(name.clone(), (annotated_type(self.registry, module, annotation)?, at));
        }
        Ok(declared)
    }

    fn parameters(&mut self, outline: &mut Outline, constructor: FunctionId) -> Refusable<Vec<om::Parameter>> {
        let db = self.registry.db;
        let code = outline.code;
        let body = syntax::body(db, code);
        let lower = |(parameter, index): (&Parameter, u32)| {
            let at = At(code, body.anchor(parameter.pattern));
            let constructs = [
                (parameter.default.is_some(), "a default value of a parameter"),
                (parameter.optional, "an optional parameter"),
                (parameter.rest, "a rest parameter"),
            ];
            at.refuse_any(db, &constructs)?;
            let Pattern::Binding { binding, .. } = body[parameter.pattern] else {
                return at.refuse(db, "destructuring");
            };
            let Some(ty) = annotated_type(self.registry, code, parameter.annotation)? else {
                return at.refuse(db, "a parameter with no type");
            };
            outline.parameters.insert(binding, Local(index));
            Ok(om::Parameter { name: self.registry.model.name(&body[binding].name), ty })
        };
        body[constructor].parameters.iter().zip(0..).map(lower).collect()
    }

    fn statement(&mut self, outline: &mut Outline, declared: &Declared, statement: StmtId) -> Refusable<()> {
        let db = self.registry.db;
        let code = outline.code;
        let body = syntax::body(db, code);
        let at = At(code, body.anchor(statement));
        match body[statement] {
            Stmt::Empty | Stmt::Interface(_) | Stmt::TypeAlias(_) => Ok(()),
            Stmt::Expr(expr)
                if let Expr::Assign { target, value } = body[expr]
                    && let Some((object, name)) = field_access(body, body.without_types(target))
                    && let Expr::This(_) = body[body.without_types(object)] =>
            {
                outline.set(db, declared, &name, Source::Expr(value), at)
            }
            Stmt::Variables { kind: VariableKind::Const, ref declarators, .. } => {
                declarators.iter().try_for_each(|it| {
                    let (&Pattern::Binding { binding, .. }, Some(value)) = (&body[it.pattern], it.initializer) else {
                        return at.refuse(db, "destructuring");
                    };
                    outline.constants.insert(binding, outline.steps.len());
                    outline.steps.push(Step {
                        source: Source::Expr(value),
                        ty: annotated_type(self.registry, code, it.annotation)?,
                        at,
                    });
                    Ok(())
                })
            }
            ref other => at.refuse(db, statement_name(body, other)),
        }
    }
}
