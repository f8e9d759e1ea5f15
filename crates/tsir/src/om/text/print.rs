//! Prints a model. Results are numbered within each class, so that printing what was printed changes nothing.

use std::fmt::{self, Write};

use super::strings::{continues_word, is_word, name_text, quoted};
use crate::TextOptions;
use crate::om::Model;
use crate::om::model::{Attr, Cell, Class, Data, Draft, Form, Local, Op, Opcode, PlaceId, TypeId, ValueId};

impl Model {
    /// CIRCT's text form, which [`Self::parse`] reads back.
    pub fn to_text(&self, options: TextOptions) -> String {
        let printer = |class| Printer::new(&self.0, class, options.locations).to_string();
        self.0.classes.values().map(printer).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(TextOptions::new()))
    }
}

pub fn constant_text(model: &Draft, value: ValueId) -> String {
    enum Step {
        Value(ValueId),
        Comma,
        Close(TypeId),
    }
    let mut text = String::new();
    let mut steps = vec![Step::Value(value)];
    while let Some(step) = steps.pop() {
        _ = match step {
            Step::Comma => write!(text, ", "),
            Step::Close(ty) => write!(text, "]> : {}", model.type_text(ty)),
            Step::Value(value) => match &model.constants[value.index()] {
                &Cell { data: Data::List(ref elements), ty, .. } => {
                    steps.push(Step::Close(ty));
                    steps.extend(elements.iter().rev().flat_map(|&it| [Step::Comma, Step::Value(it)]).skip(1));
                    write!(text, "#om.list<{}, [", model.type_text(model.types.element(ty).unwrap_or(ty)))
                }
                scalar => text.write_str(&scalar_text(model, scalar)),
            },
        };
    }
    text
}

fn scalar_text(model: &Draft, cell: &Cell) -> String {
    let symbol = |name| name_text(&model[name]);
    let value = match cell.data {
        Data::Boolean(truth) => return truth.to_string(),
        Data::Integer(ref it) if cell.ty == TypeId::INTEGER => format!("#om.integer<{it} : si{}>", it.width()),
        Data::Integer(ref integer) => integer.to_string(),
        Data::Float(number) if !number.is_finite() => format!("0x{:016X}", number.to_bits()),
        // MLIR requires a decimal point even with an exponent, so `1e300` must become `1.0e300`.
        Data::Float(number) => match format!("{number:?}") {
            digits if digits.contains('.') => digits,
            digits => digits.replace('e', ".0e"),
        },
        Data::String(ref text) => quoted(text.units().iter().copied()),
        Data::InnerRef(module, name) => format!("#om.ref<<@{}::@{}>>", symbol(module), symbol(name)),
        Data::Symbol(name) => format!("#om.sym_ref<@{}>", symbol(name)),
        _ => unreachable!("no constant is like this"),
    };
    format!("{value} : {}", model.type_text(cell.ty))
}

