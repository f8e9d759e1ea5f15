//! Other crates' ops.

use pliron::context::{Context, Ptr};
use pliron::op::{Op, OpId};
use pliron::operation::Operation;

use super::ops::ConcreteOpInfo;
use crate::code::{BlockId, Symbol};
use crate::verify::Fault;

/// Makes known an op that was defined with `#[pliron_op]`, so that it can be parsed and can outlast built-in passes.
///
/// Such an op takes values of the language, gives at most one, and has any pliron attributes but no regions or
/// successors. It is taken to have any effect, and if it has a result it may throw. As text it reads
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

    pub(super) fn find(name: &str) -> Option<ConcreteOpInfo> {
        REGISTERED.iter().find(|it| (it.id)().to_string() == name).map(|it| (it.concrete)())
    }
}

/// Another crate's op, and where it is in the dense form.
pub(super) struct Placed {
    pub op: Ptr<Operation>,
    pub function: Symbol,
    pub inst: (BlockId, usize),
}

impl Placed {
    /// Runs the op's own verifier, after those of its interfaces.
    pub fn verify(&self, context: &Context) -> Result<(), Fault> {
        let op = Operation::get_op_dyn(self.op, context);
        let verdict = op.op_ref().verify_interfaces(context).and_then(|()| op.op_ref().verify(context));
        verdict.map_err(|error| Fault::at(&self.function, self.inst, error.err.to_string()))
    }
}
