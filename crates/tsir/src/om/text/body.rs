//! Reads the ops of a class. A value may be used before its definition, so operands are resolved at the end.

use super::names::Names;
use super::read::Reader;
use super::scanner::{Scanned, mistake};
use crate::Error;
use crate::om::model::{Attr, Cell, Class, Draft, Form, Local, NameId, Opcode, PlaceId, TypeData, TypeId};
use crate::om::path::Route;
use crate::om::verify::field_type;

/// An operand as it is written.
struct Use<'t> {
    /// It is empty if the operand is the message of an assertion, written as a string literal.
    name: &'t str,
    at: u32,
    ty: TypeId,
}

pub(super) struct Body<'t> {
    class: Class,
    /// The name of each value, and the offset in the text at which it is defined.
    definitions: Vec<(&'t str, u32)>,
    /// One for each of the class's operands, and then one for each of its results.
    uses: Vec<Use<'t>>,
    /// The operands of the op that is being read. Those that are named are placeholders until `resolve` looks them up.
    operands: Vec<Local>,
}

/// An `om.object.field` in the older spelling, `%o, [@a, @b]`, which reads `o.a.b`. The op itself reads the last field.
pub(super) struct FieldPath {
    class: NameId,
    op: usize,
    /// The fields before the last.
    leading: Vec<NameId>,
}

impl FieldPath {
    /// Adds an op for each leading field. Their types come from other classes, so this waits until all have been read.
    pub fn split(self, model: &mut Draft) -> Result<(), Error> {
        let class = &model.classes[&self.class];
        let place = class.ops[self.op].place;
        let mut object = class.operands(&class.ops[self.op])[0];
        for field in self.leading {
            let ty = field_type(model, model.classes[&self.class].type_of(object), field);
            let ty = ty.map_err(|message| model.error(place, message))?;
            object = model.classes[&self.class].push(Opcode::ObjectField, Attr::Field(field), &[object], ty, place);
        }
        model.classes[&self.class].operands_mut(self.op)[0] = object;
        Ok(())
    }
}

impl<'t> Body<'t> {
    pub fn new(class: Class, parameters: Vec<&'t str>) -> Self {
        let definitions = parameters.into_iter().map(|name| (name, 0)).collect();
        Self { class, definitions, uses: Vec::new(), operands: Vec::new() }
    }

    pub fn read(mut self, reader: &mut Reader<'t, '_>) -> Scanned<Class> {
        loop {
            let place = reader.place();
            self.operands.clear();
            if reader.scanner.eat_word("om.class.fields") {
                self.fields(reader, place)?;
                return self.resolve(reader);
            }
            if reader.scanner.peek() == Some(b'}') {
                return reader.scanner.expected("`om.class.fields`");
            }
            self.op(reader, place)?;
        }
    }

    fn resolve(mut self, reader: &mut Reader<'t, '_>) -> Scanned<Class> {
        let mut locals = Names::default();
        for (&(name, at), local) in self.definitions.iter().zip(0..).filter(|(it, _)| !it.0.is_empty()) {
            if !locals.define(name, Local(local)) {
                return mistake(at as usize, format!("duplicate value `%{name}`"));
            }
        }
        let mut operands = std::mem::take(&mut self.class.operands);
        let mut results = self.class.results.take();
        let all = operands.iter_mut().chain(results.iter_mut().flat_map(|results| &mut results.0));
        for (operand, &Use { name, at, ty }) in all.zip(&self.uses).filter(|(_, it)| !it.name.is_empty()) {
            let Some(local) = locals.get(name) else {
                return mistake(at as usize, format!("undefined value `%{name}`"));
            };
            *operand = local;
            if self.class.type_of(local) != ty && reader.misdeclared.is_none() {
                let what = format!("as it is used here, `%{name}`");
                reader.misdeclared = reader.expect_type(at as usize, &what, ty, self.class.type_of(local)).err();
            }
        }
        Ok(Class { operands, results, ..self.class })
    }

    fn operand(&mut self, reader: &mut Reader<'t, '_>, ty: TypeId) -> Scanned<()> {
        self.uses.push(Use { at: reader.scanner.offset() as u32, name: reader.scanner.value()?, ty });
        self.operands.push(Local(0));
        Ok(())
    }

