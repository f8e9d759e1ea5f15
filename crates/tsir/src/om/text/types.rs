//! Reads and writes types.

use super::aliases::is_alias;
use super::read::Reader;
use super::scanner::{Scanned, mistake};
use super::strings::name_text;
use crate::om::integer::WIDEST;
use crate::om::model::{Draft, Signedness, TypeData, TypeId};

const PLAIN: [(&str, TypeId); 11] = [
    ("!om.integer", TypeId::INTEGER),
    ("!om.string", TypeId::STRING),
    ("i1", TypeId::BOOLEAN),
    ("f64", TypeId::FLOAT),
    ("!om.any", TypeId::ANY),
    ("!om.ref", TypeId::INNER_REF),
    ("!om.sym_ref", TypeId::SYMBOL),
    ("!om.frozenbasepath", TypeId::BASE_PATH),
    ("!om.frozenpath", TypeId::PATH),
    ("!om.basepath", TypeId::UNFROZEN_BASE_PATH),
    ("!om.path", TypeId::UNFROZEN_PATH),
];

const PREFIXES: [(&str, Signedness); 3] =
    [("i", Signedness::Signless), ("si", Signedness::Signed), ("ui", Signedness::Unsigned)];

impl Reader<'_, '_> {
    pub(super) fn ty(&mut self) -> Scanned<TypeId> {
        // Where an op's type can only be a list, MLIR prints `<T>` for `!om.list<T>`.
        let mut depth = usize::from(self.scanner.eat("<"));
        while self.scanner.eat_word("!om.list") {
            self.scanner.expect("<")?;
            depth += 1;
        }
        let innermost = self.innermost_type()?;
        (0..depth).try_fold(innermost, |element, _| {
            self.scanner.expect(">").map(|()| self.model.types.intern(TypeData::List(element)))
        })
    }

    fn innermost_type(&mut self) -> Scanned<TypeId> {
        let at = self.scanner.offset();
        let word = self.scanner.word("a type")?;
        if let Some(&(_, ty)) = PLAIN.iter().find(|row| row.0 == word) {
            return Ok(ty);
        }
        if is_alias(word) {
            return self.aliased_type(at, word);
        }
        if word == "!om.class.type" {
            self.scanner.expect("<")?;
            let name = self.symbol()?;
            return self.scanner.expect(">").map(|()| self.model.types.intern(TypeData::Class(name)));
        }
        let (prefix, digits) = word.split_at(word.trim_end_matches(|it: char| it.is_ascii_digit()).len());
        match (PREFIXES.iter().find(|row| row.0 == prefix && !digits.is_empty()), digits.parse()) {
            (Some(&(_, sign)), Ok(width @ ..=WIDEST)) => Ok(self.model.types.intern(TypeData::Builtin(sign, width))),
            (Some(_), _) => {
                mistake(at, format!("the type `{word}` is too large: an integer has at most {WIDEST} bits"))
            }
            (None, _) => mistake(at, format!("the type `{word}` is not supported")),
        }
    }
}

pub fn type_text(model: &Draft, mut ty: TypeId) -> String {
    let mut depth = 0;
    while let Some(element) = model.types.element(ty) {
        ty = element;
        depth += 1;
    }
    let innermost = match model.types[ty] {
        TypeData::Class(name) => format!("!om.class.type<@{}>", name_text(&model[name])),
        TypeData::Builtin(sign, width) => {
            format!("{}{width}", PREFIXES.iter().find(|row| row.1 == sign).map_or("", |row| row.0))
        }
        _ => PLAIN.iter().find(|row| row.1 == ty).map_or("none", |row| row.0).to_owned(),
    };
    format!("{}{innermost}{}", "!om.list<".repeat(depth), ">".repeat(depth))
}
