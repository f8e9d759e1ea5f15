//! Direct `eval`, from the side of its caller, which hands it the scopes around the call as a chain of [`Layer`]s.
//!
//! A scope's variables stay where they are. Its layer has an *accessor*: a closure that reads and writes them. So the passes
//! see all that the text could do, and need not know of `eval`.

use tsir::internal::abi::text::{Caller, Layer, WRITE};
use tsir::internal::{FunctionKind, Prediction, Signature, Text, Value};

use super::Generator;
use super::frame::HomeObject;
use super::reference::Target;
use super::text::{MODULE, PRIVATE_IN, THIS};
use super::variables::Slot;
use crate::db::Language;
use crate::hir::*;
use crate::lower::COMMON_JS_NAMES;
use crate::syntax::{self, BodyId};

/// What an accessor can be asked to do.
enum Request {
    Read(Reference),
    Write(Reference),
    ReadPrivate(Reference),
    WritePrivate(Reference),
    HasPrivate(Reference),
    This,
    NewTarget,
    Home,
    SuperCall,
    Module,
}

impl Request {
    fn key(&self) -> String {
        match self {
            Self::Read(it) | Self::ReadPrivate(it) => it.name.to_string(),
            Self::Write(it) | Self::WritePrivate(it) => format!("{WRITE}{}", it.name),
            Self::HasPrivate(it) => format!("{PRIVATE_IN}{}", it.name),
            Self::This => THIS.into(),
            Self::NewTarget => Caller::NEW_TARGET.into(),
            Self::Home => Caller::HOME.into(),
            Self::SuperCall => Caller::SUPER_CALL.into(),
            Self::Module => MODULE.into(),
        }
    }
}

fn is_private(name: &Name) -> bool {
    name.starts_with('#')
}

pub(super) fn between_spaces<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
    Vec::from_iter(names.into_iter().map(|name| &**name)).join(" ")
}

