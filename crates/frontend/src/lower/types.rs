//! Types, interfaces and aliases.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::binding::Visibility;
use super::function::{Naming, Parts};
use super::pattern::annotation_of;
use super::{Lowerer, name_of, text_of};
use crate::hir::*;

const ANY: TypeSyntax = TypeSyntax::Keyword(Keyword::Any);

fn keyword(kind: ast::TsKeywordTypeKind) -> Keyword {
    use ast::TsKeywordTypeKind::*;
    match kind {
        TsAnyKeyword => Keyword::Any,
        TsUnknownKeyword => Keyword::Unknown,
        TsNumberKeyword => Keyword::Number,
        TsObjectKeyword => Keyword::Object,
        TsBooleanKeyword => Keyword::Boolean,
        TsBigIntKeyword => Keyword::BigInt,
        TsStringKeyword => Keyword::String,
        TsSymbolKeyword => Keyword::Symbol,
        TsVoidKeyword => Keyword::Void,
        TsUndefinedKeyword => Keyword::Undefined,
        TsNullKeyword => Keyword::Null,
        TsNeverKeyword => Keyword::Never,
        TsIntrinsicKeyword => Keyword::Intrinsic,
    }
}

fn parameter_pattern(parameter: &ast::TsFnParam) -> ast::Pat {
    match parameter {
        ast::TsFnParam::Ident(it) => it.clone().into(),
        ast::TsFnParam::Array(it) => it.clone().into(),
        ast::TsFnParam::Rest(it) => it.clone().into(),
        ast::TsFnParam::Object(it) => it.clone().into(),
    }
}

/// Lowers anything that has `params`, `type_params` and a return type.
macro_rules! signature {
    ($lowerer:expr, $it:expr, $returns:expr) => {
        $lowerer.signature(Role::Method, &$it.params, $it.type_params.as_deref(), $returns, $it)
    };
}

impl Lowerer {
    pub(super) fn annotation(&mut self, annotation: Option<&ast::TsTypeAnn>) -> Option<TypeSyntaxId> {
        let annotation = annotation?;
        self.erasures.erase_annotation(annotation);
        Some(self.ty(&annotation.type_ann))
    }

    fn optional_type(&mut self, ty: &Option<Box<ast::TsType>>) -> Option<TypeSyntaxId> {
        ty.as_ref().map(|ty| self.ty(ty))
    }

    fn types(&mut self, types: &[Box<ast::TsType>]) -> Vec<TypeSyntaxId> {
        types.iter().map(|ty| self.ty(ty)).collect()
    }

    pub(super) fn type_arguments(&mut self, arguments: Option<&ast::TsTypeParamInstantiation>) -> Vec<TypeSyntaxId> {
        arguments.inspect(|arguments| self.erasures.erase(arguments));
        self.types(arguments.map_or(&[], |arguments| &arguments.params))
    }

    pub(super) fn type_parameters(&mut self, list: Option<&ast::TsTypeParamDecl>) -> Vec<TypeParameterId> {
        list.inspect(|list| self.erasures.erase(list));
        list.iter().flat_map(|list| &list.params).map(|parameter| self.type_parameter(parameter)).collect()
    }

    fn type_parameter(&mut self, it: &ast::TsTypeParam) -> TypeParameterId {
        let (constraint, default) = (self.optional_type(&it.constraint), self.optional_type(&it.default));
        let id = self
            .builder
            .add(TypeParameter { name: it.name.sym.clone(), constraint, default, is_const: it.is_const }, it);
        self.declarer().declare(&it.name.sym, it, Declaration::TypeParameter(id), None, Visibility::Local);
        id
    }

    /// The parameter of an `infer` belongs to the conditional type, but its constraint sees only it and the scope around.
    fn inferred_parameter(&mut self, it: &ast::TsTypeParam) -> TypeParameterId {
        let bare = ast::TsTypeParam { constraint: None, ..it.clone() };
        let id = self
            .within(self.context.conditional_scope.unwrap_or(self.builder.scope), |this| this.type_parameter(&bare));
        self.builder.body[id].constraint = it.constraint.as_ref().map(|constraint| {
            self.in_scope(ScopeKind::Block, it, |this, _| {
                this.declarer().declare(&it.name.sym, it, Declaration::TypeParameter(id), None, Visibility::Local);
                this.ty(constraint)
            })
        });
        id
    }

