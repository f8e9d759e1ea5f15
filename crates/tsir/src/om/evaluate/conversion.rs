//! Reads arguments as their parameters' types.

use std::sync::Arc;

use super::Argument;
use super::argument::Token;
use crate::Error;
use crate::om::Integer;
use crate::om::graph::Graph;
use crate::om::integer::{WIDEST, parse_whole, signed_width};
use crate::om::model::{Cell, Class, Data, Parameter, PlaceId, Signedness, TypeData, TypeId, ValueId};
use crate::om::path::{Path, Route};
use crate::om::verify::wrong_type;

pub(super) fn convert(graph: &mut Graph<'_>, class: &Class, arguments: &[Argument]) -> Result<Vec<ValueId>, Error> {
    let model = graph.model;
    let convert = |(&Parameter { name, ty }, argument): (&Parameter, &Argument)| {
        let what = format!("the parameter `{}` of `{}`", &model[name], &model[class.name]);
        let mut converter = Converter { graph, place: class.place, what, open: Vec::new() };
        converter.argument(argument, ty).map_err(|message| model.error(class.place, message))
    };
    class.parameters.iter().zip(arguments).map(convert).collect()
}

struct Converter<'g, 'm> {
    graph: &'g mut Graph<'m>,
    place: PlaceId,
    /// How messages refer to the parameter.
    what: String,
    /// The lists whose `Close` is still to come, each with its type and its elements so far.
    open: Vec<(TypeId, Vec<ValueId>)>,
}

impl Converter<'_, '_> {
    fn argument(&mut self, argument: &Argument, parameter: TypeId) -> Result<ValueId, String> {
        let types = &self.graph.model.types;
        for token in &argument.0 {
            let wanted = self.open.last().and_then(|list| types.element(list.0)).unwrap_or(parameter);
            let value = match *token {
                Token::Open if wanted == TypeId::ANY || types.element(wanted).is_some() => {
                    self.open.push((if wanted == TypeId::ANY { TypeId::ANY_LIST } else { wanted }, Vec::new()));
                    continue;
                }
                Token::Close => self.close_list(),
                Token::Made(serial, _) if serial != self.graph.serial => {
                    return Err(format!("{} is a value of another evaluator", self.subject()));
                }
                Token::Made(_, value) => match self.graph.cells[value.index()].ty {
                    found if wanted == found || wanted == TypeId::ANY => value,
                    found => return Err(self.wrong_type(wanted, found)),
                },
                _ => {
                    self.scalar(token, wanted).map(|(data, ty)| self.graph.add(Cell { data, ty, place: self.place }))?
                }
            };
            match self.open.last_mut() {
                Some(list) => list.1.push(value),
                None => return Ok(value),
            }
        }
        unreachable!("an argument's brackets match")
    }

    fn close_list(&mut self) -> ValueId {
        let (ty, elements) = self.open.pop().expect("an argument's brackets match");
        let is_unknown = elements.iter().any(|value| matches!(self.graph.cells[value.index()].data, Data::Unknown));
        let data = if is_unknown { Data::Unknown } else { Data::List(elements.into()) };
        self.graph.add(Cell { data, ty, place: self.place })
    }

    fn subject(&self) -> String {
        if self.open.is_empty() { self.what.clone() } else { format!("an element of {}", self.what) }
    }

    fn wrong_type(&self, wanted: TypeId, found: TypeId) -> String {
        wrong_type(&self.subject(), &self.graph.model.type_text(wanted), &self.graph.model.type_text(found))
    }

    fn scalar(&self, token: &Token, wanted: TypeId) -> Result<(Data, TypeId), String> {
        let model = self.graph.model;
        let subject = || self.subject();
        let unfit = |why: &str| format!("{} has type `{}`, but {why}", subject(), model.type_text(wanted));
        let (data, found) = match (token, model.types[wanted]) {
            (Token::Unknown, _) => (Data::Unknown, wanted),
            (&Token::Boolean(truth), _) => (Data::Boolean(truth), TypeId::BOOLEAN),
            (&Token::Float(number), _) => (Data::Float(number), TypeId::FLOAT),
            (Token::Digits(digits), TypeData::Float) => (Data::Float(digits.parse().unwrap_or(f64::NAN)), wanted),
            (Token::Digits(digits), TypeData::Builtin(sign, width)) if wanted != TypeId::BOOLEAN => {
                let integer =
                    parse_whole(digits).and_then(|it| Integer::exact(width, sign != Signedness::Unsigned, it));
                (Data::Integer(integer.ok_or_else(|| unfit(&format!("{digits} does not fit that")))?), wanted)
            }
            (Token::Digits(digits), _) => {
                let fitting = |value| Integer::exact(signed_width(&value).clamp(64, WIDEST.into()) as u32, true, value);
                let integer = parse_whole(digits).and_then(fitting);
                (Data::Integer(integer.ok_or_else(|| unfit("this integer is too large"))?), TypeId::INTEGER)
            }
            (Token::String(steps), TypeData::BasePath | TypeData::UnfrozenBasePath) => {
                let route = Route::steps(&steps.to_string()).map_err(|why| unfit(&why))?;
                (Data::Path(Arc::new(Path::new(None, route))), wanted)
            }
            (Token::String(text), _) => (Data::String(text.clone()), TypeId::STRING),
            (Token::JsonObject, _) => return Err(unfit("is given a JSON object, and only the API can pass objects")),
            (Token::Malformed(why), _) => {
                return Err(unfit(&format!("its argument is not JSON, in which a string has double quotes: {why}")));
            }
            (Token::Open | Token::Close | Token::Made(..), _) => return Err(self.wrong_type(wanted, TypeId::ANY_LIST)),
        };
        if wanted == found || wanted == TypeId::ANY { Ok((data, found)) } else { Err(self.wrong_type(wanted, found)) }
    }
}
