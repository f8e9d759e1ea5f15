//! C's types, and the text in which the IR has them.

use std::fmt::{self, Display, Formatter};

use crate::semantics::Scalar;

/// How C takes or gives a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CType {
    /// By its name, such as `i32`.
    Scalar(Scalar),
    /// `bool`.
    Bool,
    /// `usize`: a number that is not negative.
    Usize,
    /// `string`: a pointer to UTF-8 that a NUL ends.
    String,
    /// `bytes`: a pointer to a typed array's elements.
    Bytes,
    /// `opaque`: `void *`.
    Opaque,
    /// `*T`.
    Reference(Box<CType>),
    /// `[T]`: a pointer to a copy of an array's elements.
    Array(Box<CType>),
    /// `{T, U}`, which is only ever behind a pointer.
    Struct(Vec<CType>),
    /// `(T, U) -> R`: a pointer to a function.
    Function(Box<CSignature>),
}

/// A C function's type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CSignature {
    /// Its parameters, and then one call's variadic arguments.
    pub parameters: Vec<CType>,
    /// If it is variadic: how many parameters come before the `...`.
    pub fixed: Option<usize>,
    /// Its result, unless that is `void`.
    pub result: Option<CType>,
}

/// Whether a program may call a C function of this name. The runtime's own are not for it.
pub fn is_c_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte == b'_' || byte.is_ascii_alphanumeric())
        && !name.starts_with("tsir_")
}

const WORDS: [(&str, CType); 5] = [
    ("bool", CType::Bool),
    ("usize", CType::Usize),
    ("string", CType::String),
    ("bytes", CType::Bytes),
    ("opaque", CType::Opaque),
];

impl CType {
    /// Reads one, or says what is wrong.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut reader = Reader { rest: text, depth: 0 };
        let ty = reader.ty()?;
        if reader.rest.trim().is_empty() { Ok(ty) } else { Err(reader.misplaced()) }
    }

    /// How many bytes it takes.
    pub fn size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.bits() as usize / 8,
            Self::Bool => 1,
            Self::Struct(_) => {
                let end = self.fields().last().map_or(0, |(offset, field)| offset + field.size());
                end.next_multiple_of(self.alignment())
            }
            _ => size_of::<usize>(),
        }
    }

    fn alignment(&self) -> usize {
        match self {
            Self::Struct(fields) => fields.iter().map(Self::alignment).max().unwrap_or(1),
            other => other.size(),
        }
    }

    /// A struct's fields, each with its offset.
    pub fn fields(&self) -> impl Iterator<Item = (usize, &Self)> {
        let fields = if let Self::Struct(fields) = self { &fields[..] } else { &[] };
        fields.iter().scan(0usize, |end, field| {
            let offset = end.next_multiple_of(field.alignment());
            *end = offset + field.size();
            Some((offset, field))
        })
    }

    /// Whether a value can be made from what C gives. Of an array, C gives no length.
    pub fn can_come_from_c(&self) -> bool {
        match self {
            Self::Bytes | Self::Array(_) | Self::Function(_) => false,
            Self::Reference(target) => target.can_come_from_c(),
            other => other.fields().all(|(_, field)| field.can_come_from_c()),
        }
    }

    /// Whether a function can take it.
    pub fn can_be_parameter(&self) -> bool {
        match self {
            Self::Struct(_) => false,
            Self::Reference(target) | Self::Array(target) => target.can_come_from_c(),
            Self::Function(callback) => {
                callback.fixed.is_none() && callback.parameters.iter().chain(&callback.result).all(Self::can_be_result)
            }
            _ => true,
        }
    }

    /// Whether a function can give it.
    pub fn can_be_result(&self) -> bool {
        self.can_be_parameter() && self.can_come_from_c()
    }
}

impl CSignature {
    /// Reads `(f64, bytes) -> u32`, or says what is wrong.
    pub fn parse(text: &str) -> Result<Self, String> {
        let is_function = text.trim_start().starts_with('(') && text.contains("->");
        let Some(CType::Function(signature)) = is_function.then(|| CType::parse(text)).transpose()? else {
            return Err("a signature looks like `(f64, bytes) -> u32`".into());
        };
        signature.check().map(|()| *signature)
    }

    /// Says why C cannot be called with it, if so.
    pub fn check(&self) -> Result<(), String> {
        match (self.parameters.iter().find(|it| !it.can_be_parameter()), &self.result) {
            (Some(parameter), _) => Err(format!("a parameter cannot be `{parameter}`")),
            (_, Some(result)) if !result.can_be_result() => Err(format!("a result cannot be `{result}`")),
            _ => Ok(()),
        }
    }
}

struct Reader<'a> {
    rest: &'a str,
    depth: u32,
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn misplaced(&self) -> String {
        format!("a C type cannot go on with `{}`", self.rest.trim())
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.misplaced()) }
    }

    /// The types up to a closing bracket, and how many are before a `...`.
    fn list(&mut self, close: &str) -> Result<(Vec<CType>, Option<usize>), String> {
        let mut types = Vec::new();
        let mut fixed = None;
        while !self.eat(close) {
            if close == ")" && fixed.is_none() && self.eat("...") {
                fixed = Some(types.len());
            } else {
                types.push(self.ty()?);
            }
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok((types, fixed))
    }

    fn ty(&mut self) -> Result<CType, String> {
        const DEEPEST: u32 = 32;
        if self.depth == DEEPEST {
            return Err("a C type is nested too deeply".into());
        }
        self.depth += 1;
        let ty = if self.eat("*") {
            CType::Reference(self.ty()?.into())
        } else if self.eat("[") {
            let element = self.ty()?;
            self.expect("]").map(|()| CType::Array(element.into()))?
        } else if self.eat("{") {
            CType::Struct(self.list("}")?.0)
        } else if self.eat("(") {
            let (parameters, fixed) = self.list(")")?;
            self.expect("->")?;
            let result = if self.eat("void") { None } else { Some(self.ty()?) };
            CType::Function(CSignature { parameters, fixed, result }.into())
        } else {
            self.word()?
        };
        self.depth -= 1;
        Ok(ty)
    }

    fn word(&mut self) -> Result<CType, String> {
        let text = self.rest.trim_start();
        let name;
        (name, self.rest) = text.split_at(text.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(text.len()));
        let word = || WORDS.into_iter().find(|it| it.0 == name).map(|it| it.1);
        Scalar::named(name).map(CType::Scalar).or_else(word).ok_or_else(|| format!("`{name}` is not a C type here"))
    }
}

impl Display for CType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Reference(target) => write!(f, "*{target}"),
            Self::Array(element) => write!(f, "[{element}]"),
            Self::Struct(fields) => write!(f, "{{{}}}", Vec::from_iter(fields.iter().map(Self::to_string)).join(", ")),
            Self::Function(signature) => signature.fmt(f),
            word => f.write_str(WORDS.iter().find(|it| it.1 == *word).map_or("", |it| it.0)),
        }
    }
}

impl Display for CSignature {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut list = Vec::from_iter(self.parameters.iter().map(CType::to_string));
        self.fixed.into_iter().for_each(|fixed| list.insert(fixed, "...".into()));
        write!(f, "({}) -> {}", list.join(", "), self.result.as_ref().map_or("void".into(), CType::to_string))
    }
}
