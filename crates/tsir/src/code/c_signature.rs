//! The signatures of `ts.call_c`.

/// How C takes or gives a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CType {
    F32,
    F64,
    I32,
    U32,
    Usize,
    /// A pointer to a typed array's elements.
    Bytes,
}

/// A C function's type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CSignature {
    /// Its parameters.
    pub parameters: Vec<CType>,
    /// Its result, unless that is `void`.
    pub result: Option<CType>,
}

impl CType {
    fn parse(name: &str) -> Result<Self, String> {
        Ok(match name {
            "f32" => Self::F32,
            "f64" => Self::F64,
            "i32" => Self::I32,
            "u32" => Self::U32,
            "usize" => Self::Usize,
            "bytes" => Self::Bytes,
            _ => return Err(format!("`{name}` is not a C type here")),
        })
    }
}

impl CSignature {
    /// Reads `(f64, bytes) -> u32`, or says what is wrong.
    pub fn parse(text: &str) -> Result<Self, String> {
        let parts = text
            .split_once("->")
            .and_then(|(list, result)| Some((list.trim().strip_prefix('(')?.strip_suffix(')')?, result.trim())));
        let (list, result) = parts.ok_or("a signature looks like `(f64, bytes) -> u32`")?;
        let result = (result != "void").then(|| CType::parse(result)).transpose()?;
        if result == Some(CType::Bytes) {
            return Err("a result cannot be `bytes`".into());
        }
        let parameters = list.trim().split_terminator(',').map(|name| CType::parse(name.trim()));
        Ok(Self { parameters: parameters.collect::<Result<_, _>>()?, result })
    }
}
