//! The members of a class, and its constructor, which holds the initialisers of the instance fields.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::Lowerer;
use super::binding::Visibility;
use super::decorators::accessor_of;
use super::function::{Naming, Parts};
use crate::hir::*;

/// A field, public or private.
#[derive(Clone, Copy)]
struct Field<'a> {
    member: usize,
    key: &'a Key,
    value: Option<&'a ast::Expr>,
    decorated: bool,
}

fn access(accessibility: Option<ast::Accessibility>) -> Access {
    match accessibility {
        Some(ast::Accessibility::Private) => Access::Private,
        Some(ast::Accessibility::Protected) => Access::Protected,
        _ => Access::Public,
    }
}

/// The modifiers that methods and fields share.
macro_rules! modifiers {
    ($it:expr) => {
        Modifiers {
            access: access($it.accessibility),
            is_static: $it.is_static,
            is_override: $it.is_override,
            optional: $it.is_optional,
            ..Modifiers::default()
        }
    };
}

fn value_of(member: &ast::ClassMember) -> Option<&ast::Expr> {
    match member {
        ast::ClassMember::ClassProp(field) => field.value.as_deref(),
        ast::ClassMember::PrivateProp(field) => field.value.as_deref(),
        _ => None,
    }
}

/// Lowers the members of one class.
pub(super) struct ClassLowerer<'a> {
    pub lowerer: &'a mut Lowerer,
    pub id: ClassId,
    pub class: &'a mut Class,

    /// Whether its methods are bodies of their own.
    pub detached: bool,
}

