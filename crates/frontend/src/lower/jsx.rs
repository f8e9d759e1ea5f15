//! JSX, as the calls that `tsconfig.json` asks for.

use swc_common::{Span, Spanned};
use swc_ecma_ast as ast;

use super::Lowerer;
use crate::config::Jsx;
use crate::hir::*;

fn dotted(path: &str, span: Span) -> ast::Expr {
    let mut names = path.split('.');
    let first = ast::Ident::new_no_ctxt(names.next().unwrap_or_default().into(), span).into();
    names.fold(first, |owner: ast::Expr, name| {
        ast::MemberExpr { span, obj: owner.into(), prop: ast::IdentName::new(name.into(), span).into() }.into()
    })
}

fn object_name(object: &ast::JSXObject) -> String {
    match object {
        ast::JSXObject::Ident(name) => name.sym.to_string(),
        ast::JSXObject::JSXMemberExpr(member) => format!("{}.{}", object_name(&member.obj), member.prop.sym),
    }
}

/// The text of a JSX child, with its lines trimmed and joined by spaces. It is `None` if nothing is left.
fn tidied(text: &str) -> Option<String> {
    let lines = text.split('\n').collect::<Vec<_>>();
    let blank = [' ', '\t', '\r'];
    let trim = |(number, line): (usize, &&str)| {
        let line = if number > 0 { line.trim_start_matches(blank) } else { line };
        Some(if number + 1 < lines.len() { line.trim_end_matches(blank) } else { line }.to_owned())
            .filter(|line| !line.is_empty())
    };
    lines.iter().enumerate().filter_map(trim).reduce(|before, line| before + " " + &line)
}

impl Lowerer {
    fn string(&mut self, text: &str, at: &impl Spanned) -> ExprId {
        self.builder.add(Expr::Literal(Literal::String(text.into())), at)
    }

    /// Refers to a function of the automatic JSX runtime. It is imported later, under a name such as `<jsx>` that
    /// cannot clash with the program's.
    fn jsx_import(&mut self, source: &str, name: &str, span: Span) -> ExprId {
        let local = ast::Ident::new_no_ctxt(format!("<{name}>").into(), span);
        self.jsx_imports.entry(name.into()).or_insert((source.to_owned(), local.clone()));
        self.name(&local)
    }

    pub(super) fn jsx_element(&mut self, element: &ast::JSXElement) -> Expr {
        let tag = match &element.opening.name {
            ast::JSXElementName::Ident(name)
                if name.sym.starts_with(|first: char| first.is_ascii_lowercase()) && name.sym != "this"
                    || name.sym.contains('-') =>
            {
                self.string(&name.sym, name)
            }
            ast::JSXElementName::Ident(name) => self.name(name),
            ast::JSXElementName::JSXNamespacedName(name) => {
                self.string(&format!("{}:{}", name.ns.sym, name.name.sym), name)
            }
            ast::JSXElementName::JSXMemberExpr(member) => {
                self.expr(&dotted(&object_name(&ast::JSXObject::JSXMemberExpr(member.clone().into())), member.span))
            }
        };
        let properties = element.opening.attrs.iter().map(|attribute| self.jsx_attribute(attribute)).collect();
        self.jsx_call(Some(tag), properties, &element.children, element.span)
    }

    fn jsx_attribute(&mut self, attribute: &ast::JSXAttrOrSpread) -> Property {
        let attribute = match attribute {
            ast::JSXAttrOrSpread::SpreadElement(spread) => return Property::Spread(self.expr(&spread.expr)),
            ast::JSXAttrOrSpread::JSXAttr(attribute) => attribute,
        };
        let name = match &attribute.name {
            ast::JSXAttrName::Ident(name) => name.sym.clone(),
            ast::JSXAttrName::JSXNamespacedName(name) => format!("{}:{}", name.ns.sym, name.name.sym).into(),
        };
        let value = match &attribute.value {
            Some(ast::JSXAttrValue::Str(text)) => self.string(&text.value.to_string_lossy(), text),
            Some(ast::JSXAttrValue::JSXExprContainer(ast::JSXExprContainer {
                expr: ast::JSXExpr::Expr(value),
                ..
            })) => self.with_hint(self.paths.hint.under_name(&name), |this| this.expr(value)),
            Some(ast::JSXAttrValue::JSXElement(element)) => self.expr(&element.clone().into()),
            Some(ast::JSXAttrValue::JSXFragment(fragment)) => self.expr(&fragment.clone().into()),
            _ => self.builder.add(Expr::Literal(Literal::Boolean(true)), attribute),
        };
        Property::Value { key: Key::Named(self.builder.ident(&name, attribute)), value }
    }

