//! The `om` type of a written one.

use tsir::internal::om::{TypeData, TypeId};

use super::refusal::{At, Refusable, type_name};
use super::{Lowering, class_of, followed};
use crate::hir::*;
use crate::syntax::{self, BodyId, Definition};

impl Lowering<'_> {
    pub(super) fn annotation(&mut self, body: BodyId, ty: Option<TypeSyntaxId>) -> Refusable<Option<TypeId>> {
        ty.map(|ty| self.written_type(body, ty, &mut Vec::new())).transpose()
    }

    /// `aliases` are those that have led here.
    fn written_type(&mut self, id: BodyId, ty: TypeSyntaxId, aliases: &mut Vec<Definition>) -> Refusable<TypeId> {
        let (db, body) = (self.db, syntax::body(self.db, id));
        let refuse = || At(id, body.anchor(ty)).refuse(db, &type_name(&body[ty]));
        let mut common = |this: &mut Self, members: &[TypeSyntaxId]| {
            let types = members.iter().map(|&it| this.written_type(id, it, aliases)).collect::<Refusable<Vec<_>>>()?;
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
                    Some(definition) if arguments.is_empty() && !aliases.contains(&definition) => {
                        return self.declared_type(definition, aliases)?.map_or_else(refuse, Ok);
                    }
                    _ => return refuse(),
                }
            }
            _ => return refuse(),
        };
        Ok(self.model.types.intern(TypeData::List(element)))
    }

    /// That of a class or an alias.
    fn declared_type(&mut self, definition: Definition, aliases: &mut Vec<Definition>) -> Refusable<Option<TypeId>> {
        let binding = definition.data(self.db);
        if let Some(key) = class_of(self.db, definition) {
            let class = self.register(key, &binding.name);
            return Ok(Some(self.classes[class].ty));
        }
        let alias = |it: &Declaration| if let Declaration::TypeAlias(alias) = *it { Some(alias) } else { None };
        let Some(alias) = binding.declarations.iter().find_map(alias) else { return Ok(None) };
        aliases.push(definition);
        let ty = self.written_type(definition.body, syntax::body(self.db, definition.body)[alias].value, aliases);
        aliases.pop();
        ty.map(Some)
    }
}
