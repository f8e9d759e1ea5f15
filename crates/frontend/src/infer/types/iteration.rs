//! What iterating over a type, or awaiting it, gives.

use super::*;

impl Typer<'_> {
    /// The arguments with which a type is, or extends, a built-in interface.
    pub fn as_builtin(&self, ty: &Ty, name: &str) -> Option<Vec<Ty>> {
        self.arguments_as(ty, Nominal::Interface(crate::infer::names::builtin(self.db, name)?))
    }

    fn result_of(&self, owner: &Ty, method: &str) -> Option<Ty> {
        let method = self.property_or_index(owner, &method.into())?.ty.non_null();
        Some(self.signatures(&method, false).first().map_or(Ty::Unsure, |signature| self.erase(signature).returns))
    }

    /// What `for...of` or `for await` gives, or `None` if some member certainly cannot be iterated.
    pub fn iterated(&self, ty: &Ty, awaits: bool) -> Option<Ty> {
        let of_member = |member: &Ty| {
            let item = match member {
                Ty::Any | Ty::Unsure => member.clone(),
                Ty::Array { element, .. } => (**element).clone(),
                Ty::Tuple(tuple) => tuple.from(0),
                Ty::Intersection(lists) if lists.iter().all(Ty::is_list) => {
                    Ty::intersection(lists.iter().filter_map(|list| self.iterated(list, false)))
                }
                _ => {
                    let method = |name: &str| self.result_of(member, &format!("{SYMBOL_MARK}{name}"));
                    self.yielded(&awaits.then(|| method("asyncIterator")).flatten().or_else(|| method("iterator"))?)
                }
            };
            Some(if awaits { self.awaited(&item) } else { item })
        };
        self.apparent(ty).members().iter().map(of_member).collect::<Option<Vec<_>>>().map(Ty::union)
    }

    fn yielded(&self, iterator: &Ty) -> Ty {
        if let Some(arguments) = self.iterator_arguments(iterator) {
            return arguments[0].clone();
        }
        let field = |result: &Ty, name: &str| self.property(result, &name.into()).map(|it| it.ty);
        let is_last =
            |result: &Ty| field(result, "done").is_some_and(|it| it.constant() == Some(&Constant::Boolean(true)));
        let results = self.awaited(&self.result_of(iterator, "next").unwrap_or_default()).filter(|it| !is_last(it));
        // Without the literal `true`, the last result cannot be told from the others.
        if results.members().len() == 1 { field(&results, "value").unwrap_or_default() } else { Ty::Unsure }
    }

    /// What a built-in iterator or iterable yields, returns and is sent.
    pub fn iterator_arguments(&self, ty: &Ty) -> Option<Vec<Ty>> {
        ["Iterator", "AsyncIterator", "Iterable", "AsyncIterable"].iter().find_map(|name| self.as_builtin(ty, name))
    }

    pub fn awaited(&self, ty: &Ty) -> Ty {
        let unwrap = |member: &Ty| match member {
            Ty::Pending(Operator::Awaited, _) => member.clone(),
            _ if self.is_opaque(member) => Ty::Pending(Operator::Awaited, vec![member.clone()].into()),
            _ if member.primitive().is_some() || member.is_dynamic() || member.is_list() => member.clone(),
            _ => match self.as_builtin(member, "Promise").or_else(|| self.as_builtin(member, "PromiseLike")) {
                Some(arguments) => self.awaited(&arguments[0]),
                None if self.property(member, &"then".into()).is_some() => Ty::Unsure,
                None => member.clone(),
            },
        };
        self.limited(Ty::Unsure, || ty.each(unwrap))
    }
}
