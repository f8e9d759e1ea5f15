//! Reads constants.

use num_bigint::{BigInt, Sign};

use super::aliases::is_alias;
use super::read::Reader;
use super::scanner::{Scanned, mistake};
use super::strings::from_wtf8;
use crate::om::Integer;
use crate::om::integer::parse_whole;
use crate::om::model::{Cell, Data, PlaceId, Signedness, TypeData, TypeId, ValueId};
use crate::om::verify::wrong_type;

/// A list whose `]` is still to come.
struct OpenList {
    at: usize,
    element: TypeId,
    elements: Vec<ValueId>,
}

fn whole_number(at: usize, written: &str) -> Scanned<BigInt> {
    parse_whole(written).map_or_else(|| mistake(at, format!("`{written}` is not an integer")), Ok)
}

fn float(at: usize, written: &str) -> Scanned<f64> {
    let value = match written.strip_prefix("0x") {
        Some(bits) => u64::from_str_radix(bits, 16).ok().map(f64::from_bits),
        None => written.parse().ok(),
    };
    value.map_or_else(|| mistake(at, format!("`{written}` is not a value of type `f64`")), Ok)
}

impl Reader<'_, '_> {
    pub(super) fn constant(&mut self, place: PlaceId) -> Scanned<ValueId> {
        let mut open: Vec<OpenList> = Vec::new();
        loop {
            let mut at = self.scanner.offset();
            let mut finished = if self.scanner.eat_word("#om.list") {
                self.scanner.expect("<")?;
                let element = self.ty()?;
                [",", "["].iter().try_for_each(|it| self.scanner.expect(it))?;
                if self.scanner.peek() != Some(b']') {
                    open.push(OpenList { at, element, elements: Vec::new() });
                    continue;
                }
                self.close_list(OpenList { at, element, elements: Vec::new() })?
            } else {
                self.scalar()?
            };
            loop {
                let (data, ty) = finished;
                let value = self.model.constant(Cell { data, ty, place });
                let Some(mut list) = open.pop() else { return Ok(value) };
                self.expect_type(at, "an element of this list", list.element, ty)?;
                list.elements.push(value);
                if self.scanner.eat(",") {
                    open.push(list);
                    break;
                }
                at = list.at;
                finished = self.close_list(list)?;
            }
        }
    }

    fn close_list(&mut self, list: OpenList) -> Scanned<(Data, TypeId)> {
        self.scanner.expect("]")?;
        let ty = self.model.types.intern(TypeData::List(list.element));
        self.close_attribute(list.at, Data::List(list.elements.into()), ty)
    }

    /// Reads the `>` that ends a constant such as `#om.integer<...>`. Its type is known by now, so `: TYPE` is
    /// optional.
    fn close_attribute(&mut self, at: usize, data: Data, ty: TypeId) -> Scanned<(Data, TypeId)> {
        self.scanner.expect(">")?;
        self.typed(at, data, ty)
    }

    fn typed(&mut self, at: usize, data: Data, ty: TypeId) -> Scanned<(Data, TypeId)> {
        let written = self.type_or(ty)?;
        self.expect_type(at, "this constant", ty, written).map(|()| (data, ty))
    }

    fn type_or(&mut self, default: TypeId) -> Scanned<TypeId> {
        if self.scanner.eat(":") { self.ty() } else { Ok(default) }
    }

    pub(super) fn expect_type(&self, at: usize, what: &str, wanted: TypeId, found: TypeId) -> Scanned<()> {
        if wanted == found {
            return Ok(());
        }
        mistake(at, wrong_type(what, &self.model.type_text(wanted), &self.model.type_text(found)))
    }

    pub(super) fn string_data(&mut self) -> Scanned<Data> {
        let at = self.scanner.offset();
        from_wtf8(&self.scanner.bytes()?)
            .map_or_else(|| mistake(at, "this string is not UTF-8"), |it| Ok(Data::String(it)))
    }

