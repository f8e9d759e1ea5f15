//! All that a pass can ask about the rest of the program.
//!
//! A pass's result depends only on its function and on these answers. So the questions are noted, and a result from an
//! earlier build holds if they still get the same answers.

use std::cell::RefCell;
use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Birth, Contents, Facts, Heat, Member, PredictedCall};
use crate::data::{Layout, Prediction, Primitive, Symbol, Text};
use crate::feedback::FunctionFeedback;
use crate::packed::Packed;
use crate::passes::Level;
use crate::summary::Outline;

/// The facts, as some passes see them.
pub(crate) struct Inquiry<'f> {
    facts: &'f Facts,
    asked: RefCell<IndexSet<Question, FxBuildHasher>>,
}

/// The questions that some passes have asked, and a hash of the answers.
#[derive(Serialize, Deserialize)]
pub(crate) struct Reliance {
    questions: Vec<Question>,
    answers: u128,
}

impl Reliance {
    /// Whether the answers are the same for these facts.
    pub fn holds(&self, facts: &Facts) -> bool {
        hash_answers(&self.questions, facts) == self.answers
    }
}

fn hash_answers(questions: &[Question], facts: &Facts) -> u128 {
    let mut hasher = Xxh3Default::new();
    questions.iter().for_each(|question| question.hash_answer(facts, &mut hasher));
    hasher.digest128()
}

impl<'f> Inquiry<'f> {
    pub fn new(facts: &'f Facts) -> Self {
        Self { facts, asked: RefCell::default() }
    }

    pub fn finish(self) -> Reliance {
        let questions = Vec::from_iter(self.asked.into_inner());
        Reliance { answers: hash_answers(&questions, self.facts), questions }
    }
}

macro_rules! questions {
    (|$facts:ident| $(
        $(#[doc = $doc:literal])+
        fn $name:ident($($parameter:ident: $ty:ty),*) -> $answer:ty $body:block
    )*) => { pastey::paste! {
        #[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
        enum Question { $([<$name:camel>]($($ty),*),)* }

        impl Question {
            fn hash_answer(&self, facts: &Facts, hasher: &mut Xxh3Default) {
                match self { $(Self::[<$name:camel>]($($parameter),*) => $name(facts, $($parameter),*).hash(hasher),)* }
            }
        }

        $(fn $name($facts: &Facts, $($parameter: &$ty),*) -> $answer $body)*

        impl Inquiry<'_> {$(
            $(#[doc = $doc])+
            pub fn $name(&self, $($parameter: &$ty),*) -> $answer {
                self.asked.borrow_mut().insert(Question::[<$name:camel>]($(Clone::clone($parameter)),*));
                $name(self.facts, $($parameter),*)
            }
        )*}
    } };
}

