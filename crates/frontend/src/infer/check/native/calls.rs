//! Calls that TypeScript rejects: of a class, and with the receiver as the first argument.

use super::Note;
use crate::infer::check::Checker;
use crate::infer::check::overloads::Site;
use crate::infer::native::Form;
use crate::infer::types::*;

impl Checker<'_> {
    /// The result of a call, if an extension gives it one.
    pub(in crate::infer::check) fn extended_call(&mut self, site: &Site, callee: &Ty) -> Option<Ty> {
        let &Site { expr, call, expected, .. } = site;
        let anchor = self.cx.body.anchor(site.call.callee);
        if matches!(callee, Ty::Class(..)) && self.cx.extends_at(anchor) {
            self.notes.add(expr, Note::Form(Form::Construct));
            return Some(self.construct(expr, call, expected));
        }
        let Ty::Function(overloads) = callee.factors().first().filter(|_| self.cx.is_extended)? else { return None };
        let receiver = match &site.receiver {
            None => &Ty::Void,
            Some(holder @ (Ty::Class(..) | Ty::Namespace(_) | Ty::Module(_))) => holder,
            Some(_) => return None,
        };
        call.arguments.first().filter(|first| !first.spread)?;
        let explicit = |signature: &Signature| {
            let this = signature.this.as_ref()?;
            let list = signature.parameter_list();
            let bounds: Vec<_> = signature.generics.iter().map(|it| (it.variable, it.constraint.clone())).collect();
            let is_rejected = list.most().is_some_and(|most| call.arguments.len() == most + 1)
                || self.cx.typer.assignable(receiver, &self.cx.typer.instantiate(this, &bounds)) == Verdict::No;
            let parameters =
                Ty::list([(Arity::Required, this.clone())].into_iter().chain(list.elements.iter().cloned()));
            (is_rejected && *this != Ty::Void).then(|| Signature { this: None, parameters, ..signature.clone() })
        };
        let signatures: Vec<_> = overloads.signatures.iter().map(explicit).collect::<Option<_>>()?;
        if overloads.constructs || !self.cx.extends_at(anchor) || self.notes.is_extension_function(call.callee) {
            return None;
        }
        self.notes.add(expr, Note::Form(Form::ExplicitReceiver));
        Some(self.resolve_call(&Site { expr, call, receiver: None, expected }, &signatures))
    }
}
