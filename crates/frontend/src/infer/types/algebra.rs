//! Unions, intersections, tuples and templates, each kept in its normal form.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::*;

/// An intersection of unions with more members than this is not worked out.
const MOST_COMBINATIONS: usize = 4096;

/// Every way of taking one member of each type.
fn combinations(types: &[Ty], most: usize) -> Option<Vec<Vec<Ty>>> {
    types.iter().try_fold(vec![Vec::new()], |starts, ty| {
        let extend = |start: &Vec<Ty>| -> Vec<_> {
            ty.members().iter().map(|it| [&start[..], std::slice::from_ref(it)].concat()).collect()
        };
        (starts.len() * ty.members().len() <= most).then(|| starts.iter().flat_map(extend).collect())
    })
}

fn distribute(types: &[Ty], most: usize, combine: impl FnMut(Vec<Ty>) -> Ty) -> Ty {
    combinations(types, most).map_or(Ty::Unsure, |all| Ty::union(all.into_iter().map(combine)))
}

impl Ty {
    /// What the type is a union of.
    pub fn members(&self) -> &[Self] {
        match self {
            Self::Union(members) => members,
            Self::Never => &[],
            other => std::slice::from_ref(other),
        }
    }

    /// What the type is an intersection of.
    pub fn factors(&self) -> &[Self] {
        if let Self::Intersection(factors) = self { factors } else { std::slice::from_ref(self) }
    }

    pub fn union(types: impl IntoIterator<Item = Self>) -> Self {
        let mut types: Vec<_> = types.into_iter().filter(|ty| *ty != Self::Never).collect();
        types.dedup();
        if types.len() <= 1 {
            return types.pop().unwrap_or(Self::Never);
        }
        if let Some(top) = [Self::Any, Self::Unsure, Self::Unknown].into_iter().find(|top| types.contains(top)) {
            return top;
        }
        let mut all = IndexMap::<Self, Self, FxBuildHasher>::default();
        for member in types.iter().flat_map(Self::members) {
            let kept = all.entry(member.with_freshness(false)).or_insert_with(|| member.clone());
            if !member.is_fresh() {
                *kept = member.clone();
            }
        }
        let has_elements = all.keys().any(|it| it.is_list() && !it.is_empty_literal());
        let is_absorbed = |member: &Self| match member {
            Self::Unit(unit) => all.contains_key(&unit.value.primitive()),
            Self::Template(_) => all.contains_key(&Self::String),
            Self::Intersection(factors) => factors.iter().any(|factor| all.contains_key(factor)),
            other => has_elements && other.is_empty_literal(),
        };
        let mut members: Vec<_> = all.values().filter(|member| !is_absorbed(member)).cloned().collect();
        // `boolean` is one type, whichever value came first.
        let truth = |value: bool| members.iter().position(|it| it.constant() == Some(&Constant::Boolean(value)));
        if let Some((first, second)) = truth(true).zip(truth(false)).filter(|it| it.0 < it.1) {
            members.swap(first, second);
        }
        if members.len() == 1 { members.remove(0) } else { Self::Union(members.into()) }
    }

    pub fn or(self, other: Self) -> Self {
        Self::union([self, other])
    }

    /// The union of what each member becomes.
    pub fn each(&self, change: impl FnMut(&Self) -> Self) -> Self {
        let changed: Vec<_> = self.members().iter().map(change).collect();
        if changed == self.members() { self.clone() } else { Self::union(changed) }
    }

    pub fn filter(&self, mut keep: impl FnMut(&Self) -> bool) -> Self {
        self.each(|member| if keep(member) { member.clone() } else { Self::Never })
    }

    pub fn non_null(&self) -> Self {
        self.filter(|member| !member.is_nullish())
    }

    pub fn defined(&self) -> Self {
        self.filter(|member| !matches!(member, Self::Undefined | Self::Void))
    }

    /// The same type, with its literals fresh or not.
    pub fn with_freshness(&self, fresh: bool) -> Self {
        match self {
            Self::Unit(unit) if unit.fresh != fresh => Self::Unit(Unit { fresh, ..(**unit).clone() }.into()),
            Self::Union(_) => self.each(|member| member.with_freshness(fresh)),
            _ => self.clone(),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::Array { .. } | Self::Tuple(_))
    }

    /// Whether it is the type of `[]` in the source.
    fn is_empty_literal(&self) -> bool {
        matches!(self, Self::Tuple(tuple) if tuple.fresh && tuple.elements.is_empty())
    }

