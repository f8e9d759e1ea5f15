//! The comments that speak to the compiler.

use std::ops::Range;

use crate::db::{Db, File};
use crate::hir::{Anchor, Stmt};
use crate::syntax::{self, BodyId};

/// The lines that `@ts-ignore` or `@ts-expect-error` stands above, as ranges of bytes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Suppression(Vec<Range<usize>>);

impl Suppression {
    /// `tsc` may place an error elsewhere in the same construct, so touching a line is enough.
    pub fn covers(&self, span: &Range<usize>) -> bool {
        self.0.iter().any(|line| line.start <= span.end && span.start < line.end)
    }
}

fn is_comment(line: &str) -> bool {
    line.is_empty()
        || line.starts_with("//")
        || line.starts_with("/*")
        || line.starts_with('*')
        || line.starts_with("#!")
}

fn says(line: &str, directive: &str) -> bool {
    line.match_indices(directive).any(|(at, _)| line[..at].trim_end().ends_with(['/', '*']))
}

/// It is `None` if the file opens with `@ts-nocheck`.
#[salsa::tracked]
pub(crate) fn suppression(db: &dyn Db, file: File) -> Option<Suppression> {
    let text = file.text(db).as_deref().unwrap_or_default();
    if text.lines().map(str::trim).take_while(|line| is_comment(line)).any(|line| says(line, "@ts-nocheck")) {
        return None;
    }
    let mut lines = Vec::new();
    let mut start = 0;
    let mut is_pending = false;
    for line in text.split_inclusive('\n') {
        let code = line.trim_start();
        if is_pending && !code.is_empty() && !code.starts_with("//") {
            lines.push(start + line.len() - code.len()..start + line.len());
        }
        is_pending =
            (is_pending && is_comment(line.trim())) || says(line, "@ts-ignore") || says(line, "@ts-expect-error");
        start += line.len();
    }
    Some(Suppression(lines))
}

/// The silenced lines, each with the whole of the simple statement that it starts in. `tsc` blames a different part of
/// a call or an assignment than we do, so a comment that silences its error there must silence ours.
pub(crate) fn silenced_statements(db: &dyn Db, file: File) -> Suppression {
    let Some(Suppression(lines)) = suppression(db, file) else {
        return Suppression(Vec::from_iter(Some(0..usize::MAX)));
    };
    let mut innermost: Vec<Option<(Range<usize>, &Stmt)>> = vec![None; lines.len()];
    for id in syntax::bodies(db, file).filter(|_| !lines.is_empty()) {
        let body = syntax::body(db, id);
        for (statement, written) in body.stmts.iter() {
            let span = id.span(db, body.anchor(statement));
            let span = span.start as usize..span.end as usize;
            let [first, last] = [span.start, span.end].map(|offset| lines.partition_point(|line| line.start < offset));
            for known in &mut innermost[first..last] {
                if known.as_ref().is_none_or(|(other, _)| span.len() < other.len()) {
                    *known = Some((span.clone(), written));
                }
            }
        }
    }
    let simple = innermost.into_iter().flatten().filter(|(_, written)| {
        matches!(
            written,
            Stmt::Expr(_) | Stmt::Variables { .. } | Stmt::Return(_) | Stmt::Throw(_) | Stmt::TypeAlias(_)
        )
    });
    Suppression(simple.map(|(span, _)| span).chain(lines.iter().cloned()).collect())
}

/// Firewall: the anchors of a body at which no error is reported, in order.
#[salsa::tracked(returns(deref))]
pub(crate) fn silenced(db: &dyn Db, id: BodyId) -> Vec<Anchor> {
    let Some(lines) = suppression(db, id.file(db)).as_ref().filter(|it| !it.0.is_empty()) else { return Vec::new() };
    let is_covered = |anchor: &Anchor| {
        let span = id.span(db, *anchor);
        lines.covers(&(span.start as usize..span.end as usize))
    };
    (0..syntax::body(db, id).anchor_scopes.len() as u32).map(Anchor).filter(is_covered).collect()
}

/// The values of one attribute in a file's `/// <reference ... />` lines.
fn referenced_by<'a>(db: &'a dyn Db, file: File, attribute: &'a str) -> impl Iterator<Item = &'a str> {
    let head = file.text(db).as_deref().unwrap_or_default().lines().map(str::trim).take_while(|line| is_comment(line));
    let after = move |line: &'a str| {
        line.strip_prefix("///")?.trim().strip_prefix("<reference")?.trim().strip_prefix(attribute)
    };
    head.filter_map(move |line| after(line)?.split(['"', '\'']).nth(1))
}

/// The paths in a file's `/// <reference path="..." />` lines.
#[salsa::tracked(returns(deref))]
pub(crate) fn references(db: &dyn Db, file: File) -> Vec<String> {
    referenced_by(db, file, "path").map(str::to_owned).collect()
}

/// Firewall: whether a file has a `/// <reference types="..." />` for a package other than Node's.
#[salsa::tracked(returns(copy))]
pub(crate) fn references_other_types(db: &dyn Db, file: File) -> bool {
    referenced_by(db, file, "types").any(|package| package != "node")
}

/// Whether the comments that a file starts with include `// @native`.
#[salsa::tracked(returns(copy))]
pub(crate) fn says_native(db: &dyn Db, file: File) -> bool {
    let lines = file.text(db).as_deref().unwrap_or_default().lines().map(str::trim);
    let mut comments = lines.take_while(|line| is_comment(line)).filter_map(|line| line.strip_prefix("//"));
    comments.any(|comment| comment.split_whitespace().next() == Some("@native"))
}