    fn scalar(&mut self) -> Scanned<(Data, TypeId)> {
        let at = self.scanner.offset();
        match self.scanner.peek() {
            Some(b'"') => return self.string_data().and_then(|data| self.typed(at, data, TypeId::STRING)),
            Some(b'-' | b'0'..=b'9') => return self.builtin_number(),
            _ => {}
        }
        match self.scanner.word("a constant")? {
            truth @ ("true" | "false") => self.typed(at, Data::Boolean(truth == "true"), TypeId::BOOLEAN),
            "#om.integer" => {
                self.scanner.expect("<")?;
                let integer = self.integer()?;
                self.close_attribute(at, Data::Integer(integer), TypeId::INTEGER)
            }
            "#om.ref" => {
                self.scanner.expect("<")?;
                self.scanner.eat_word("#hw.innerNameRef");
                self.scanner.expect("<")?;
                let module = self.symbol()?;
                self.scanner.expect("::")?;
                let name = self.symbol()?;
                self.scanner.expect(">")?;
                self.close_attribute(at, Data::InnerRef(module, name), TypeId::INNER_REF)
            }
            "#om.sym_ref" => {
                self.scanner.expect("<")?;
                let name = self.symbol()?;
                self.close_attribute(at, Data::Symbol(name), TypeId::SYMBOL)
            }
            alias if is_alias(alias) => self.aliased_constant(at, alias),
            other => mistake(at, format!("the constant `{other}` is not supported")),
        }
    }

    fn sixty_four_bits(&mut self) -> TypeId {
        self.model.types.intern(TypeData::Builtin(Signedness::Signless, 64))
    }

    fn misfit<T>(&self, at: usize, written: &str, ty: TypeId) -> Scanned<T> {
        mistake(at, format!("`{written}` does not fit the type `{}`", self.model.type_text(ty)))
    }

    /// Reads what is inside `#om.integer<...>`.
    fn integer(&mut self) -> Scanned<Integer> {
        // CIRCT prints an integer that is one bit wide as `false` or `true`.
        if let Some(bit) = ["false", "true"].iter().position(|word| self.scanner.eat_word(word)) {
            return Ok(Integer::wrapped(1, bit.into()));
        }
        let at = self.scanner.offset();
        let written = self.scanner.number()?;
        let ty = if self.scanner.eat(":") { self.ty()? } else { self.sixty_four_bits() };
        let TypeData::Builtin(Signedness::Signed | Signedness::Signless, width) = self.model.types[ty] else {
            return mistake(at, format!("`#om.integer` needs a signed type, not `{}`", self.model.type_text(ty)));
        };
        Integer::exact(width, true, whole_number(at, written)?).map_or_else(|| self.misfit(at, written, ty), Ok)
    }

    fn builtin_number(&mut self) -> Scanned<(Data, TypeId)> {
        let at = self.scanner.offset();
        let written = self.scanner.number()?;
        let default = if written.contains('.') { TypeId::FLOAT } else { self.sixty_four_bits() };
        let ty = self.type_or(default)?;
        let (sign, width) = match self.model.types[ty] {
            TypeData::Float => return Ok((Data::Float(float(at, written)?), ty)),
            TypeData::Builtin(sign, width) => (sign, width),
            _ => return self.misfit(at, written, ty),
        };
        let value = whole_number(at, written)?;
        // A signless type accepts both readings of its bits: `255 : i8` is the same value as `-1 : i8`.
        let integer = if sign == Signedness::Signless && value.sign() == Sign::Plus && value.bits() == u64::from(width)
        {
            Some(Integer::wrapped(width, value))
        } else {
            Integer::exact(width, sign != Signedness::Unsigned, value)
        };
        match integer {
            Some(bit) if ty == TypeId::BOOLEAN => Ok((Data::Boolean(!bit.is_zero()), ty)),
            Some(integer) => Ok((Data::Integer(integer), ty)),
            None => self.misfit(at, written, ty),
        }
    }
}