    pub fn is_empty_object(&self) -> bool {
        matches!(self, Self::Object(object) if object.properties.is_empty() && object.indexes.is_empty())
    }

    pub fn intersection(types: impl IntoIterator<Item = Self>) -> Self {
        let types: Vec<_> = types.into_iter().filter(|ty| *ty != Self::Unknown).collect();
        match [Self::Never, Self::Any, Self::Unsure].into_iter().find(|it| types.contains(it)) {
            Some(decisive) => decisive,
            None => {
                distribute(&types, MOST_COMBINATIONS, |factors| Self::product(factors.iter().flat_map(Self::factors)))
            }
        }
    }

    fn product<'a>(factors: impl Iterator<Item = &'a Self>) -> Self {
        let mut kept: Vec<Self> = Vec::new();
        for factor in factors.map(|factor| factor.with_freshness(false)) {
            let rival = factor.primitive().and_then(|_| kept.iter().position(|other| other.primitive().is_some()));
            match rival.map(|at| (at, &kept[at])) {
                _ if kept.contains(&factor) => {}
                None => kept.push(factor),
                Some((_, other)) if other.primitive() != factor.primitive() => return Self::Never,
                Some((_, other @ Self::Unit(_)))
                    if factor.constant().is_some_and(|it| Some(it) != other.constant()) =>
                {
                    return Self::Never;
                }
                Some((_, other)) if matches!((other, &factor), (Self::Template(_), _) | (_, Self::Template(_))) => {
                    kept.push(factor)
                }
                Some((at, _)) if matches!(factor, Self::Unit(_) | Self::Undefined) => kept[at] = factor,
                Some(_) => {}
            }
        }
        let is_generic = |ty: &Self| !ty.variables().is_empty();
        let concrete = kept.iter().filter(|it| !is_generic(it) && !it.is_nullish()).count();
        let has_primitive = kept.iter().any(|it| it.primitive().is_some());
        // Unlike `undefined`, `void` can be intersected with an object.
        if kept.contains(&Self::Void) && concrete > 0 {
            return Self::Unsure;
        }
        if (kept.iter().any(Self::is_nullish) && concrete > 0) || (has_primitive && kept.contains(&Self::NonPrimitive))
        {
            return Self::Never;
        }
        if kept.iter().any(|it| !is_generic(it) && !it.is_empty_object()) {
            kept.retain(|it| !it.is_empty_object());
        }
        if kept.len() <= 1 { kept.pop().unwrap_or(Self::Unknown) } else { Self::Intersection(kept.into()) }
    }

    /// A tuple, with what it spreads spliced in.
    pub fn tuple(written: Tuple) -> Self {
        let mut elements = Vec::new();
        for (at, (arity, ty)) in written.elements.iter().enumerate() {
            match (arity, ty) {
                (Arity::Spread, Self::Tuple(inner)) => elements.extend(inner.elements.iter().cloned()),
                (Arity::Spread, Self::Array { element, .. }) => elements.push((Arity::Rest, (**element).clone())),
                (Arity::Spread, Self::Any) => elements.push((Arity::Rest, Self::Any)),
                (Arity::Spread, Self::Union(_)) if written.elements.len() < 4 => {
                    return ty.each(|member| {
                        let mut one = written.clone();
                        one.elements[at].1 = member.clone();
                        Self::tuple(one)
                    });
                }
                (Arity::Spread, _) if ty.variables().is_empty() => return Self::Unsure,
                _ => elements.push((*arity, ty.clone())),
            }
        }
        let is_rest = |(arity, _): &(Arity, Self)| *arity == Arity::Rest;
        if let Some((first, last)) = elements.iter().position(is_rest).zip(elements.iter().rposition(is_rest))
            && elements.iter().all(|(arity, _)| *arity != Arity::Spread)
        {
            let merged = Self::union(elements.drain(first..=last).map(|(_, ty)| ty));
            elements.insert(first, (Arity::Rest, merged));
        }
        match &elements[..] {
            [(Arity::Rest, element)] if !written.fresh => {
                Self::Array { element: element.clone().into(), readonly: written.readonly }
            }
            _ => Self::Tuple(Tuple { elements, ..written }.into()),
        }
    }

    pub fn list(elements: impl IntoIterator<Item = (Arity, Self)>) -> Self {
        Self::tuple(Tuple { elements: elements.into_iter().collect(), ..Tuple::default() })
    }

    /// An array or tuple, as a tuple.
    pub fn as_tuple(&self) -> Option<Shared<Tuple>> {
        match self {
            Self::Tuple(tuple) => Some(tuple.clone()),
            Self::Array { element, readonly } => Some(
                Tuple { elements: vec![(Arity::Rest, (**element).clone())], readonly: *readonly, ..Tuple::default() }
                    .into(),
            ),
            _ => None,
        }
    }

    pub(super) fn template(texts: &[String], holes: &[Self]) -> Self {
        if holes.contains(&Self::Unsure) {
            return Self::Unsure;
        }
        distribute(holes, super::limits::TOO_MANY_TEXTS, |holes| {
            let mut made = Template { texts: vec![texts[0].clone()], holes: Vec::new(), fresh: false };
            for (hole, after) in holes.into_iter().zip(&texts[1..]) {
                match &hole {
                    Self::Unit(unit) => made.append(&unit.value.text()),
                    Self::Null => made.append("null"),
                    Self::Undefined => made.append("undefined"),
                    Self::Template(inner) => {
                        made.append(&inner.texts[0]);
                        made.holes.extend_from_slice(&inner.holes);
                        made.texts.extend_from_slice(&inner.texts[1..]);
                    }
                    _ => {
                        made.holes.push(hole);
                        made.texts.push(String::new());
                    }
                }
                made.append(after);
            }
            match &made.texts[..] {
                [only] => Self::text(only),
                all if all.iter().all(String::is_empty) && made.holes.iter().all(|it| *it == Self::String) => {
                    Self::String
                }
                _ => Self::Template(made.into()),
            }
        })
    }
}

