//! The `om` types in pliron. Built-in integers and `f64` are pliron's own.

use pliron::builtin::types::{FP64Type, IntegerType as BuiltinInteger};
use pliron::context::Context;
use pliron::derive::pliron_type;
use pliron::printable::Printable;
use pliron::r#type::TypeHandle;

use crate::om::integer::WIDEST;
use crate::om::model::{Draft, TypeData, TypeId, Types};

macro_rules! plain_types {
    ($($data:ident $ty:ident $name:literal)*) => {
        $(
            #[doc = concat!("`!", $name, "`.")]
            #[pliron_type(name = $name, format, generate_get = true, verifier = "succ")]
            #[derive(Hash, PartialEq, Eq, Debug)]
            pub struct $ty;
        )*

        fn plain_types(context: &Context) -> impl Iterator<Item = (TypeData, TypeHandle)> {
            [$((TypeData::$data, $ty::get(context).into()),)* (TypeData::Float, FP64Type::get(context).into())].into_iter()
        }
    };
}

plain_types! {
    Integer IntegerType "om.integer"
    String StringType "om.string"
    InnerRef RefType "om.ref"
    Symbol SymRefType "om.sym_ref"
    Any AnyType "om.any"
    BasePath FrozenBasePathType "om.frozenbasepath"
    Path FrozenPathType "om.frozenpath"
    UnfrozenBasePath BasePathType "om.basepath"
    UnfrozenPath PathType "om.path"
}

/// `!om.list<T>`.
#[pliron_type(name = "om.list", format = "`<` $element `>`", generate_get = true, verifier = "succ")]
#[derive(Hash, PartialEq, Eq, Debug)]
pub struct ListType {
    /// `T`.
    pub element: TypeHandle,
}

/// `!om.class.type<@C>`.
#[pliron_type(name = "om.class_type", format = "`<` $class `>`", generate_get = true, verifier = "succ")]
#[derive(Hash, PartialEq, Eq, Debug)]
pub struct ClassType {
    /// `C`.
    pub class: String,
}

/// pliron's type for one that is made of no other type or name.
fn simple(context: &Context, data: TypeData) -> Option<TypeHandle> {
    match data {
        TypeData::Builtin(sign, width) => Some(BuiltinInteger::get(context, width, sign).into()),
        _ => plain_types(context).find(|row| row.0 == data).map(|row| row.1),
    }
}

/// pliron's type for one that the table of ops names, such as [`TypeId::BOOLEAN`].
pub(super) fn well_known(context: &Context, ty: TypeId) -> TypeHandle {
    simple(context, Types::default()[ty]).expect("the table of ops names only simple types")
}

/// pliron's type for each type of a model, by index. It is `None` for [`TypeId::NOTHING`].
pub(super) fn handles(context: &Context, model: &Draft) -> Vec<Option<TypeHandle>> {
    model.types.iter().fold(Vec::new(), |mut handles: Vec<Option<TypeHandle>>, data| {
        handles.push(match data {
            TypeData::List(element) => handles[element.index()].map(|element| ListType::get(context, element).into()),
            TypeData::Class(name) => Some(ClassType::get(context, model[name].to_owned()).into()),
            _ => simple(context, data),
        });
        handles
    })
}

/// Adds one of pliron's types to a model, or says why a model cannot have it.
pub(super) fn intern(context: &Context, model: &mut Draft, mut handle: TypeHandle) -> Result<TypeId, String> {
    let element = |list: TypeHandle| Some(list.deref(context).downcast_ref::<ListType>()?.element);
    let mut depth = 0;
    while let Some(inner) = element(handle) {
        handle = inner;
        depth += 1;
    }
    let plain = plain_types(context).find(|row| row.1 == handle);
    let ty = handle.deref(context);
    let innermost = match (plain, ty.downcast_ref::<ClassType>(), ty.downcast_ref::<BuiltinInteger>()) {
        (Some((data, _)), ..) => data,
        (_, Some(ClassType { class }), _) => TypeData::Class(model.name(class)),
        (.., Some(integer)) if integer.width() <= WIDEST => TypeData::Builtin(integer.signedness(), integer.width()),
        _ => return Err(format!("the type `{}` is not supported", handle.disp(context).to_string().trim_end())),
    };
    Ok((0..depth).fold(model.types.intern(innermost), |element, _| model.types.intern(TypeData::List(element))))
}
