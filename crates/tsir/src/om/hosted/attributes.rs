//! The attributes of the `om` ops. Each is one of pliron's built-in attributes, under a key that is declared here.

use pliron::attribute::{AttrObj, Attribute};
use pliron::builtin::attributes::{StringAttr, TypeAttr, VecAttr};
use pliron::context::{Context, Ptr};
use pliron::identifier::Identifier;
use pliron::operation::Operation;
use pliron::r#type::{TypeHandle, Typed};

pub(super) const CLASS_NAME: Key = Key("om_name");
pub(super) const PARAMETER_NAMES: Key = Key("om_parameters");
pub(super) const FIELD_NAMES: Key = Key("om_fields");
pub(super) const FIELD_TYPES: Key = Key("om_field_types");
pub(super) const CONSTANT: Key = Key("om_value");
pub(super) const FIELD: Key = Key("om_field");
pub(super) const ROUTE: Key = Key("om_route");
pub(super) const PATH_KIND: Key = Key("om_kind");

/// The key of an attribute. Its getters give `None` if an op lacks the attribute, or has one of another kind.
#[derive(Clone, Copy)]
pub(super) struct Key(pub &'static str);

impl Key {
    pub fn string(self, context: &Context, op: Ptr<Operation>) -> Option<String> {
        op.deref(context).attributes.get::<StringAttr>(&self.identifier()).map(|text| text.as_str().to_owned())
    }

    pub fn strings(self, context: &Context, op: Ptr<Operation>) -> Option<Vec<String>> {
        self.list(context, op, |text: &StringAttr| text.as_str().to_owned())
    }

    pub fn types(self, context: &Context, op: Ptr<Operation>) -> Option<Vec<TypeHandle>> {
        self.list(context, op, |ty: &TypeAttr| ty.get_type(context))
    }

    pub fn set_string(self, context: &Context, op: Ptr<Operation>, text: &str) {
        op.deref_mut(context).attributes.set(self.identifier(), StringAttr::new(text.into()));
    }

    pub fn set_strings<'a>(self, context: &Context, op: Ptr<Operation>, texts: impl Iterator<Item = &'a str>) {
        self.set_list(context, op, texts.map(|text| StringAttr::new(text.into())));
    }

    pub fn set_types(self, context: &Context, op: Ptr<Operation>, types: impl Iterator<Item = TypeHandle>) {
        self.set_list(context, op, types.map(TypeAttr::new));
    }

    pub fn identifier(self) -> Identifier {
        self.0.try_into().expect("each key is an identifier")
    }

    fn list<A: Attribute, T>(self, context: &Context, op: Ptr<Operation>, read: impl Fn(&A) -> T) -> Option<Vec<T>> {
        let op = op.deref(context);
        let VecAttr(items) = op.attributes.get(&self.identifier())?;
        items.iter().map(|item| item.downcast_ref().map(&read)).collect()
    }

    fn set_list(self, context: &Context, op: Ptr<Operation>, items: impl Iterator<Item = impl Attribute>) {
        let list = VecAttr(items.map(|item| Box::new(item) as AttrObj).collect());
        op.deref_mut(context).attributes.set(self.identifier(), list);
    }
}

/// Unwraps an attribute for an accessor of a typed op, which may assume that its op is well formed.
#[track_caller]
pub(super) fn required<T>(attribute: Option<T>) -> T {
    attribute.expect("a well-formed `om` op has its attributes")
}
