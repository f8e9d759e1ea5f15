//! A library's functions as C declares them.

use indexmap::IndexMap;
use tsir::internal::abi::c::{CSignature, CType};
use tsir::internal::semantics::Scalar;
use tsir_frontend::internal::CFunction;

/// What C or C++ gives a meaning of its own, apart from the words that TypeScript reserves too.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool char char16_t char32_t char8_t co_await co_return \
    co_yield compl concept const_cast consteval constexpr constinit decltype double dynamic_cast errno explicit extern float \
    friend goto inline int int16_t int32_t int64_t int8_t linux long main mutable namespace noexcept not not_eq NULL nullptr \
    offsetof operator or or_eq register reinterpret_cast requires restrict short signed size_t sizeof static_assert \
    static_cast struct template thread_local typedef typeid typename typeof_unqual uint16_t uint32_t uint64_t uint8_t union \
    unix unsigned using virtual volatile wchar_t xor xor_eq";

pub(super) fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|it| it == name)
}

/// Whether a name is still only a name after the preprocessor. Macros have no small letters, or are reserved for the
/// implementation, or are one of a few in the standard headers.
fn can_name_parameter(name: &str) -> bool {
    const MACROS: [&str; 7] = ["complex", "imaginary", "noreturn", "stderr", "stdin", "stdout", "math_errhandling"];
    let is_reserved =
        name.strip_prefix('_').is_some_and(|rest| rest.starts_with(|it: char| it == '_' || it.is_uppercase()));
    name.contains(char::is_lowercase) && !is_reserved && !is_keyword(name) && !MACROS.contains(&name)
}

/// The definitions of the structs that have been named, each after those that it contains.
#[derive(Default)]
struct Structs(IndexMap<String, String>);

fn scalar_name(scalar: Scalar) -> String {
    match scalar {
        Scalar::Index => "size_t".into(),
        Scalar::F16 => "_Float16".into(),
        Scalar::F32 => "float".into(),
        Scalar::F64 => "double".into(),
        Scalar::Char => "char".into(),
        integer => format!("{}int{}_t", if integer.is_signed() { "" } else { "u" }, integer.bits()),
    }
}

impl Structs {
    /// A struct is named for its fields, so that the headers of two libraries agree on it.
    fn name(&mut self, ty: &CType) -> String {
        let spelt = ty.to_string();
        let inside = spelt[1..spelt.len() - 1].replace(", ", "_").replace('*', "ptr_");
        let name = format!("tsir_{}", inside.replace('{', "of_").replace('}', "_end"));
        let field = |(number, (_, field))| format!("    {};\n", self.declare(field, &format!("field{number}")));
        let fields: String = ty.fields().enumerate().map(field).collect();
        let guard = name.to_uppercase();
        let definition =
            format!("#ifndef {guard}\n#define {guard}\ntypedef struct {name} {{\n{fields}}} {name};\n#endif\n\n");
        self.0.insert(name.clone(), definition);
        name
    }

    /// `declarator` is a name, with what has been put around it so far.
    fn declare(&mut self, ty: &CType, declarator: &str) -> String {
        let base = match ty {
            CType::Scalar(scalar) => scalar_name(*scalar) + " ",
            CType::Bool => "bool ".into(),
            CType::Usize => "size_t ".into(),
            CType::String => "const char *".into(),
            CType::Opaque | CType::Bytes => "void *".into(),
            CType::Struct(_) => self.name(ty) + " ",
            CType::Reference(target) | CType::Array(target) => return self.declare(target, &format!("*{declarator}")),
            CType::Function(signature) => return self.function(signature, &format!("(*{declarator})"), &[]),
        };
        (base + declarator).trim_end().into()
    }

    fn function(&mut self, signature: &CSignature, declarator: &str, names: &[String]) -> String {
        let name = |position: usize| {
            names.get(position).map(String::as_str).filter(|it| can_name_parameter(it)).unwrap_or_default()
        };
        let list = Vec::from_iter(signature.parameters.iter().enumerate().map(|(at, ty)| self.declare(ty, name(at))));
        let declarator = format!("{declarator}({})", if list.is_empty() { "void".into() } else { list.join(", ") });
        signature.result.as_ref().map_or(format!("void {declarator}"), |result| self.declare(result, &declarator))
    }
}

pub(super) fn header(functions: &[(&CFunction, CSignature)]) -> String {
    let mut structs = Structs::default();
    let declare = |(it, signature): &(&CFunction, _)| structs.function(signature, &it.name, &it.parameters) + ";\n";
    let (functions, structs): (String, String) =
        (functions.iter().map(declare).collect(), structs.0.into_values().collect());
    format!(
        "/* The functions of a library that tsirc has made. */\n\
         #pragma once\n\n\
         #include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n\
         {structs}{functions}\n\
         #ifdef __cplusplus\n}}\n#endif\n"
    )
}
