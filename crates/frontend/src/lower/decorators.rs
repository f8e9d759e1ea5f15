//! Decorators, and the `accessor` fields that come with them.

use swc_ecma_ast as ast;

use super::Lowerer;
use crate::hir::*;

/// The suffix of the private field in which an `accessor` keeps its value. No name in a program has a space, so it
/// cannot clash.
const STORAGE: &str = " storage";

/// If a member is the field that stores an `accessor`: the name of that `accessor`.
pub(super) fn accessor_of(member: &ast::ClassMember) -> Option<Name> {
    member.as_private_prop()?.key.name.strip_suffix(STORAGE).map(Name::from)
}

/// Rewrites an `accessor` as a getter, a setter and the private field that they use, in that order. A key that is not
/// an identifier may be computed, so the field is then named after the accessor's position in its class.
fn expand(it: &ast::AutoAccessor, position: usize) -> [ast::ClassMember; 3] {
    let name = match &it.key {
        ast::Key::Private(name) => format!("#{}", name.name),
        ast::Key::Public(ast::PropName::Ident(name)) => name.sym.to_string(),
        ast::Key::Public(_) => format!("[{position}]"),
    };
    let span = it.span;
    let is_static = it.is_static;
    let key = ast::PrivateName { span, name: (name + STORAGE).into() };
    let value = ast::Ident::new_no_ctxt("value".into(), span);
    let stored = ast::MemberExpr { span, obj: ast::ThisExpr { span }.into(), prop: key.clone().into() };
    let method = |kind, parameters: Vec<ast::Param>, statement: ast::Stmt| {
        let body = Some(ast::FunctionBody { span, stmts: vec![statement] });
        let function = Box::new(ast::Function { span, params: parameters, body, ..Default::default() });
        match it.key.clone() {
            ast::Key::Private(key) => {
                ast::PrivateMethod { span, key, function, kind, is_static, ..Default::default() }.into()
            }
            ast::Key::Public(key) => {
                ast::ClassMethod { span, key, function, kind, is_static, ..Default::default() }.into()
            }
        }
    };
    let assignment =
        ast::AssignExpr { span, op: ast::AssignOp::Assign, left: stored.clone().into(), right: value.clone().into() };
    let initial = it.value.clone();
    let type_ann = it.type_ann.clone();
    let decorators = it.decorators.clone();
    [
        method(ast::MethodKind::Getter, Vec::new(), ast::ReturnStmt { span, arg: Some(stored.into()) }.into()),
        method(
            ast::MethodKind::Setter,
            vec![ast::Pat::from(value).into()],
            ast::ExprStmt { span, expr: assignment.into() }.into(),
        ),
        ast::PrivateProp { span, key, value: initial, type_ann, decorators, is_static, ..Default::default() }.into(),
    ]
}

/// The class with its `accessor` fields rewritten as ordinary members, or `None` if it has none.
pub(super) fn expand_accessors(class: &ast::Class, ambient: bool) -> Option<ast::Class> {
    let spell = |(position, member): (usize, &ast::ClassMember)| match member.as_auto_accessor() {
        Some(it) if it.is_abstract || ambient => Vec::new(),
        Some(it) => expand(it, position).into(),
        None => vec![member.clone()],
    };
    class
        .body
        .iter()
        .any(ast::ClassMember::is_auto_accessor)
        .then(|| ast::Class { body: class.body.iter().enumerate().flat_map(spell).collect(), ..class.clone() })
}

impl Lowerer {
    fn decorators<'a>(
        &mut self,
        own: &[ast::Decorator],
        of_parameters: impl Iterator<Item = &'a Vec<ast::Decorator>>,
    ) -> Decorators {
        let numbered = of_parameters.enumerate().flat_map(|(position, all)| all.iter().map(move |it| (position, it)));
        let numbered: Vec<_> = numbered.collect();
        // Decorators are left out of a function's `toString`, since `tsc` turns each into a call before Node sees it.
        own.iter().chain(numbered.iter().map(|it| it.1)).for_each(|decorator| self.erasures.erase(decorator));
        let numbered = numbered.into_iter();
        let own = own.iter().map(|it| self.expr(&it.expr)).collect();
        Decorators { own, of_parameters: numbered.map(|(position, it)| (position, self.expr(&it.expr))).collect() }
    }

    /// The decorators of a class, including those on its constructor's parameters.
    pub(super) fn class_decorators(&mut self, class: &ast::Class) -> Decorators {
        let parameters = class
            .body
            .iter()
            .filter_map(ast::ClassMember::as_constructor)
            .filter(|it| it.body.is_some())
            .flat_map(|it| &it.params);
        self.decorators(
            &class.decorators,
            parameters.map(|parameter| match parameter {
                ast::ParamOrTsParamProp::Param(it) => &it.decorators,
                ast::ParamOrTsParamProp::TsParamProp(it) => &it.decorators,
            }),
        )
    }

    pub(super) fn member_decorators(&mut self, member: &ast::ClassMember) -> Decorators {
        match member {
            ast::ClassMember::Method(ast::ClassMethod { function, .. })
            | ast::ClassMember::PrivateMethod(ast::PrivateMethod { function, .. }) => {
                self.decorators(&function.decorators, function.params.iter().map(|parameter| &parameter.decorators))
            }
            ast::ClassMember::ClassProp(ast::ClassProp { decorators, .. })
            | ast::ClassMember::PrivateProp(ast::PrivateProp { decorators, .. }) => {
                self.decorators(decorators, std::iter::empty())
            }
            _ => Decorators::default(),
        }
    }
}
