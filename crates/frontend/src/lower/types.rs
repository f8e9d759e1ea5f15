//! Written types and their parameters.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::binding::Visibility;
use super::function::{Naming, Parts};
use super::pattern::annotation_of;
use super::{Lowerer, name_of, text_of};
use crate::hir::*;

pub(super) const ANY: TypeSyntax = TypeSyntax::Keyword(Keyword::Any);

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

pub(super) fn parameter_pattern(parameter: &ast::TsFnParam) -> ast::Pat {
    match parameter {
        ast::TsFnParam::Ident(it) => it.clone().into(),
        ast::TsFnParam::Array(it) => it.clone().into(),
        ast::TsFnParam::Rest(it) => it.clone().into(),
        ast::TsFnParam::Object(it) => it.clone().into(),
    }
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
        let constraint = self.optional_type(&it.constraint);
        let default = self.optional_type(&it.default);
        let id = self
            .builder
            .add(TypeParameter { name: it.name.sym.clone(), constraint, default, is_const: it.is_const }, it);
        self.declarer().declare(&it.name.sym, it, Declaration::TypeParameter(id), None, Visibility::Local);
        id
    }

    /// Declares the `U` of `infer U extends C`. It belongs to the scope of the conditional type, but `C` may see only
    /// `U` itself and the names from outside.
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
            TsFnOrConstructorType(ast::TsFnOrConstructorType::TsFnType(it)) => TypeSyntax::Function(self.signature(
                Role::Method,
                &it.params,
                it.type_params.as_deref(),
                Some(&it.type_ann),
                it,
            )),
            TsFnOrConstructorType(ast::TsFnOrConstructorType::TsConstructorType(it)) => TypeSyntax::Constructor {
                function: self.signature(Role::Method, &it.params, it.type_params.as_deref(), Some(&it.type_ann), it),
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
                let parameter = this.type_parameter(&it.type_param);
                let rename = this.optional_type(&it.name_type);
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
        let check = self.ty(&it.check_type);
        let otherwise = self.ty(&it.false_type);
        let around = self.builder.scope;
        self.in_scope(ScopeKind::Block, it, |this, scope| {
            // What `infer` declares is seen only in the true branch.
            let outer = this.context.conditional_scope.replace(scope);
            let extends = this.within(around, |this| this.ty(&it.extends_type));
            this.context.conditional_scope = outer;
            let then = this.ty(&it.true_type);
            let body = &this.builder.body;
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

    pub(super) fn signature(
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
        let this = this.first().and_then(annotation_of);
        let parameters = others.iter().map(|pattern| (pattern, false)).collect();
        let parts = Parts { type_parameters, this, parameters, returns, ..Parts::default() };
        self.as_ambient(true, |lowerer| lowerer.function_of(parts, Naming { role, ..Naming::default() }, at))
    }
}