    fn jsx_child(&mut self, child: &ast::JSXElementChild) -> Option<Argument> {
        let nested = match child {
            ast::JSXElementChild::JSXSpreadChild(spread) => {
                return Some(Argument { value: self.expr(&spread.expr), spread: true });
            }
            ast::JSXElementChild::JSXExprContainer(ast::JSXExprContainer {
                expr: ast::JSXExpr::Expr(value), ..
            }) => return Some(Argument { value: self.expr(value), spread: false }),
            ast::JSXElementChild::JSXExprContainer(_) => return None,
            ast::JSXElementChild::JSXText(text) => {
                Expr::Literal(Literal::String(tidied(&text.value.to_string_lossy())?.as_str().into()))
            }
            ast::JSXElementChild::JSXElement(element) => {
                self.nested(child, Expr::Invalid, |this| this.jsx_element(element))
            }
            ast::JSXElementChild::JSXFragment(it) => {
                self.nested(child, Expr::Invalid, |this| this.jsx_call(None, Vec::new(), &it.children, it.span))
            }
        };
        Some(Argument { value: self.builder.add(nested, child), spread: false })
    }

    /// Lowers an element, or a fragment if there is no tag, to a call of the configured factory.
    pub(super) fn jsx_call(
        &mut self,
        tag: Option<ExprId>,
        mut properties: Vec<Property>,
        children: &[ast::JSXElementChild],
        span: Span,
    ) -> Expr {
        let children: Vec<_> = children.iter().filter_map(|child| self.jsx_child(child)).collect();
        let plain = |value| Argument { value, spread: false };
        let (callee, tag, last) = match self.config.jsx.clone() {
            Jsx::Classic { factory, fragment } => (
                self.expr(&dotted(&factory, span)),
                tag.unwrap_or_else(|| self.expr(&dotted(&fragment, span))),
                children,
            ),
            Jsx::Automatic { import_source, development } => {
                let source = format!("{import_source}/{}", if development { "jsx-dev-runtime" } else { "jsx-runtime" });
                let keys =
                    properties.extract_if(.., |it| matches!(it, Property::Value { key, .. } if key.name() == "key"));
                let key = keys
                    .filter_map(|it| if let Property::Value { value, .. } = it { Some(plain(value)) } else { None })
                    .last();
                let (value, function) = match children[..] {
                    [] => (None, "jsx"),
                    [Argument { value, spread: false }] => (Some(value), "jsx"),
                    _ => (Some(self.builder.add(Expr::Array(children.into_iter().map(Some).collect()), &span)), "jsxs"),
                };
                properties.extend(value.map(|value| Property::Value {
                    key: Key::Named(self.builder.ident(&"children".into(), &span)),
                    value,
                }));
                let callee = self.jsx_import(&source, if development { "jsxDEV" } else { function }, span);
                (callee, tag.unwrap_or_else(|| self.jsx_import(&source, "Fragment", span)), Vec::from_iter(key))
            }
        };
        // TypeScript does not type an element as this call, so the callee is cast to a type that the checker is unsure
        // of and reports nothing about.
        let typing = Typing::As(self.builder.add(TypeSyntax::Keyword(Keyword::Intrinsic), &span));
        let callee = self.builder.add(Expr::Typed { value: callee, typing }, &span);
        let is_null = properties.is_empty() && matches!(self.config.jsx, Jsx::Classic { .. });
        let properties =
            self.builder.add(if is_null { Expr::Literal(Literal::Null) } else { Expr::Object(properties) }, &span);
        Expr::Call {
            call: Call {
                callee,
                type_arguments: Vec::new(),
                arguments: [vec![plain(tag), plain(properties)], last].concat(),
            },
            optional: false,
        }
    }

    /// Imports what [`Self::jsx_import`] has been asked for.
    pub(super) fn import_jsx_runtime(&mut self) {
        for (name, (source, local)) in std::mem::take(&mut self.jsx_imports) {
            let span = local.span;
            let imported = Some(ast::Ident::new_no_ctxt(name, local.span).into());
            let specifiers = vec![ast::ImportNamedSpecifier { span, local, imported, is_type_only: false }.into()];
            let src = ast::Str { span, ..source.into() }.into();
            self.imports().import(&ast::ImportDecl {
                span,
                specifiers,
                src,
                type_only: false,
                with: None,
                phase: Default::default(),
            });
        }
    }
}