    /// Reads any number of operands. Their types follow them in the text, and are filled in later.
    fn operands(&mut self, reader: &mut Reader<'t, '_>) -> Scanned<()> {
        let mut goes_on = reader.scanner.peek() == Some(b'%');
        while goes_on {
            self.operand(reader, TypeId::NOTHING)?;
            goes_on = reader.scanner.eat(",");
        }
        Ok(())
    }

    fn latest_uses(&mut self) -> &mut [Use<'t>] {
        let first = self.uses.len() - self.operands.len();
        &mut self.uses[first..]
    }

    fn colon(reader: &mut Reader<'t, '_>) -> Scanned<()> {
        reader.scanner.skip_attributes()?;
        reader.scanner.expect(":")
    }

    /// Reads `%a, ... : T`, and gives `T`.
    fn uniform_operands(&mut self, reader: &mut Reader<'t, '_>) -> Scanned<TypeId> {
        self.operands(reader)?;
        Self::colon(reader)?;
        let ty = reader.ty()?;
        self.latest_uses().iter_mut().for_each(|it| it.ty = ty);
        Ok(ty)
    }

    /// Reads a type for each operand, with commas between them.
    fn operand_types(&mut self, reader: &mut Reader<'t, '_>) -> Scanned<()> {
        let at = reader.scanner.offset();
        let uses = self.latest_uses();
        let mut count = 0;
        let mut goes_on = reader.scanner.peek() != Some(b')');
        while goes_on {
            let ty = reader.ty()?;
            uses.get_mut(count).into_iter().for_each(|it| it.ty = ty);
            count += 1;
            goes_on = reader.scanner.eat(",");
        }
        if count != uses.len() && reader.misdeclared.is_none() {
            let message = format!("the number of types is {count}, but that of the operands is {}", uses.len());
            reader.misdeclared = mistake::<()>(at, message).err();
        }
        Ok(())
    }

    /// Reads `: (T, ...) -> U`, and gives `U`.
    fn signature(&mut self, reader: &mut Reader<'t, '_>) -> Scanned<TypeId> {
        Self::colon(reader)?;
        reader.scanner.expect("(")?;
        self.operand_types(reader)?;
        [")", "->"].iter().try_for_each(|it| reader.scanner.expect(it))?;
        let is_bracketed = reader.scanner.eat("(");
        let result = reader.ty()?;
        if is_bracketed { reader.scanner.expect(")").map(|()| result) } else { Ok(result) }
    }

    fn fields(&mut self, reader: &mut Reader<'t, '_>, place: PlaceId) -> Scanned<()> {
        reader.scanner.skip_attributes()?;
        self.operands(reader)?;
        if !self.operands.is_empty() {
            Self::colon(reader)?;
            self.operand_types(reader)?;
        }
        self.class.results = Some((self.operands.clone(), place));
        self.class.fields.values_mut().for_each(|field| field.place = place);
        reader.scanner.skip_attributes()?;
        if reader.scanner.eat_word("field_locs") {
            self.field_locations(reader)?;
        }
        reader.scanner.skip_attributes()?;
        reader.trailing_location(place)
    }

    fn field_locations(&mut self, reader: &mut Reader<'t, '_>) -> Scanned<()> {
        let at = reader.scanner.offset();
        let mut places = Vec::new();
        reader.scanner.expect("(")?;
        reader.bracketed("[]", |reader| {
            let place = reader.place();
            places.push(place);
            reader.listed_location(place)
        })?;
        if places.len() != self.operands.len() {
            let places = places.len();
            let fields = self.operands.len();
            return mistake(at, format!("the number of `field_locs` is {places}, but that of the fields is {fields}"));
        }
        self.class.fields.values_mut().zip(places).for_each(|(field, place)| field.place = place);
        reader.scanner.expect(")")
    }

    fn define(&mut self, name: &'t str, at: usize) {
        self.definitions.push((name, at as u32));
        self.class.name_next_result(name);
    }

    fn op(&mut self, reader: &mut Reader<'t, '_>, place: PlaceId) -> Scanned<()> {
        let at = reader.scanner.offset();
        let mut name = "";
        if reader.scanner.peek() == Some(b'%') {
            name = reader.scanner.value()?;
            reader.scanner.expect("=")?;
        }
        let Some(opcode) = Opcode::named(reader.scanner.peek_word()) else { return reader.not_an_op("an op") };
        reader.scanner.eat(opcode.name());
        let (attr, ty) = self.rest_of_op(reader, opcode, place)?;
        if ty == TypeId::NOTHING && !name.is_empty() {
            return mistake(at, format!("`{}` has no result to call `%{name}`", opcode.name()));
        }
        self.class.push(opcode, attr, &self.operands, ty, place);
        self.define(name, at);
        reader.scanner.skip_attributes()?;
        reader.trailing_location(place)
    }