    pub(super) fn ty(&mut self, ty: &ast::TsType) -> TypeSyntaxId {
        use ast::TsType::*;
        let lowered = match ty {
            TsParenthesizedType(ast::TsParenthesizedType { type_ann, .. })
            | TsOptionalType(ast::TsOptionalType { type_ann, .. })
            | TsRestType(ast::TsRestType { type_ann, .. }) => return self.ty(type_ann),
            _ => self.nested(ty, ANY, |this| this.compound_type(ty)),
        };
        let lowered = self.builder.add(lowered, ty);
        self.note_spelling(ty.as_ts_lit_type().and_then(|it| it.lit.as_number()), self.builder.body.anchor(lowered));
        lowered
    }

    fn compound_type(&mut self, ty: &ast::TsType) -> TypeSyntax {
        use ast::TsType::*;
        match ty {
            TsKeywordType(it) => TypeSyntax::Keyword(keyword(it.kind)),
            TsThisType(_) => TypeSyntax::This(self.builder.scope),
            TsTypeRef(it) => TypeSyntax::Named {
                path: self.entity(&it.type_name),
                arguments: self.type_arguments(it.type_params.as_deref()),
            },
            TsTypeQuery(it) => match &it.expr_name {
                ast::TsTypeQueryExpr::TsEntityName(name) => TypeSyntax::TypeOf {
                    path: self.entity(name),
                    arguments: self.type_arguments(it.type_args.as_deref()),
                },
                ast::TsTypeQueryExpr::Import(import) => self.import_type(import, true),
            },
            TsImportType(it) => self.import_type(it, false),
            TsTypeLit(it) => TypeSyntax::Object(self.type_members(&it.members)),
            TsArrayType(it) => TypeSyntax::Array(self.ty(&it.elem_type)),
            TsTupleType(it) => {
                TypeSyntax::Tuple(it.elem_types.iter().map(|element| self.tuple_element(element)).collect())
            }
            TsUnionOrIntersectionType(ast::TsUnionOrIntersectionType::TsUnionType(it)) => {
                TypeSyntax::Union(self.types(&it.types))
            }
            TsUnionOrIntersectionType(ast::TsUnionOrIntersectionType::TsIntersectionType(it)) => {
                TypeSyntax::Intersection(self.types(&it.types))
            }
            TsFnOrConstructorType(ast::TsFnOrConstructorType::TsFnType(it)) => {
                TypeSyntax::Function(signature!(self, it, Some(&it.type_ann)))
            }
            TsFnOrConstructorType(ast::TsFnOrConstructorType::TsConstructorType(it)) => TypeSyntax::Constructor {
                function: signature!(self, it, Some(&it.type_ann)),
                is_abstract: it.is_abstract,
            },
            TsConditionalType(it) => self.conditional(it),
            TsInferType(it) => TypeSyntax::Infer(self.inferred_parameter(&it.type_param)),
            TsTypeOperator(it) => match it.op {
                ast::TsTypeOperatorOp::KeyOf => TypeSyntax::KeyOf(self.ty(&it.type_ann)),
                ast::TsTypeOperatorOp::ReadOnly => TypeSyntax::Readonly(self.ty(&it.type_ann)),
                ast::TsTypeOperatorOp::Unique => TypeSyntax::UniqueSymbol,
            },
            TsIndexedAccessType(it) => {
                TypeSyntax::Indexed { object: self.ty(&it.obj_type), index: self.ty(&it.index_type) }
            }
            TsMappedType(it) => self.in_scope(ScopeKind::Block, it, |this, _| {
                let added = |modifier: Option<ast::TruePlusMinus>| {
                    modifier.map(|modifier| modifier != ast::TruePlusMinus::Minus)
                };
                let (parameter, rename) = (this.type_parameter(&it.type_param), this.optional_type(&it.name_type));
                let value = this.optional_type(&it.type_ann);
                TypeSyntax::Mapped(MappedType {
                    parameter,
                    rename,
                    value,
                    readonly: added(it.readonly),
                    optional: added(it.optional),
                })
            }),
            TsLitType(it) => self.literal_type(&it.lit),
            TsTypePredicate(it) => TypeSyntax::Predicate {
                asserts: it.asserts,
                subject: it.param_name.as_ident().map(|subject| subject.sym.clone()),
                target: self.annotation(it.type_ann.as_deref()),
            },
            TsParenthesizedType(_) | TsOptionalType(_) | TsRestType(_) => ANY,
        }
    }

