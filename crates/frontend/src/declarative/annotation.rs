//! The `om` type of a written one.

use tsir::internal::om::{TypeData, TypeId};

use super::refusal::{At, Refusable, type_name};
use super::registry::Registry;
use super::{class_of, followed};
use crate::hir::*;
use crate::syntax::{self, BodyId, Definition};

/// The type that an annotation stands for, if there is one. The classes that it names are added to the registry.
pub(super) fn annotated_type(
    registry: &mut Registry,
    body: BodyId,
    ty: Option<TypeSyntaxId>,
) -> Refusable<Option<TypeId>> {
    ty.map(|ty| TypeLowerer { registry, aliases: Vec::new() }.written_type(body, ty)).transpose()
}

struct TypeLowerer<'r, 'db> {
    registry: &'r mut Registry<'db>,
    /// The aliases that are being expanded. Meeting one of them again means that the type is recursive.
    aliases: Vec<Definition>,
}

impl TypeLowerer<'_, '_> {
    fn written_type(&mut self, id: BodyId, ty: TypeSyntaxId) -> Refusable<TypeId> {
        let db = self.registry.db;
        let body = syntax::body(self.registry.db, id);
        let refuse = || At(id, body.anchor(ty)).refuse(db, &type_name(&body[ty]));
        let common = |this: &mut Self, members: &[TypeSyntaxId]| {
            let types = members.iter().map(|&it| this.written_type(id, it)).collect::<Refusable<Vec<_>>>()?;
            types.first().filter(|&first| types.iter().all(|it| it == first)).map_or_else(refuse, |&ty| Ok(ty))
        };
        let element = match &body[ty] {
            TypeSyntax::Keyword(Keyword::Number) | TypeSyntax::Literal(Literal::Number(_)) => return Ok(TypeId::FLOAT),
            TypeSyntax::Keyword(Keyword::Boolean) | TypeSyntax::Literal(Literal::Boolean(_)) => {
                return Ok(TypeId::BOOLEAN);
            }
            TypeSyntax::Keyword(Keyword::String)
            | TypeSyntax::Literal(Literal::String(_))
            | TypeSyntax::Template { .. } => {
                return Ok(TypeId::STRING);
            }
            &TypeSyntax::Readonly(inner) => return common(self, &[inner]),
            TypeSyntax::Union(members) => return common(self, members),
            &TypeSyntax::Array(element) => common(self, &[element])?,
            TypeSyntax::Tuple(elements) if elements.iter().all(|it| !it.optional && !it.rest) => {
                common(self, &elements.iter().map(|it| it.ty).collect::<Vec<_>>())?
            }
            TypeSyntax::Named { path, arguments } if path.rest.is_empty() => {
                match syntax::resolve(db, id, &path.first, Meanings::TYPE).map(|it| followed(db, it)) {
                    None if matches!(&*path.first.name, "Array" | "ReadonlyArray") => common(self, arguments)?,
                    Some(definition) if arguments.is_empty() && !self.aliases.contains(&definition) => {
                        return self.declared_type(definition)?.map_or_else(refuse, Ok);
                    }
                    _ => return refuse(),
                }
            }
            _ => return refuse(),
        };
        Ok(self.registry.model.types.intern(TypeData::List(element)))
    }

    /// The type that a name stands for, if it is the name of a class or an alias.
    fn declared_type(&mut self, definition: Definition) -> Refusable<Option<TypeId>> {
        let binding = definition.data(self.registry.db);
        if let Some(key) = class_of(self.registry.db, definition) {
            let class = self.registry.register(key, &binding.name);
            return Ok(Some(self.registry.classes[class].ty));
        }
        let alias = |it: &Declaration| if let Declaration::TypeAlias(alias) = *it { Some(alias) } else { None };
        let Some(alias) = binding.declarations.iter().find_map(alias) else { return Ok(None) };
        self.aliases.push(definition);
        let ty = self.written_type(definition.body, syntax::body(self.registry.db, definition.body)[alias].value);
        self.aliases.pop();
        ty.map(Some)
    }
}