    fn rest_of_op(&mut self, reader: &mut Reader<'t, '_>, opcode: Opcode, place: PlaceId) -> Scanned<(Attr, TypeId)> {
        let ty = match opcode {
            _ if let Form::Uniform(.., fixed) = opcode.form() => fixed.unwrap_or(self.uniform_operands(reader)?),
            Opcode::Constant => {
                reader.scanner.skip_attributes()?;
                let value = reader.constant(place)?;
                return Ok((Attr::Constant(value), reader.model.constants[value.index()].ty));
            }
            Opcode::Object | Opcode::ElaboratedObject => self.object(reader)?,
            Opcode::ObjectField => return self.field_read(reader),
            Opcode::ListCreate => {
                let element = self.uniform_operands(reader)?;
                reader.model.types.intern(TypeData::List(element))
            }
            Opcode::AnyCast => self.operands(reader).and_then(|()| self.signature(reader))?,
            Opcode::PropertyAssert => self.assertion(reader, place).map(|()| TypeId::NOTHING)?,
            Opcode::FrozenBasePathCreate => return Ok((self.route(reader, Route::steps)?, TypeId::BASE_PATH)),
            Opcode::FrozenPathCreate => {
                let kind = reader.scanner.name()?;
                return Ok((self.route(reader, |text| Route::target(&kind, text))?, TypeId::PATH));
            }
            Opcode::FrozenPathEmpty => TypeId::PATH,
            _ => self.uniform_operands(reader)?,
        };
        Ok((Attr::None, ty))
    }

    fn object(&mut self, reader: &mut Reader<'t, '_>) -> Scanned<TypeId> {
        let at = reader.scanner.offset();
        let class = reader.symbol()?;
        reader.bracketed("()", |reader| self.operand(reader, TypeId::NOTHING))?;
        let written = self.signature(reader)?;
        let ty = reader.model.types.intern(TypeData::Class(class));
        reader.expect_type(at, "this object", ty, written).map(|()| ty)
    }

    fn field_read(&mut self, reader: &mut Reader<'t, '_>) -> Scanned<(Attr, TypeId)> {
        self.operand(reader, TypeId::NOTHING)?;
        let is_path = reader.scanner.eat(",");
        reader.scanner.expect("[")?;
        let mut field =
            if is_path { reader.symbol()? } else { reader.scanner.string().map(|it| reader.model.name(&it))? };
        let mut leading = Vec::new();
        while is_path && reader.scanner.eat(",") {
            leading.push(std::mem::replace(&mut field, reader.symbol()?));
        }
        if !leading.is_empty() {
            reader.field_paths.push(FieldPath { class: self.class.name, op: self.class.ops.len(), leading });
        }
        reader.scanner.expect("]")?;
        Ok((Attr::Field(field), self.signature(reader)?))
    }

    fn assertion(&mut self, reader: &mut Reader<'t, '_>, place: PlaceId) -> Scanned<()> {
        self.operand(reader, TypeId::NOTHING)?;
        reader.scanner.expect(",")?;
        if reader.scanner.peek() == Some(b'"') {
            let at = reader.scanner.offset();
            let ty = TypeId::STRING;
            let data = reader.string_data()?;
            let message = Attr::Constant(reader.model.constant(Cell { data, ty, place }));
            self.operands.push(self.class.push(Opcode::Constant, message, &[], ty, place));
            self.uses.push(Use { name: "", at: at as u32, ty });
            self.define("", at);
        } else {
            self.operand(reader, TypeId::STRING)?;
        }
        Self::colon(reader)?;
        self.latest_uses()[0].ty = reader.ty()?;
        Ok(())
    }

    fn route(&mut self, reader: &mut Reader<'t, '_>, parse: impl Fn(&str) -> Result<Route, String>) -> Scanned<Attr> {
        self.operand(reader, TypeId::BASE_PATH)?;
        let at = reader.scanner.offset();
        parse(&reader.scanner.string()?).map_or_else(|message| mistake(at, message), |it| Ok(Attr::Route(it.into())))
    }
}
