//! Checks that each op has the operands and result that the table of ops prescribes, and that objects and fields agree
//! with their classes.

use super::model::{Attr, Class, Count, Draft, Form, NameId, Op, Opcode, TypeData, TypeId};
use crate::Error;

pub(super) fn verify(model: &Draft) -> Result<(), Error> {
    let mut types = Vec::new();
    for class in model.classes.values() {
        for op in &class.ops {
            types.clear();
            types.extend(class.operands(op).iter().map(|&operand| class.type_of(operand)));
            check_alone(model, op.opcode, &op.attr, &types, op.ty)
                .and_then(|()| check_in_model(model, class, op, &types))
                .map_err(|message| model.error(op.place, message))?;
        }
        if let Some((results, place)) = &class.results {
            let types: Vec<_> = results.iter().map(|&result| class.type_of(result)).collect();
            check_fields(model, class, &types).map_err(|message| model.error(*place, message))?;
        }
    }
    Ok(())
}

/// A number with its noun, such as `1 field` or `2 fields`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Says that a class has more or fewer parameters or fields than it is given.
pub(super) fn wrong_count(class: &str, noun: &str, wanted: usize, given: usize) -> String {
    format!("`{class}` has {}, but is given {}", counted(wanted, noun), counted(given, "value"))
}

pub(super) fn wrong_type(what: &str, wanted: &str, found: &str) -> String {
    format!("{what} must have type `{wanted}`, but has type `{found}`")
}

fn expect(model: &Draft, wanted: TypeId, found: TypeId, what: impl FnOnce() -> String) -> Result<(), String> {
    if wanted == found { Ok(()) } else { Err(wrong_type(&what(), &model.type_text(wanted), &model.type_text(found))) }
}

/// Checks the rules for an op that depend only on its own types and attribute, and not on any class.
pub(super) fn check_alone(
    model: &Draft,
    opcode: Opcode,
    attr: &Attr,
    operands: &[TypeId],
    result: TypeId,
) -> Result<(), String> {
    use Opcode::*;
    let name = opcode.name();
    let gives = |wanted| expect(model, wanted, result, || format!("the result of `{name}`"));
    let takes = |wanted: &[TypeId]| {
        if wanted.len() != operands.len() {
            return Err(format!("`{name}` takes {}, but has {}", counted(wanted.len(), "operand"), operands.len()));
        }
        (wanted.iter().zip(operands).zip(1..)).try_for_each(|((&wanted, &found), nth)| {
            expect(model, wanted, found, || format!("operand {nth} of `{name}`"))
        })
    };
    let all_take = |wanted| {
        operands.iter().try_for_each(|&found| expect(model, wanted, found, || format!("each operand of `{name}`")))
    };
    let refuse = |role, ty| format!("`{name}` cannot have {role} of type `{}`", model.type_text(ty));
    let first = operands.first().copied().unwrap_or(TypeId::NOTHING);
    if (result == TypeId::NOTHING) != (opcode == PropertyAssert) {
        return Err(format!("`{name}` has the wrong number of results"));
    }
    if let Form::Uniform(count, domain, fixed) = opcode.form() {
        match count {
            Count::One => takes(&[first])?,
            Count::Two => takes(&[first, first])?,
            Count::OneOrMore if operands.is_empty() => return Err(format!("`{name}` takes one operand or more")),
            Count::OneOrMore => all_take(first)?,
        }
        if fixed.is_none() {
            all_take(result)?;
        }
        return if domain.admits(first, model.types[first]) {
            gives(fixed.unwrap_or(first))
        } else {
            Err(refuse("an operand", first))
        };
    }
    let gives_object = || model.types.class(result).map(drop).ok_or_else(|| refuse("a result", result));
    match (opcode, attr) {
        (Constant, Attr::Constant(value)) => takes(&[]).and(gives(model.constants[value.index()].ty)),
        (Unknown, Attr::None) => takes(&[]),
        (Object | ElaboratedObject, Attr::None) => gives_object(),
        (JsThis, Attr::None) => takes(&[]).and(gives_object()),
        (ObjectField, Attr::Field(_)) => {
            takes(&[first]).and(model.types.class(first).map(drop).ok_or_else(|| refuse("an operand", first)))
        }
        (ListCreate, Attr::None) => all_take(model.types.element(result).ok_or_else(|| refuse("a result", result))?),
        (AnyCast, Attr::None) => takes(&[first]).and(gives(TypeId::ANY)),
        (PropertyAssert, Attr::None) => takes(&[TypeId::BOOLEAN, TypeId::STRING]),
        (FrozenBasePathCreate, Attr::Route(route)) if route.kind().is_none() => {
            takes(&[TypeId::BASE_PATH]).and(gives(TypeId::BASE_PATH))
        }
        (FrozenPathCreate, Attr::Route(route)) if route.kind().is_some() => {
            takes(&[TypeId::BASE_PATH]).and(gives(TypeId::PATH))
        }
        (FrozenPathEmpty, Attr::None) => takes(&[]).and(gives(TypeId::PATH)),
        _ => Err(format!("`{name}` has the wrong attributes")),
    }
}

