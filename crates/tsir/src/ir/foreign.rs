//! Other crates' ops.

use pliron::op::{Op, OpId};

use crate::dialect::ops::ConcreteOpInfo;

/// Makes known an op that was defined with `#[pliron_op]`, so that [`Module::parse`](crate::Module::parse) can read it.
///
/// Such an op may have operands and results of any types, any pliron attributes, and regions, but no successors. Unless
/// it implements [`EffectsInterface`](crate::EffectsInterface), it is taken to have any effect. As text it reads
/// `%2 = math.fma %0, %1 [key: attribute]`.
///
/// ```
/// use pliron::derive::pliron_op;
///
/// #[pliron_op(name = "random.coin", format, verifier = "succ")]
/// struct CoinOp;
///
/// tsir::register_op!(CoinOp);
///
/// let mut module = tsir::Module::new();
/// let mut build = module.at_end(module.main().entry(&module));
/// let coin = build.custom::<CoinOp>(&[]);
/// build.ret(coin);
///
/// let text = module.to_text(tsir::TextOptions::new());
/// assert_eq!(tsir::Module::parse("coin.tsir", &text)?.ops::<CoinOp>().len(), 1);
/// # Ok::<(), tsir::Error>(())
/// ```
#[macro_export]
macro_rules! register_op {
    ($op:ty) => {
        const _: () = {
            #[$crate::pliron::linkme::distributed_slice($crate::internal::REGISTERED)]
            #[linkme(crate = $crate::pliron::linkme)]
            static REGISTRATION: $crate::internal::Registration = $crate::internal::Registration::of::<$op>();
        };
    };
}

/// What [`register_op`] records.
pub struct Registration {
    id: fn() -> OpId,
    concrete: fn() -> ConcreteOpInfo,
}

/// The linker gathers them.
#[pliron::linkme::distributed_slice]
#[linkme(crate = pliron::linkme)]
pub static REGISTERED: [Registration];

impl Registration {
    /// That of one op.
    pub const fn of<T: Op>() -> Self {
        Self { id: T::get_opid_static, concrete: T::get_concrete_op_info }
    }

    pub(crate) fn find(name: &str) -> Option<ConcreteOpInfo> {
        REGISTERED.iter().find(|it| (it.id)().to_string() == name).map(|it| (it.concrete)())
    }
}