    fn tuple_element(&mut self, it: &ast::TsTupleElement) -> TupleElement {
        let optional = it.ty.is_ts_optional_type()
            || it.label.as_ref().and_then(ast::Pat::as_ident).is_some_and(|label| label.optional);
        TupleElement {
            label: it.label.as_ref().and_then(ast::Pat::as_ident).map(|label| label.sym.clone()),
            ty: self.ty(&it.ty),
            optional,
            rest: it.ty.is_ts_rest_type() || it.label.as_ref().is_some_and(ast::Pat::is_rest),
        }
    }

    fn literal_type(&mut self, literal: &ast::TsLit) -> TypeSyntax {
        TypeSyntax::Literal(match literal {
            ast::TsLit::Number(it) => Literal::Number(Number::new(it.value)),
            ast::TsLit::Str(it) => Literal::String(text_of(&it.value)),
            ast::TsLit::Bool(it) => Literal::Boolean(it.value),
            ast::TsLit::BigInt(it) => Literal::BigInt(it.value.to_string().into()),
            ast::TsLit::Tpl(it) => {
                let strings =
                    it.quasis.iter().map(|part| part.cooked.as_ref().map(text_of).unwrap_or_default()).collect();
                return TypeSyntax::Template { strings, types: self.types(&it.types) };
            }
        })
    }

    fn conditional(&mut self, it: &ast::TsConditionalType) -> TypeSyntax {
        let (check, otherwise) = (self.ty(&it.check_type), self.ty(&it.false_type));
        let around = self.builder.scope;
        self.in_scope(ScopeKind::Block, it, |this, scope| {
            // What `infer` declares is seen only in the true branch.
            let outer = this.context.conditional_scope.replace(scope);
            let extends = this.within(around, |this| this.ty(&it.extends_type));
            this.context.conditional_scope = outer;
            let (then, body) = (this.ty(&it.true_type), &this.builder.body);
            let declared = body[scope].bindings.values().flat_map(|&binding| &body[binding].declarations);
            let inferred = declared
                .filter_map(|it| if let Declaration::TypeParameter(id) = it { Some(*id) } else { None })
                .collect();
            TypeSyntax::Conditional { check, extends, then, otherwise, inferred }
        })
    }

    fn import_type(&mut self, it: &ast::TsImportType, is_typeof: bool) -> TypeSyntax {
        let path = it.qualifier.as_ref().map(|name| self.entity(name));
        let names = path.into_iter().flat_map(|Path { first, rest }| {
            [Ident { name: first.name, anchor: first.anchor }].into_iter().chain(rest)
        });
        TypeSyntax::Import {
            specifier: name_of(&it.arg),
            names: names.collect(),
            arguments: self.type_arguments(it.type_args.as_deref()),
            is_typeof,
        }
    }

    pub(super) fn entity(&mut self, name: &ast::TsEntityName) -> Path {
        match name {
            ast::TsEntityName::Ident(first) => {
                Path { first: self.builder.reference(&first.sym, first), rest: Vec::new() }
            }
            ast::TsEntityName::TsQualifiedName(it) => {
                let mut path = self.entity(&it.left);
                path.rest.push(self.builder.ident(&it.right.sym, &it.right));
                path
            }
        }
    }

    fn dotted_name(&mut self, expr: &ast::Expr) -> Option<Path> {
        if let ast::Expr::Ident(first) = expr {
            return Some(Path { first: self.builder.reference(&first.sym, first), rest: Vec::new() });
        }
        let member = expr.as_member()?;
        let (mut path, last) = (self.dotted_name(&member.obj)?, member.prop.as_ident()?);
        path.rest.push(self.builder.ident(&last.sym, last));
        Some(path)
    }

    /// A type that an interface extends or a class implements.
    pub(super) fn heritage(&mut self, it: &ast::TsExprWithTypeArgs) -> TypeSyntaxId {
        let ty = self
            .dotted_name(&it.expr)
            .map_or(ANY, |path| TypeSyntax::Named { path, arguments: self.type_arguments(it.type_args.as_deref()) });
        self.builder.add(ty, it)
    }