questions! { |facts|
    /// How hard to optimise.
    fn level() -> Level { facts.level }
    /// Whether a debugger is to see the variables.
    fn shows_variables() -> bool { facts.shows_variables }
    /// Whether the program has come straight from the front end.
    fn is_trusted() -> bool { facts.is_trusted }

    /// Whether the program keeps a function.
    fn has_function(function: Symbol) -> bool { facts.has_function(function) }
    /// Whether the program keeps a global.
    fn has_global(global: Symbol) -> bool { facts.has_global(global) }
    /// Whether a function runs at most once in all.
    fn runs_once(function: Symbol) -> bool { facts.globals().runs_once(function) }
    /// What a global probably holds, if it can be a variable of the one function that uses it.
    fn local(global: Symbol) -> Option<Prediction> { facts.declared.get(global).filter(|_| facts.is_local(global)).cloned() }
    /// The constant that a global holds unless it is still `empty`.
    fn constant(global: Symbol) -> Option<Primitive> { facts.globals().constant(global).cloned() }
    /// What a global holds, if it is stored to just once in all.
    fn settled(global: Symbol) -> Option<Contents> { facts.globals().settled(global).cloned() }

    /// For each variable that a function captures, whether it may still change, and so must be kept in a record.
    fn records(function: Symbol) -> Vec<bool> { facts.captures().records(&facts.summaries, function) }
    /// The name of each variable that a function captures.
    fn captured_names(function: Symbol) -> Vec<Option<Text>> { facts.captures().names(&facts.summaries, function) }

    /// How a constructor is to give its instance its fields.
    fn birth(constructor: Symbol) -> Option<Birth> { facts.births().get(constructor).cloned() }
    /// Whether a function is the constructor of a class that the program defines.
    fn is_class(function: Symbol) -> bool { facts.classes().has(function) }
    /// The class that a class extends.
    fn parent(class: Symbol) -> Option<Symbol> { facts.classes().parent(class).cloned() }
    /// The layout of a class's instances.
    fn layout(class: Symbol) -> Option<Layout> { facts.classes().layout(&facts.summaries, class).cloned() }
    /// The layout that an object with all these keys probably has.
    fn layout_with(keys: Arc<[Text]>) -> Option<Layout> { facts.layouts().with_keys(keys).cloned() }
    /// About how many properties a class's instances get.
    fn instance_slots(class: Symbol) -> u32 { facts.classes().instance_slots(&facts.summaries, class) }
    /// What a class's instances inherit under a name.
    fn inherited(class: Symbol, name: Text) -> Option<Member> { facts.classes().inherited(class, name).cloned() }
    /// What instances of a class or its subclasses, or with none of any class, may inherit under a name.
    fn candidates(class: Option<Symbol>, name: Text) -> Vec<Member> {
        facts.classes().candidates(class.as_ref(), name).into_iter().cloned().collect()
    }
    /// The entry of the shapes' method tables that is kept for a name.
    fn method_entry(name: Text) -> Option<i64> { facts.classes().method_entry(name) }
    /// Whether the layout of any class claims that a property of this name holds a number.
    fn may_be_claimed(name: Text) -> bool { facts.classes().may_be_claimed(name) }
    /// Whether anything defines an accessor under a name.
    fn may_be_accessor(name: Text) -> bool { facts.classes().may_be_accessor(name) }

    /// What a function's ops have been seen to meet.
    fn feedback(function: Symbol) -> Option<Arc<FunctionFeedback>> { facts.feedback.of(function).cloned() }
    /// Whether a function's fast copy is to stay fast where the program does what it has not been seen to do.
    fn is_cautious(function: Symbol) -> bool { facts.tiers().cautious.contains(function) }
    /// Whether the program is running meanwhile, and waits for its fast copies.
    fn is_running() -> bool { facts.tiers().is_running }
    /// Whether the feedback is another program's.
    fn is_borrowed() -> bool { facts.feedback.is_borrowed() }
    /// How many calls inlining must have been seen to save, for each op that it copies.
    fn inlining_price() -> u64 { facts.feedback.inlining_price() }
    /// What a function's calls probably reach.
    fn calls_in(function: Symbol) -> Vec<PredictedCall> { facts.calls_in(function) }
    /// What each place of a function's flow graph probably holds.
    fn predictions_in(function: Symbol) -> Vec<Prediction> { facts.predictions_in(function) }
    /// Whether a function may well run often, and yet gets no fast copy.
    fn is_warm(function: Symbol) -> bool { facts.is_warm(function) }
    /// Whether a function's code outside its loops runs too seldom to be worth any effort.
    fn only_loops_repeat(function: Symbol) -> bool {
        facts.globals().runs_once(function) || facts.tiers().continuations.contains(function)
    }
    /// How often a function is likely to run, if that is often enough for a fast copy.
    fn heat(function: Symbol) -> Option<Heat> { facts.tiers().hot.get(function).copied() }
    /// What a caller needs to know of a function, if that gets a fast copy.
    fn outline(function: Symbol) -> Option<Outline> { facts.models.get(function).and_then(|it| it.summary().outline.clone()) }
    /// The ops of such a function, to inline them.
    fn model(function: Symbol) -> Option<Packed> { facts.models.get(function).cloned() }

    /// Whether a value of unknown type in a file may well be a bigint.
    fn has_bigints(file: Arc<str>) -> bool { facts.risks().bigint_files.contains(file) }
    /// Whether the program, outside its packages, may make proxies or accessors whose names are not known.
    fn has_hidden_accessors() -> bool { facts.risks().has_hidden_accessors }
    /// Whether the program, outside its packages, makes arrays of numbers whose kind does not say so: frozen ones, or
    /// ones of holes that it does not fill at once.
    fn has_mixed_arrays() -> bool { facts.risks().has_mixed_arrays }
    /// Whether the program may freeze arrays.
    fn has_frozen_arrays() -> bool { facts.risks().has_frozen_arrays }
}
