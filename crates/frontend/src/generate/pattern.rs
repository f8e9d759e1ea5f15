//! Destructuring.

use tsir::internal::Value;

use super::Generator;
use super::control::Open;
use super::literal::PropertyKey;
use crate::hir::*;

/// Whether a pattern is part of a declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Initialize,
    Assign,
}

impl Generator<'_> {
    /// Gives a value to a pattern. `source` is the expression that it came from, for error messages.
    pub(super) fn bind(&mut self, pattern: PatternId, value: Value, mode: Mode, source: Option<ExprId>) {
        let description = |this: &Self| source.map_or("(intermediate value)".into(), |source| this.spelling(source));
        self.at(self.body.anchor(pattern));
        match &self.body[pattern] {
            Pattern::Binding { binding, .. } if self.body.outer_variables.contains(binding) => {
                self.bind_given(PatternElement { pattern, default: None }, mode, value)
            }
            Pattern::Binding { binding, .. } => {
                let value = self.converted(value, self.native.patterns.get(&pattern).copied());
                self.initialize(*binding, value)
            }
            Pattern::Target(_) => self.bind_given(PatternElement { pattern, default: None }, mode, value),
            Pattern::Array { elements, rest } => {
                let iteration = self.open_iteration(value, &description(self));
                self.bind_array(iteration, elements, *rest, mode);
            }
            Pattern::Object { properties, rest } => {
                let first = properties.first().map(|(key, _)| key.name()).filter(|name| !name.is_empty());
                let part = first.map(|name| format!("property '{name}' of ")).unwrap_or_default();
                let nullish = self.build.is_nullish(value);
                let description = description(self);
                self.when(nullish, |this| {
                    let message = |what: &str| format!("Cannot destructure {part}'{description}' as it is {what}.");
                    let is_undefined = this.is_undefined(value);
                    this.when(is_undefined, |this| this.throw_error("TypeError", &message("undefined")));
                    this.throw_error("TypeError", &message("null"));
                });
                self.bind_object(value, properties, *rest, mode);
            }
        }
    }

    /// What a `var` inside `with`, or in the text of an `eval`, assigns to, which may be a property.
    pub(super) fn target_inside_with(&mut self, pattern: PatternId) -> Option<super::reference::Target> {
        let Pattern::Binding { binding, scope } = self.body[pattern] else { return None };
        let name = Reference { name: self.body[binding].name.clone(), scope, anchor: self.body.anchor(pattern) };
        let is_outer = self.body.outer_variables.contains(&binding);
        (is_outer || !self.names.with_scopes(&name).is_empty()).then(|| self.named_target(&name))
    }

    /// Binds an element to a value that other code has seen already, such as a parameter.
    pub(super) fn bind_given(&mut self, element: PatternElement, mode: Mode, value: Value) {
        self.bind_evaluated(element, mode, false, |_| value);
    }

    /// Binds an element to a value that is fetched for it alone.
    fn bind_element(&mut self, element: PatternElement, mode: Mode, fetch: impl FnOnce(&mut Self) -> Value) {
        self.bind_evaluated(element, mode, true, fetch);
    }

    /// Evaluates the element's target, then its value, and then if need be its default.
    fn bind_evaluated(
        &mut self,
        element: PatternElement,
        mode: Mode,
        is_new: bool,
        value: impl FnOnce(&mut Self) -> Value,
    ) {
        let target = if let Pattern::Target(target) = self.body[element.pattern] {
            Some(self.target(target))
        } else {
            self.target_inside_with(element.pattern).map(Some)
        };
        let mut value = value(self);
        if let Some(default) = element.default {
            let missing = self.is_undefined(value);
            value = self.replace_if(missing, value, |this| this.expr(default));
        }
        // What an element of an array or a default gives is a block's parameter, whose own prediction no pass trusts.
        let is_new = is_new && value.defining_op().is_some();
        let value = self.predict(value, self.predictions.pattern(element.pattern), is_new);
        let value = if let Pattern::Target(target) = self.body[element.pattern] {
            self.as_stored(target, value)
        } else {
            value
        };
        match target {
            Some(target) => target.into_iter().for_each(|target| self.write(&target, value)),
            None => self.bind(element.pattern, value, mode, None),
        }
    }

    fn bind_object(
        &mut self,
        object: Value,
        properties: &[(Key, PatternElement)],
        rest: Option<PatternId>,
        mode: Mode,
    ) {
        let mut taken = Vec::new();
        for (key, element) in properties {
            let key = self.key(key);
            taken.extend(rest.map(|_| self.key_value(&key)));
            self.bind_element(*element, mode, |this| match key {
                PropertyKey::Name(name) => this.build.get_property(name, object),
                PropertyKey::Value(key) => this.build.get_element(object, key),
            });
        }
        if let Some(pattern) = rest {
            self.bind_element(PatternElement { pattern, default: None }, mode, |this| {
                let others = this.empty_object();
                this.build.copy_properties(others, object, &taken);
                others
            });
        }
    }

    fn bind_array(
        &mut self,
        iteration: Value,
        elements: &[Option<PatternElement>],
        rest: Option<PatternId>,
        mode: Mode,
    ) {
        let done = self.build.variable("<done>");
        self.set_flag(done, false);
        let next = |this: &mut Self| this.next_or_empty(iteration, done);
        let bind_all = |this: &mut Self| {
            for element in elements {
                let Some(element) = element else {
                    next(this);
                    continue;
                };
                this.bind_element(*element, mode, |this| {
                    let value = next(this);
                    let ended = this.build.is_empty(value);
                    this.replace_if(ended, value, |this| this.build.undefined())
                });
            }
            rest.into_iter().for_each(|pattern| {
                this.bind_element(PatternElement { pattern, default: None }, mode, |this| this.remaining(next))
            });
        };
        let open = Open::Sync { iteration, done: Some(done) };
        let is_name = |pattern: PatternId| matches!(self.body[pattern], Pattern::Binding { .. });
        let cannot_throw =
            elements.iter().flatten().all(|it| it.default.is_none() && is_name(it.pattern)) && rest.is_none_or(is_name);
        if cannot_throw {
            bind_all(self)
        } else {
            self.closing(open, bind_all)
        }
        self.close(open);
    }

    fn set_flag(&mut self, variable: Value, truth: bool) {
        let truth = self.build.boolean(truth);
        self.build.store(variable, truth);
    }

    /// Steps an iteration that may have ended. One whose step throws counts as ended.
    fn next_or_empty(&mut self, iteration: Value, done: Value) -> Value {
        let was_done = self.build.load(done);
        let empty = self.build.empty();
        let goes_on = self.build.not(was_done);
        self.replace_if(goes_on, empty, |this| {
            this.set_flag(done, true);
            let value = this.build.step(iteration);
            let ended = this.build.is_empty(value);
            this.build.store(done, ended);
            value
        })
    }

    /// An array of all that `next` gives.
    fn remaining(&mut self, next: impl Fn(&mut Self) -> Value) -> Value {
        let array = self.build.array(&[]);
        let head = self.build.new_block();
        self.fall_into(head);
        let value = next(self);
        let ended = self.build.is_empty(value);
        self.unless(ended, |this| {
            this.build.append(array, value);
            this.build.jump(head, &[]);
        });
        array
    }
}