impl Generator<'_> {
    /// A call whose callee is the name `eval`. It is an ordinary one unless that has its original value.
    pub(super) fn direct_eval(&mut self, expr: ExprId, call: &Call, scope: ScopeId) -> Value {
        let [callee, receiver] = self.callee(call.callee);
        let is_spread = call.arguments.iter().any(|argument| argument.spread);
        let (all, text) = if is_spread {
            let all = self.array(call.arguments.iter().copied().map(Some));
            let first = self.build.number(0.0);
            (vec![all], self.build.get_element(all, first))
        } else {
            let all = self.arguments(call);
            let text = all.first().copied().unwrap_or_else(|| self.build.undefined());
            (all, text)
        };
        let original = self.build.intrinsic("eval");
        let is_direct = self.build.strict_equal(callee, original);
        let evaluate = |this: &mut Self| {
            let (caller, chain) = this.surroundings(expr, scope);
            let caller = this.build.string(&*caller.0);
            this.at_call(expr, call.callee);
            this.call_text_compiler("evalIn", &[text, caller, chain])
        };
        self.choose(is_direct, evaluate, |this| {
            this.at_call(expr, call.callee);
            if is_spread {
                this.build.call_spread("eval", callee, receiver, all[0])
            } else {
                this.build.call("eval", callee, receiver, &all)
            }
        })
    }

    /// What is allowed at a call, and its chain.
    fn surroundings(&mut self, call: ExprId, scope: ScopeId) -> (Caller, Value) {
        let body = self.body;
        let outside = self.names_outside();
        let mut chain = match self.goal() {
            Some(_) => self.load_slot(Slot::With(ScopeId::ROOT)),
            None => self.build.undefined(),
        };
        chain = self.variables_layer(chain, "<outside>", ScopeId::ROOT, &outside);
        for scope in Vec::from_iter(body.scopes_from(scope)).into_iter().rev() {
            chain = self.scope_layers(chain, scope);
        }
        if self.frame.is_sloppy {
            let keys = between_spaces(self.lexical_names(scope));
            chain = self.layer(chain, Layer::Lexical, &keys, chain);
        }

        let mut requests = self.receiver_requests();
        let mut words = Vec::from_iter(requests.iter().map(Request::key));
        let receiver = self.frame.receiver;
        let is_in_field = body.is_in_initializer(scope) || (receiver.is_outer && self.caller_has(Caller::FIELD));
        words.extend(is_in_field.then(|| Caller::FIELD.into()));
        words.extend((!self.frame.is_sloppy).then(|| Caller::STRICT.into()));
        words.extend(
            self.caller().iter().flat_map(|it| it.0.split(' ')).filter(|it| it.starts_with('#')).map(String::from),
        );
        let inside = body.scopes_from(scope).flat_map(|scope| body[scope].bindings.keys());
        for name in inside.chain(&outside).filter(|name| is_private(name)) {
            let name = Reference { name: name.clone(), scope, anchor: body.anchor(call) };
            words.push(name.name.to_string());
            requests
                .extend([Request::ReadPrivate, Request::WritePrivate, Request::HasPrivate].map(|it| it(name.clone())));
        }
        (Caller(words.join(" ")), self.declared_layer(chain, &format!("<eval{}>", call.index()), &requests))
    }

    fn receiver_requests(&self) -> Vec<Request> {
        let receiver = self.frame.receiver;
        let is_derived = |function: FunctionId| self.body[function].construction.as_ref().is_some_and(|it| it.derived);
        let allowed = [
            (Request::NewTarget, receiver.function.is_some() || receiver.in_initializer),
            (Request::Home, !matches!(receiver.home, HomeObject::None)),
            (Request::SuperCall, receiver.function.is_some_and(is_derived) && !receiver.in_initializer),
        ];
        let allowed = allowed.into_iter().filter(|(request, is_allowed)| *is_allowed || self.inherits(&request.key()));
        [Request::This, Request::Module].into_iter().chain(allowed.map(|(request, _)| request)).collect()
    }

    /// The names that a function's body sees of its module and of its class.
    fn names_outside(&self) -> Vec<Name> {
        let file = self.id.file(self.db);
        let items = syntax::item_tree(self.db, file);
        let mut names = Vec::from_iter(COMMON_JS_NAMES.iter().filter(|_| items.is_transpiled).map(|it| it.0.into()));
        if matches!(self.body.root, Root::Function { .. }) && items.format == Format::Module {
            let module = syntax::body(self.db, BodyId::module(self.db, file));
            let scope = syntax::enclosing_class(self.db, self.id).map_or(ScopeId::ROOT, |class| module[class].scope);
            names.extend(module.scopes_from(scope).flat_map(|scope| module[scope].bindings.keys().cloned()));
        }
        names
    }

    /// The names that a `var` in a scope could not be hoisted past.
    fn lexical_names(&self, scope: ScopeId) -> Vec<&Name> {
        let body = self.body;
        let mut names = Vec::new();
        for scope in body.scopes_from(scope).filter(|&scope| body[scope].kind != ScopeKind::Catch) {
            let is_function_body = body[scope].kind == ScopeKind::FunctionBody;
            let is_lexical = |binding: &&Binding| match binding.storage {
                Some(Storage::Var | Storage::Function) => !is_function_body,
                // The call is then in an arrow's expression, and not among its parameters.
                _ if matches!(body[scope].kind, ScopeKind::Function(id) if body.has_simple_parameters(id)) => false,
                storage => storage.is_some(),
            };
            names.extend(body[scope].bindings.values().map(|&it| &body[it]).filter(is_lexical).map(|it| &it.name));
            if body.open_scopes.contains(&scope) {
                break;
            }
        }
        names
    }

    fn scope_layers(&mut self, chain: Value, scope: ScopeId) -> Value {
        let body = self.body;
        if body[scope].kind == ScopeKind::With {
            let object = self.load_slot(Slot::With(scope));
            return self.layer(chain, Layer::With, "", object);
        }
        let scopes = indexmap::IndexSet::from([scope, body.members_of_block(scope)]);
        let names = Vec::from_iter(scopes.into_iter().flat_map(|scope| body[scope].bindings.keys().cloned()));
        let chain = self.variables_layer(chain, &format!("<scope{}>", scope.index()), scope, &names);
        if scope == ScopeId::ROOT || !body.open_scopes.contains(&scope) {
            return chain;
        }
        // Simple parameters are in the same environment as the function's variables.
        let is_shared =
            |&outer: &ScopeId| matches!(body[outer].kind, ScopeKind::Function(id) if body.has_simple_parameters(id));
        let parameters = body[scope].parent.filter(is_shared).into_iter().flat_map(|outer| body[outer].bindings.keys());
        let object = self.load_slot(Slot::With(scope));
        self.layer(chain, Layer::Variables, &between_spaces(names.iter().chain(parameters)), object)
    }

    /// A layer for those of some names that are variables at run time.
    pub(super) fn variables_layer(&mut self, chain: Value, path: &str, scope: ScopeId, names: &[Name]) -> Value {
        let file = self.id.file(self.db);
        let items = syntax::item_tree(self.db, file);
        let exists = |name: &Reference| match self.names.access(name) {
            // TypeScript drops the imports that are not used.
            Some(access) if access.storage == Storage::Import => {
                file.language(self.db) == Language::JavaScript || items.used_imports.contains(&name.name)
            }
            Some(_) => !is_private(&name.name),
            None => items.is_transpiled && COMMON_JS_NAMES.iter().any(|it| name.name == it.0),
        };
        let names = names.iter().map(|name| Reference { name: name.clone(), scope, anchor: Anchor::default() });
        let requests = names.filter(exists).flat_map(|name| [Request::Read(name.clone()), Request::Write(name)]);
        self.declared_layer(chain, path, &Vec::from_iter(requests))
    }

    fn declared_layer(&mut self, chain: Value, path: &str, requests: &[Request]) -> Value {
        if requests.is_empty() {
            return chain;
        }
        let path = Name::from(format!("{}.{path}", self.id.key(self.db).0));
        let captures = self.accessors.get(&path).cloned().unwrap_or_else(|| self.accessor(&path, requests));
        let variables = Vec::from_iter(captures.iter().map(|&slot| self.variable_of(slot)));
        let accessor = self.build.closure(self.symbol(&path), &variables);
        self.accessors.insert(path, captures);
        self.layer(chain, Layer::Declared, &Vec::from_iter(requests.iter().map(Request::key)).join(" "), accessor)
    }

    fn layer(&mut self, chain: Value, layer: Layer, keys: &str, target: Value) -> Value {
        let arguments = [chain, self.build.number(f64::from(layer as u8)), self.build.string(keys), target];
        self.call_text_compiler("layer", &arguments)
    }

    /// Generates an accessor, and gives what it captures.
    fn accessor(&mut self, path: &str, requests: &[Request]) -> Vec<Slot> {
        // Calls that run earlier may share it.
        let initialized = std::mem::take(&mut self.initialized);
        let signature = Signature::new(FunctionKind::Method, Text::default(), 0);
        let captures = self.in_frame(path, signature, None, self.frame.receiver, |this| {
            let [position, first, second] =
                [Prediction::Number, Prediction::Any, Prediction::Any].map(|it| this.parameter(it));
            this.serve_one_of(requests, 0, position, [first, second]);
        });
        self.initialized = initialized;
        captures
    }

    /// Serves the one of some requests that has a position, which it finds by halving them. The first is at `start`.
    fn serve_one_of(&mut self, requests: &[Request], start: usize, position: Value, values: [Value; 2]) {
        if let [request] = requests {
            let result = self.serve(request, values);
            return self.build.ret(result);
        }
        let (lower, upper) = requests.split_at(requests.len() / 2);
        let middle = self.build.number((start + lower.len()) as f64);
        let is_lower = self.build.less(position, middle);
        self.when(is_lower, |this| this.serve_one_of(lower, start, position, values));
        self.serve_one_of(upper, start + lower.len(), position, values);
    }

    fn serve(&mut self, request: &Request, [first, second]: [Value; 2]) -> Value {
        match request {
            Request::Read(name) => {
                let target = self.lexical_target(name);
                self.read(&target)
            }
            Request::Write(name) => {
                let target = self.lexical_target(name);
                // The second value says whether the text is sloppy, which cannot change a function's own name and is not told so.
                match &target {
                    Target::Binding { access, .. } if access.storage == Storage::Callee => {
                        self.unless(second, |this| this.write(&target, first))
                    }
                    _ => self.write(&target, first),
                }
                first
            }
            Request::ReadPrivate(name) => self.read_private(first, name),
            Request::WritePrivate(name) => {
                self.write_private(first, name, second);
                second
            }
            Request::HasPrivate(name) => self.has_private(first, name),
            Request::This => self.this(),
            Request::NewTarget => self.new_target(Anchor::default()),
            Request::Home => self.home(Anchor::default()),
            Request::SuperCall if self.inherits(Caller::SUPER_CALL) => self.use_key(Caller::SUPER_CALL, &[first]),
            Request::SuperCall => self.super_call(Anchor::default(), |this, [parent, new_target]| {
                this.build.construct_spread("super", parent, new_target, first)
            }),
            Request::Module => self.module_record(),
        }
    }
}