impl ClassLowerer<'_> {
    pub fn members(&mut self, it: &ast::Class) {
        let mut values = Vec::new();
        for member in &it.body {
            let Some((kind, modifiers)) = self.member(member) else { continue };
            values.push(value_of(member));
            let decorators = self.lowerer.member_decorators(member);
            let accessor = accessor_of(member);
            self.class.members.push(Member {
                kind,
                modifiers,
                decorators,
                accessor,
                anchor: self.lowerer.builder.anchor(member),
            });
        }
        let mut written = it.body.iter().filter_map(|member| member.as_constructor()).filter(|it| it.body.is_some());
        let constructor = written.next();
        written.for_each(|other| self.lowerer.problems.error(2392, other, "a class can have only one constructor"));
        self.class.constructor_access = access(constructor.and_then(|it| it.accessibility));
        self.parameter_properties(constructor);
        if !self.class.ambient {
            self.class.constructor = Some(self.constructor(constructor, &values, it));
        }
    }

    fn member(&mut self, member: &ast::ClassMember) -> Option<(MemberKind, Modifiers)> {
        let lowerer = &mut *self.lowerer;
        Some(match member {
            ast::ClassMember::Method(it) => {
                let key = lowerer.key(&it.key);
                self.method(key, it.kind, &it.function, Modifiers { is_abstract: it.is_abstract, ..modifiers!(it) })
            }
            ast::ClassMember::PrivateMethod(it) => {
                let is_static = it.is_static;
                let getter = it.kind == ast::MethodKind::Getter;
                let storage = match it.kind {
                    ast::MethodKind::Method => Storage::PrivateMethod { is_static },
                    _ => Storage::PrivateAccessor { is_static, getter, setter: !getter },
                };
                let key = self.private_key(&it.key, it.function.body.is_some().then_some(storage));
                self.method(key, it.kind, &it.function, modifiers!(it))
            }
            ast::ClassMember::ClassProp(it) => {
                let key = lowerer.key(&it.key);
                let is_abstract = it.is_abstract;
                let readonly = it.readonly;
                let declare = it.declare;
                // TypeScript does not ask for a value for a field whose name is a string or a number.
                let definite = it.definite || it.key.is_str() || it.key.is_num();
                self.field(
                    key,
                    it.type_ann.as_deref(),
                    value_of(member),
                    Modifiers { is_abstract, readonly, definite, declare, ..modifiers!(it) },
                )
            }
            ast::ClassMember::PrivateProp(it) => {
                let key = self.private_key(&it.key, Some(Storage::PrivateField));
                self.field(
                    key,
                    it.type_ann.as_deref(),
                    value_of(member),
                    Modifiers { readonly: it.readonly, definite: it.definite, ..modifiers!(it) },
                )
            }
            ast::ClassMember::StaticBlock(it) => {
                let block = lowerer.block(ScopeKind::Initializer { is_static: true }, &it.body.stmts, it);
                (MemberKind::StaticBlock(block), Modifiers { is_static: true, ..Modifiers::default() })
            }
            ast::ClassMember::TsIndexSignature(it) => (
                MemberKind::Index(lowerer.index_signature(it)),
                Modifiers { is_static: it.is_static, ..Modifiers::default() },
            ),
            ast::ClassMember::Constructor(it) if it.body.is_none() => {
                let overload = Callable::Inline(lowerer.constructor_function(Some(it), Naming::default(), it));
                (
                    MemberKind::Constructor(overload),
                    Modifiers { access: access(it.accessibility), ..Modifiers::default() },
                )
            }
            // `expand_accessors` has already replaced each `accessor` with other members.
            ast::ClassMember::AutoAccessor(_) => return None,
            ast::ClassMember::Constructor(_) | ast::ClassMember::Empty(_) => return None,
        })
    }

    fn private_key(&mut self, name: &ast::PrivateName, storage: Option<Storage>) -> Key {
        let reference = self.lowerer.private_name(name);
        let declaration = Declaration::PrivateName { class: self.id, member: self.class.members.len() };
        self.lowerer.declarer().declare(&reference.name, name, declaration, storage, Visibility::Local);
        Key::Private(reference)
    }

    fn method(
        &mut self,
        key: Key,
        kind: ast::MethodKind,
        function: &ast::Function,
        modifiers: Modifiers,
    ) -> (MemberKind, Modifiers) {
        let (role, word) = match kind {
            ast::MethodKind::Method => (Role::Method, ""),
            ast::MethodKind::Getter => (Role::Getter, "get:"),
            ast::MethodKind::Setter => (Role::Setter, "set:"),
        };
        let has_body = function.body.is_some();
        let path = if has_body { self.lowerer.method_path(word, &key, function) } else { Name::default() };
        let detached = (self.detached && has_body).then(|| (path.clone(), Some(self.class.path.clone())));
        let naming = Naming {
            path,
            name: key.name().into(),
            role,
            home: if modifiers.is_static { Home::Static } else { Home::Instance },
        };
        (
            MemberKind::Method {
                key,
                role,
                function: self.lowerer.callable(detached, |this| this.function(function, naming, None)),
            },
            modifiers,
        )
    }

    fn field(
        &mut self,
        key: Key,
        annotation: Option<&ast::TsTypeAnn>,
        value: Option<&ast::Expr>,
        modifiers: Modifiers,
    ) -> (MemberKind, Modifiers) {
        let annotation = self.lowerer.annotation(annotation);
        let initializer = value.filter(|_| modifiers.is_static || self.class.ambient).map(|value| {
            Initializer::Here(self.lowerer.in_scope(ScopeKind::Initializer { is_static: true }, value, |this, _| {
                this.named_expr(value, key.name())
            }))
        });
        (MemberKind::Field { key, annotation, initializer }, modifiers)
    }

    fn parameter_properties(&mut self, constructor: Option<&ast::Constructor>) {
        for (index, parameter) in constructor.iter().flat_map(|it| &it.params).enumerate() {
            let Some(property) = parameter.as_ts_param_prop() else { continue };
            let pattern = property_pattern(property);
            let Some(ident) = pattern.as_assign().map_or(&pattern, |assign| &assign.left).as_ident() else { continue };
            let kind = MemberKind::ParameterProperty { name: self.lowerer.builder.ident(&ident.sym, ident), index };
            let modifiers = Modifiers {
                access: access(property.accessibility),
                readonly: property.readonly,
                ..Modifiers::default()
            };
            self.class.members.push(Member {
                kind,
                modifiers,
                decorators: Decorators::default(),
                accessor: None,
                anchor: self.lowerer.builder.anchor(property),
            });
        }
    }

    /// Lowers the constructor, written or not, together with the instance fields' initialisers.
    fn constructor(
        &mut self,
        written: Option<&ast::Constructor>,
        values: &[Option<&ast::Expr>],
        at: &ast::Class,
    ) -> Callable {
        let class = &mut *self.class;
        let is_standard = !self.lowerer.config.experimental_decorators;
        let decorated = is_standard && class.members.iter().any(|member| !member.decorators.is_empty());
        let of_instances =
            || class.members.iter().zip(values).enumerate().filter(|(_, (member, _))| !member.modifiers.is_static);
        let fields: Vec<Field> = of_instances()
            .filter_map(|(index, (member, &value))| match &member.kind {
                MemberKind::Field { key, .. } if !member.modifiers.declare && !member.modifiers.is_abstract => {
                    Some(Field { member: index, key, value, decorated: is_standard && !member.decorators.is_empty() })
                }
                _ => None,
            })
            .collect();
        let branded = of_instances()
            .any(|(_, (member, _))| matches!(member.kind, MemberKind::Method { key: Key::Private(_), .. }));
        let naming = Naming {
            path: class.path.clone(),
            name: class.name.clone(),
            role: Role::Constructor,
            home: Home::Instance,
        };
        let callable =
            self.lowerer.callable(self.detached.then(|| (class.path.clone(), Some(class.path.clone()))), |this| {
                let function = this.constructor_function(written, naming, at);
                this.context.function_depth += 1;
                let fields = fields.iter().map(|&field| this.instance_field(field, at)).collect();
                this.context.function_depth -= 1;
                let construction = Construction {
                    derived: class.extends.is_some(),
                    implicit: written.is_none(),
                    branded,
                    decorated,
                    fields,
                };
                this.builder.body[function].construction = Some(Box::new(construction));
                function
            });
        for (position, member) in fields.iter().map(|field| field.member).enumerate().collect::<Vec<_>>() {
            if let MemberKind::Field { initializer, .. } = &mut class.members[member].kind {
                *initializer = Some(Initializer::InConstructor(position));
            }
        }
        callable
    }
}