impl Template {
    fn append(&mut self, text: &str) {
        self.texts.last_mut().into_iter().for_each(|last| last.push_str(text));
    }

    /// Matches a text against the template, and gives the piece that each hole takes. Each takes as little as it can.
    pub fn split<'a>(&self, text: &'a str) -> Option<Vec<&'a str>> {
        let mut rest = text.strip_prefix(&self.texts[0])?.strip_suffix(self.texts.last()?)?;
        let mut pieces = Vec::new();
        for between in &self.texts[1..self.texts.len() - 1] {
            let end = if between.is_empty() { rest.chars().next()?.len_utf8() } else { rest.find(between)? };
            pieces.push(&rest[..end]);
            rest = &rest[end + between.len()..];
        }
        pieces.push(rest);
        Some(pieces)
    }
}

impl Tuple {
    pub fn fewest(&self) -> usize {
        self.elements.iter().filter(|(arity, _)| *arity == Arity::Required).count()
    }

    /// How many elements come before any rest.
    pub fn leading(&self) -> usize {
        self.elements.iter().take_while(|(arity, _)| matches!(arity, Arity::Required | Arity::Optional)).count()
    }

    pub fn most(&self) -> Option<usize> {
        Some(self.leading()).filter(|&leading| leading == self.elements.len())
    }

    pub fn has_spread(&self) -> bool {
        self.elements.iter().any(|(arity, _)| *arity == Arity::Spread)
    }

    /// The union of the types of the elements from a position on.
    pub fn from(&self, start: usize) -> Ty {
        Ty::union(self.elements.iter().skip(start).map(|(arity, ty)| match arity {
            Arity::Required | Arity::Rest => ty.clone(),
            Arity::Optional => ty.clone().or(Ty::Undefined),
            Arity::Spread => Ty::Pending(Operator::Indexed, vec![ty.clone(), Ty::Number].into()),
        }))
    }

    /// What is at a position, unless the tuple is never that long.
    pub fn at(&self, position: usize) -> Option<Ty> {
        match self.elements.get(position).filter(|_| position < self.leading()) {
            Some((Arity::Optional, ty)) => Some(ty.clone().or(Ty::Undefined)),
            Some((_, ty)) => Some(ty.clone()),
            None => self.most().is_none().then(|| self.from(self.leading())),
        }
    }

    /// The tuple without its first elements.
    pub fn after(&self, count: usize) -> Ty {
        Ty::list(self.elements[count.min(self.leading())..].iter().cloned())
    }
}

impl Signature {
    /// The parameters. If they are not known, they take anything.
    pub fn parameter_list(&self) -> Shared<Tuple> {
        let anything = || Tuple { elements: vec![(Arity::Rest, Ty::Unsure)], ..Tuple::default() }.into();
        self.parameters.as_tuple().unwrap_or_else(anything)
    }
}