fn class_of(model: &Draft, ty: TypeId) -> Result<&Class, String> {
    let name = model.types.class(ty).ok_or_else(|| format!("the type `{}` has no fields", model.type_text(ty)))?;
    model.classes.get(&name).ok_or_else(|| format!("undefined class `{}`", &model[name]))
}

/// The declared type of a field, given the type of the object that it is read from.
pub(super) fn field_type(model: &Draft, object: TypeId, field: NameId) -> Result<TypeId, String> {
    let class = class_of(model, object)?;
    class.fields.get(&field).map(|it| it.ty).ok_or_else(|| no_field(&model[class.name], &model[field]))
}

pub(super) fn no_field(class: &str, field: &str) -> String {
    format!("`{class}` has no field `{field}`")
}

/// Checks an op of the class `owner` against the classes that it refers to.
fn check_in_model(model: &Draft, owner: &Class, op: &Op, operands: &[TypeId]) -> Result<(), String> {
    match (op.opcode, &op.attr) {
        (Opcode::Object, _) => {
            let class = class_of(model, op.ty)?;
            check_each(model, class, "parameter", class.parameters.iter().map(|it| (it.name, it.ty)), operands)
        }
        (Opcode::ElaboratedObject, _) => check_fields(model, class_of(model, op.ty)?, operands),
        (Opcode::ObjectField, &Attr::Field(field)) => {
            let declared = field_type(model, operands[0], field)?;
            expect(model, declared, op.ty, || format!("a read of the field `{}`", &model[field]))
        }
        (Opcode::JsThis, _) if model.types[op.ty] != TypeData::Class(owner.name) => {
            Err(format!("`om.js.this` in `{}` cannot have type `{}`", &model[owner.name], model.type_text(op.ty)))
        }
        _ => Ok(()),
    }
}

fn check_fields(model: &Draft, class: &Class, given: &[TypeId]) -> Result<(), String> {
    check_each(model, class, "field", class.fields.iter().map(|(&name, field)| (name, field.ty)), given)
}

/// Checks the types of some values against a class's parameters or fields. `noun` says which of the two they are.
fn check_each(
    model: &Draft,
    class: &Class,
    noun: &str,
    declared: impl ExactSizeIterator<Item = (NameId, TypeId)>,
    given: &[TypeId],
) -> Result<(), String> {
    let class = &model[class.name];
    if declared.len() != given.len() {
        return Err(wrong_count(class, noun, declared.len(), given.len()));
    }
    declared.zip(given).try_for_each(|((name, wanted), &found)| {
        expect(model, wanted, found, || format!("the {noun} `{}` of `{class}`", &model[name]))
    })
}