fn property_pattern(property: &ast::TsParamProp) -> ast::Pat {
    match &property.param {
        ast::TsParamPropParam::Ident(ident) => ast::Pat::Ident(ident.clone()),
        ast::TsParamPropParam::Assign(assign) => ast::Pat::Assign(assign.clone()),
    }
}

impl Lowerer {
    fn constructor_function(
        &mut self,
        written: Option<&ast::Constructor>,
        naming: Naming,
        at: &impl Spanned,
    ) -> FunctionId {
        let parameter = |parameter: &ast::ParamOrTsParamProp| match parameter {
            ast::ParamOrTsParamProp::Param(it) => (it.pat.clone(), false),
            ast::ParamOrTsParamProp::TsParamProp(it) => (property_pattern(it), true),
        };
        let patterns: Vec<_> = written.iter().flat_map(|it| &it.params).map(parameter).collect();
        let parameters = patterns.iter().map(|(pattern, is_property)| (pattern, *is_property)).collect();
        let statements = written.map_or(Some(&[][..]), |it| it.body.as_ref().map(|body| &body.stmts[..]));
        self.function_of(
            Parts { parameters, statements, ..Parts::default() },
            naming,
            &written.map_or(at.span(), Spanned::span),
        )
    }

    fn instance_field(&mut self, Field { member, key, value, decorated }: Field, at: &impl Spanned) -> InstanceField {
        self.in_scope(ScopeKind::Initializer { is_static: false }, at, |this, scope| InstanceField {
            member,
            name: (!matches!(key, Key::Computed(_))).then(|| key.name().into()),
            private: matches!(key, Key::Private(_)),
            decorated,
            scope,
            value: value.map(|value| this.named_expr(value, key.name())),
        })
    }
}