    fn signature(
        &mut self,
        role: Role,
        parameters: &[ast::TsFnParam],
        type_parameters: Option<&ast::TsTypeParamDecl>,
        returns: Option<&ast::TsTypeAnn>,
        at: &impl Spanned,
    ) -> FunctionId {
        let patterns: Vec<_> = parameters.iter().map(parameter_pattern).collect();
        let (this, others) = patterns
            .split_at(patterns.first().and_then(ast::Pat::as_ident).is_some_and(|first| first.sym == "this").into());
        let (this, parameters) =
            (this.first().and_then(annotation_of), others.iter().map(|pattern| (pattern, false)).collect());
        let parts = Parts { type_parameters, this, parameters, returns, ..Parts::default() };
        self.as_ambient(true, |lowerer| lowerer.function_of(parts, Naming { role, ..Naming::default() }, at))
    }

    pub(super) fn index_signature(&mut self, it: &ast::TsIndexSignature) -> IndexSignature {
        let key = it.params.first().map(parameter_pattern);
        IndexSignature {
            key: self.annotation(key.as_ref().and_then(annotation_of)),
            value: self.annotation(it.type_ann.as_deref()),
            readonly: it.readonly,
        }
    }

    fn type_key(&mut self, key: &ast::Expr, computed: bool) -> Key {
        match key {
            ast::Expr::Ident(name) if !computed => Key::Named(self.builder.ident(&name.sym, name)),
            ast::Expr::Lit(ast::Lit::Str(name)) => self.key(&ast::PropName::Str(name.clone())),
            ast::Expr::Lit(ast::Lit::Num(name)) => self.key(&ast::PropName::Num(name.clone())),
            _ => Key::Computed(self.expr(key)),
        }
    }

    fn type_members(&mut self, members: &[ast::TsTypeElement]) -> Vec<TypeMember> {
        use ast::TsTypeElement::*;
        let lower = |member: &ast::TsTypeElement| match member {
            TsPropertySignature(it) => TypeMember::Property {
                key: self.type_key(&it.key, it.computed),
                annotation: self.annotation(it.type_ann.as_deref()),
                optional: it.optional,
                readonly: it.readonly,
            },
            TsMethodSignature(it) => TypeMember::Method {
                key: self.type_key(&it.key, it.computed),
                function: signature!(self, it, it.type_ann.as_deref()),
                optional: it.optional,
            },
            TsGetterSignature(it) => {
                let function = self.signature(Role::Getter, &[], None, it.type_ann.as_deref(), it);
                TypeMember::Method { key: self.type_key(&it.key, it.computed), function, optional: false }
            }
            TsSetterSignature(it) => {
                let function = self.signature(Role::Setter, std::slice::from_ref(&it.param), None, None, it);
                TypeMember::Method { key: self.type_key(&it.key, it.computed), function, optional: false }
            }
            TsCallSignatureDecl(it) => TypeMember::Call(signature!(self, it, it.type_ann.as_deref())),
            TsConstructSignatureDecl(it) => TypeMember::Construct(signature!(self, it, it.type_ann.as_deref())),
            TsIndexSignature(it) => TypeMember::Index(self.index_signature(it)),
        };
        members.iter().map(lower).collect()
    }

    pub(super) fn interface(&mut self, it: &ast::TsInterfaceDecl, visibility: Visibility) -> StmtId {
        let id = InterfaceId::new(self.builder.body.interfaces.len());
        let (name, binding) = (
            self.builder.ident(&it.id.sym, &it.id),
            self.declarer().declare(&it.id.sym, &it.id, Declaration::Interface(id), None, visibility),
        );
        let interface = self.in_scope(ScopeKind::Interface(id), it, |this, scope| Interface {
            name,
            binding,
            scope,
            type_parameters: this.type_parameters(it.type_params.as_deref()),
            extends: it.extends.iter().map(|parent| this.heritage(parent)).collect(),
            members: this.type_members(&it.body.body),
        });
        self.builder.add(interface, it);
        self.builder.add(Stmt::Interface(id), it)
    }

    pub(super) fn alias(&mut self, it: &ast::TsTypeAliasDecl, visibility: Visibility) -> StmtId {
        let id = TypeAliasId::new(self.builder.body.aliases.len());
        let binding = self.declarer().declare(&it.id.sym, &it.id, Declaration::TypeAlias(id), None, visibility);
        let alias = self.in_scope(ScopeKind::Block, it, |this, _| TypeAlias {
            binding,
            name: this.builder.ident(&it.id.sym, &it.id),
            type_parameters: this.type_parameters(it.type_params.as_deref()),
            value: this.ty(&it.type_ann),
        });
        self.builder.add(alias, it);
        self.builder.add(Stmt::TypeAlias(id), it)
    }
}
