//! The types that the checker infers, as plain data for tools.

/// The type of a value, as the checker infers it.
///
/// TypeScript's types are unsound, so this is what the program claims and not a guarantee: after `text as any as number`
/// a string has the type [`Self::Number`]. A pass that relies on a type must check the value at run time.
///
/// A type is a finite tree even if the program's type is recursive. Parts that are nested more than 8 deep, or that come
/// after the first 2,000, are [`Self::Truncated`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Type {
    /// A type that the checker could not work out, or that depends on a type parameter in a way that has no variant
    /// here, as `keyof T` does. The value may be anything.
    Unresolved,
    /// What is left out of a type that is too deep or too large. In a list it stands for all the remaining entries.
    Truncated,
    /// `any`.
    Any,
    /// `unknown`.
    Unknown,
    /// `never`.
    Never,
    /// `void`.
    Void,
    /// `undefined`.
    Undefined,
    /// `null`.
    Null,
    /// `boolean`.
    Boolean,
    /// `number`, which the native extensions also call `f64`.
    Number,
    /// `string`, or a template type such as `` `id-${number}` ``.
    String,
    /// `bigint`.
    BigInt,
    /// `symbol`, or a unique symbol.
    Symbol,
    /// `object`, which is any value but a primitive.
    NonPrimitive,
    /// `true` or `false`.
    BooleanLiteral(bool),
    /// One number, such as `1` or a numeric member of an enum.
    NumberLiteral(f64),
    /// One string, such as `"left"`.
    StringLiteral(String),
    /// One bigint, in decimal and without its `n`.
    BigIntLiteral(String),
    /// A sized integer of the native extensions, such as `u8` or `i64`. `index` is signed and has 64 bits.
    Integer {
        /// Its width.
        bits: u32,
        /// Whether it can be negative.
        is_signed: bool,
    },
    /// `f16` or `f32`, of the native extensions.
    Float {
        /// Its width.
        bits: u32,
    },
    /// `char`, of the native extensions.
    Char,
    /// `A | B`. No member is itself a union, and their order means nothing.
    Union(Vec<Type>),
    /// `A & B`. An overloaded function is the intersection of its signatures, in order.
    Intersection(Vec<Type>),
    /// `T[]`.
    Array {
        /// The type of each element.
        element: Box<Type>,
        /// Whether it is `readonly T[]`.
        is_readonly: bool,
    },
    /// `[A, B?, ...C[]]`.
    Tuple {
        /// Its elements, in order.
        elements: Vec<Element>,
        /// Whether it is `readonly`.
        is_readonly: bool,
    },
    /// The type of an object literal, or an object type such as `{ x: number }`. Index signatures and call signatures
    /// are left out.
    Object(Vec<Property>),
    /// `(a: A, b?: B) => R`.
    Function {
        /// Its parameters, in order and without `this`.
        parameters: Vec<Element>,
        /// What a call gives.
        result: Box<Type>,
    },
    /// `new (a: A) => R`.
    Constructor {
        /// Its parameters, in order.
        parameters: Vec<Element>,
        /// What `new` gives.
        result: Box<Type>,
    },
    /// An instance of a class of the program.
    Class {
        /// The name that the class is declared with, which is empty if it has none.
        name: String,
        /// Its type arguments.
        arguments: Vec<Type>,
    },
    /// A value of an interface. Built-in types such as `Map` and `Promise` are declared as interfaces.
    Interface {
        /// The name that the interface is declared with.
        name: String,
        /// Its type arguments.
        arguments: Vec<Type>,
    },
    /// An alias of an object type or of a mapped type. Any other alias is replaced by what it stands for.
    Alias {
        /// The name that the alias is declared with.
        name: String,
        /// Its type arguments. One that the alias does not use is [`Self::Unresolved`].
        arguments: Vec<Type>,
        /// What it stands for, with the arguments in place.
        target: Box<Type>,
    },
    /// Any member of the enum that has this name.
    Enum(String),
    /// `typeof X`: the class, enum or namespace of this name itself, or the namespace object of the module at this path.
    TypeOf(String),
    /// The type parameter that has this name, or `this`.
    Parameter(String),
}

/// A property of a [`Type::Object`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Property {
    /// Its key. A symbol is spelt in brackets, as in `[iterator]`. It is empty where the list is [`Type::Truncated`].
    pub name: String,
    /// The type that reading it gives, which includes `undefined` if it is optional.
    pub ty: Type,
    /// Whether the object may lack it.
    pub is_optional: bool,
    /// Whether it is `readonly`.
    pub is_readonly: bool,
}

/// An element of a tuple, or a parameter of a function.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Element {
    /// One value, which must be there.
    Required(Type),
    /// One value, which may be left out.
    Optional(Type),
    /// Any number of values, each of this type: `...T[]`.
    Rest(Type),
    /// The elements of this type, which is a type parameter that stands for a list: `...T`.
    Spread(Type),
}
