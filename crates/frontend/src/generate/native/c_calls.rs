//! A `declare function` that may be C's. Whether it is, or is the global of that name, is known only when it runs.

use tsir::internal::Value;
use tsir::internal::abi::c::{CSignature, CType};

use crate::generate::Generator;
use crate::generate::reference::IfMissing;
use crate::hir::*;
use crate::infer::native::Form;

impl Generator<'_> {
    /// What a library of TypeScript has for a name, or `undefined`, if that is declared with `@dllimport`.
    fn imported(&mut self, expr: ExprId) -> Option<Value> {
        let Expr::Name(name) = &self.body[self.body.without_types(expr)] else { return None };
        self.names.access(name)?;
        let target = self.named_target(name);
        Some(self.read(&target))
    }

    fn binds_c(&mut self, expr: ExprId, name: &str) -> Value {
        if let Some(function) = self.imported(expr) {
            return self.is_undefined(function);
        } else if let Expr::Name(used) = &self.body[self.body.without_types(expr)]
            && !crate::infer::may_bind_libc(self.db, self.id, used)
        {
            let is_linked = self.build.is_linked(name);
            return self.replace_if(is_linked, is_linked, |this| this.build.binds_c(name));
        }
        self.build.binds_c(name)
    }

    /// The value of the name when it turns out not to be a C function.
    fn unbound(&mut self, expr: ExprId, name: &str) -> Value {
        self.imported(expr).unwrap_or_else(|| self.lookup(IfMissing::Throw, name))
    }

    fn call_bound(&mut self, name: &str, signature: Result<&CSignature, &str>, arguments: &[Value]) -> Value {
        let signature = match signature {
            Ok(signature) => signature,
            Err(reason) => {
                self.throw_error("TypeError", reason);
                return self.build.undefined();
            }
        };
        let argument = |(position, ty): (usize, &CType)| {
            let value = arguments.get(position).copied().unwrap_or_else(|| self.build.undefined());
            match *ty {
                CType::Scalar(scalar) => self.convert(value, scalar),
                CType::Bool => (0..2).fold(value, |truth, _| self.build.not(truth)),
                _ => value,
            }
        };
        let arguments: Vec<_> = signature.parameters.iter().enumerate().map(argument).collect();
        self.build.call_bound_c(name, &*signature.to_string(), &arguments)
    }

    pub(super) fn c_call(
        &mut self,
        expr: ExprId,
        call: &Call,
        name: &str,
        signature: &Result<CSignature, String>,
    ) -> Value {
        let binds = self.binds_c(call.callee, name);
        let undefined = self.build.undefined();
        let is_global = self.build.not(binds);
        let global = self.replace_if(is_global, undefined, |this| this.unbound(call.callee, name));
        let arguments = self.arguments(call);
        self.at(self.body.anchor(expr));
        self.choose(
            binds,
            |this| this.call_bound(name, signature.as_ref().map_err(String::as_str), &arguments),
            |this| this.plain_call(expr, call, [global, undefined], &arguments),
        )
    }

    /// The function as a value.
    pub(super) fn c_function(&mut self, expr: ExprId, name: &str, signature: &CSignature) -> Value {
        let binds = self.binds_c(expr, name);
        let reason = "A variadic C function takes only arguments that are written out";
        let fixed = if signature.fixed.is_none() { Ok(signature) } else { Err(reason) };
        let wrap = |this: &mut Self| {
            this.made_up_function(expr, (name, signature.parameters.len()), |this, given| {
                this.call_bound(name, fixed, given)
            })
        };
        self.choose(binds, wrap, |this| this.unbound(expr, name))
    }

    pub(super) fn type_of_c_function(&mut self, expr: ExprId, operand: ExprId) -> Option<Value> {
        let Form::CFunction(name, _) = self.form(self.body.without_types(operand))? else { return None };
        let binds = self.binds_c(operand, name);
        Some(self.choose(binds, |this| this.build.string("function"), |this| this.unpredicted(expr)))
    }
}
