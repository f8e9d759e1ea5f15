//! Types as messages show them.

use super::*;
use crate::hir::Name;
use crate::syntax;

/// Writes types out, but for inner ones below a depth and members past a count.
struct Speller<'t, 'a> {
    typer: &'t Typer<'a>,
    deepest: u32,
    most_shown: usize,
    /// How a type that the checker is not sure of is written.
    unsure: &'static str,
}

impl Typer<'_> {
    /// The type in brief, in backquotes.
    pub fn show(&self, ty: &Ty) -> String {
        format!("`{}`", Speller { typer: self, deepest: 3, most_shown: 8, unsure: "..." }.spell(ty, 0))
    }

    /// The type at length.
    pub fn describe(&self, ty: &Ty) -> String {
        Speller { typer: self, deepest: 5, most_shown: 50, unsure: "any" }.spell(ty, 0)
    }

    /// A property's name, in backquotes.
    pub fn show_name(&self, name: &Name) -> String {
        format!("`{}`", spell_name(name))
    }
}

impl Speller<'_, '_> {
    fn listed(&self, items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
        let more = (items.len() > self.most_shown).then(|| "...".to_owned());
        items.take(self.most_shown).chain(more).collect::<Vec<_>>().join(separator)
    }

    fn spell(&self, ty: &Ty, depth: u32) -> String {
        let db = self.typer.db;
        let inner = |part: &Ty| self.spell(part, depth + 1);
        let operand = |part: &Ty| match inner(part) {
            text if matches!(part, Ty::Union(_) | Ty::Intersection(_) | Ty::Function(_)) && text.contains(' ') => {
                format!("({text})")
            }
            text => text,
        };
        let prefix = |readonly: bool| if readonly { "readonly " } else { "" };
        match ty {
            _ if depth > self.deepest && ty.summary().is_some() => "...".into(),
            Ty::Unsure => self.unsure.into(),
            Ty::Sized(scalar) => scalar.name().into(),
            Ty::NonPrimitive => "object".into(),
            Ty::Unit(unit) => match (&unit.member, &unit.value) {
                (Some((of, name)), _) => format!("{}.{name}", of.data(db).name),
                (_, Constant::String(text)) => format!("{:?}", &**text),
                (_, Constant::BigInt(digits)) => format!("{digits}n"),
                (_, Constant::Symbol(name)) => format!("typeof {}", &name[1..]),
                (_, value) => value.text().to_string(),
            },
            Ty::Union(members) => self.spell_union(members, depth),
            Ty::Intersection(factors) => self.listed(factors.iter().map(operand), " & "),
            Ty::Array { element, readonly } => format!("{}{}[]", prefix(*readonly), operand(element)),
            Ty::Tuple(tuple) => format!("{}[{}]", prefix(tuple.readonly), self.spell_elements(tuple, depth)),
            Ty::Instance(nominal, arguments) => match &arguments[nominal.variables(db).0.len()..] {
                [] => nominal.name(db).to_string(),
                own => format!("{}<{}>", nominal.name(db), self.listed(own.iter().map(inner), ", ")),
            },
            Ty::Class(class, _) => format!("typeof {}", class.data(db).name),
            Ty::Namespace(definition) => format!("typeof {}", definition.data(db).name),
            Ty::Module(file) => format!("typeof import({:?})", crate::db::file_label(db, *file)),
            Ty::Variable(Variable::This(_)) => "this".into(),
            Ty::Variable(Variable::Free(body, it) | Variable::Bound(body, it)) => {
                syntax::body(db, *body)[*it].name.to_string()
            }
            Ty::Pending(Operator::KeyOf, of) => format!("keyof {}", operand(&of[0])),
            Ty::Pending(Operator::Indexed, of) => format!("{}[{}]", operand(&of[0]), inner(&of[1])),
            Ty::Pending(operator, of) => format!("{operator:?}<{}>", inner(&of[0])),
            Ty::Template(it) => {
                let holes =
                    it.holes.iter().zip(&it.texts[1..]).map(|(hole, text)| format!("${{{}}}{text}", inner(hole)));
                format!("\"{}{}\"", it.texts[0], holes.collect::<String>())
            }
            Ty::Function(it) => {
                let last = &it.signatures[it.signatures.len() - 1];
                let word = if it.constructs { "new " } else { "" };
                format!("{word}({}) => {}", self.spell_elements(&last.parameter_list(), depth), inner(&last.returns))
            }
            Ty::Object(_) | Ty::Written(..) => self.spell_object(ty, depth),
            keyword => format!("{keyword:?}").to_lowercase(),
        }
    }

    fn spell_union(&self, members: &[Ty], depth: u32) -> String {
        let name_of_whole = |member: &Ty| {
            let whole = self.typer.without_literals(member);
            let Ty::Unit(unit) = member else { return None };
            let is_whole =
                whole.members().iter().all(|part| members.iter().any(|it| it.with_freshness(false) == *part));
            is_whole
                .then(|| unit.member.as_ref().map_or("boolean".into(), |of| of.0.data(self.typer.db).name.to_string()))
        };
        let texts = members
            .iter()
            .take(self.most_shown * 8)
            .map(|it| name_of_whole(it).unwrap_or_else(|| self.spell(it, depth)));
        self.listed(texts.collect::<indexmap::IndexSet<_>>().into_iter(), " | ")
    }

    fn spell_elements(&self, tuple: &Tuple, depth: u32) -> String {
        let element = |(arity, ty): &(Arity, Ty)| match arity {
            Arity::Required => self.spell(ty, depth + 1),
            Arity::Optional => self.spell(ty, depth + 1) + "?",
            Arity::Rest => format!("...{}", self.spell(&Ty::array(ty.clone()), depth + 1)),
            Arity::Spread => format!("...{}", self.spell(ty, depth + 1)),
        };
        self.listed(tuple.elements.iter().map(element), ", ")
    }

    fn spell_object(&self, ty: &Ty, depth: u32) -> String {
        let property = |name: &Name| {
            let Property { ty, optional, .. } = self.typer.property(ty, name).unwrap_or_default();
            let (mark, ty) = if optional { ("?", ty.defined()) } else { ("", ty) };
            format!("{}{mark}: {}", spell_name(name), self.spell(&ty, depth + 2))
        };
        let index =
            |it: Index| format!("[key: {}]: {}", self.spell(&it.key, depth + 1), self.spell(&it.value, depth + 2));
        let all: Vec<_> = self
            .typer
            .names(ty)
            .iter()
            .take(self.most_shown + 1)
            .map(property)
            .chain(self.typer.indexes(ty).into_iter().map(index))
            .collect();
        if all.is_empty() { "{}".into() } else { format!("{{ {} }}", self.listed(all.into_iter(), "; ")) }
    }
}

pub(super) fn spell_name(name: &Name) -> String {
    name.strip_prefix(SYMBOL_MARK).map_or(name.to_string(), |symbol| format!("[{symbol}]"))
}