/// Shows one class.
struct Printer<'m> {
    model: &'m Draft,
    class: &'m Class,
    with_locations: bool,
    /// Whether every parameter's name is valid after a `%`. If not, they are printed as `%arg0`, `%arg1` and so on.
    names_parameters: bool,
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl<'m> Printer<'m> {
    fn new(model: &'m Draft, class: &'m Class, with_locations: bool) -> Self {
        let can_be_written = |name: &str| is_word(name) || (name.starts_with('$') && name.bytes().all(continues_word));
        let names_parameters = class.parameters.iter().all(|parameter| can_be_written(&model[parameter.name]));
        Self { model, class, with_locations, names_parameters }
    }

    fn local(&self, Local(index): Local) -> String {
        match self.class.parameters.get(index as usize) {
            Some(parameter) if self.names_parameters => format!("%{}", &self.model[parameter.name]),
            Some(_) => format!("%arg{index}"),
            None => format!("%{}", index as usize - self.class.parameters.len()),
        }
    }

    fn locals(&self, locals: &[Local]) -> String {
        listed(locals.iter().map(|&local| self.local(local)))
    }

    fn types(&self, locals: &[Local]) -> String {
        listed(locals.iter().map(|&local| self.model.type_text(self.class.type_of(local))))
    }

    fn location(&self, place: PlaceId) -> String {
        match self.model.origin(place) {
            Some(at) => format!("loc({}:{}:{})", quoted(at.file().encode_utf16()), at.line(), at.column()),
            None => "loc(unknown)".into(),
        }
    }

    fn end_line(&self, f: &mut fmt::Formatter<'_>, place: PlaceId) -> fmt::Result {
        if self.with_locations { writeln!(f, " {}", self.location(place)) } else { writeln!(f) }
    }

    /// Prints what follows an op's name.
    fn op(&self, f: &mut fmt::Formatter<'_>, op: &Op) -> fmt::Result {
        let model = self.model;
        let all = self.class.operands(op);
        let operands = self.locals(all);
        let result = model.type_text(op.ty);
        let signature = || format!("({}) -> {result}", self.types(all));
        match (op.opcode, &op.attr) {
            (_, &Attr::Constant(value)) => write!(f, " {}", constant_text(model, value)),
            (_, &Attr::Field(name)) => {
                write!(f, " {operands}[{}] : {}", quoted(model[name].encode_utf16()), signature())
            }
            (_, Attr::Route(route)) => {
                route.kind().iter().try_for_each(|kind| write!(f, " {kind}"))?;
                write!(f, " {operands} {}", quoted(route.text().encode_utf16()))
            }
            (Opcode::Object | Opcode::ElaboratedObject, _) if let Some(class) = model.types.class(op.ty) => {
                write!(f, " @{}({operands}) : {}", name_text(&model[class]), signature())
            }
            (Opcode::ListCreate, _) if let Some(element) = model.types.element(op.ty) => {
                write!(f, "{}{operands} : {}", if all.is_empty() { "" } else { " " }, model.type_text(element))
            }
            (Opcode::AnyCast, _) => write!(f, " {operands} : {}", signature()),
            (Opcode::FrozenPathEmpty, _) => Ok(()),
            (opcode, _) if opcode == Opcode::PropertyAssert || matches!(opcode.form(), Form::Uniform(..)) => {
                write!(f, " {operands} : {}", self.types(&all[..1]))
            }
            _ => write!(f, " : {result}"),
        }
    }

    fn body(&self, f: &mut fmt::Formatter<'_>, results: &[Local], end: PlaceId) -> fmt::Result {
        writeln!(f)?;
        for (number, op) in self.class.ops.iter().enumerate() {
            if op.ty == TypeId::NOTHING { write!(f, "  ") } else { write!(f, "  %{number} = ") }?;
            f.write_str(op.opcode.name())?;
            self.op(f, op)?;
            self.end_line(f, op.place)?;
        }
        write!(f, "  om.class.fields")?;
        if !results.is_empty() {
            write!(f, " {} : {}", self.locals(results), self.types(results))?;
            if self.with_locations {
                write!(f, " field_locs([{}])", listed(self.class.fields.values().map(|it| self.location(it.place))))?;
            }
        }
        self.end_line(f, end)
    }
}

impl fmt::Display for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { model, class, .. } = self;
        let keyword = if class.is_external() { "om.class.extern" } else { "om.class" };
        let parameters = (class.parameters.iter().zip(0..))
            .map(|(parameter, index)| format!("{}: {}", self.local(Local(index)), model.type_text(parameter.ty)));
        write!(f, "{keyword} @{}({})", name_text(&model[class.name]), listed(parameters))?;
        if !class.fields.is_empty() {
            let fields = class
                .fields
                .iter()
                .map(|(&name, it)| format!("{}: {}", name_text(&model[name]), model.type_text(it.ty)));
            write!(f, " -> ({})", listed(fields))?;
        }
        write!(f, " {{")?;
        class.results.iter().try_for_each(|(results, end)| self.body(f, results, *end))?;
        write!(f, "}}")?;
        self.end_line(f, class.place)
    }
}
