//! Hash functions, keys that are derived from passwords, and random bytes.

use digest::common::BlockSizeUser;
use digest::{Digest, ExtendableOutput, Update};
use shake::Shake;

use crate::builtins::binary;
use crate::builtins::prelude::*;
use crate::node::pool::unless_stopped;

pub const METHODS: &[Method] = &[
    Method::new("start", 1, |cx, call| {
        let name = call.argument(0).to_text(cx)?;
        Ok(ALGORITHMS.iter().find(|it| it.0 == name).map_or(Value::UNDEFINED, |(_, start)| hold(cx, start())))
    }),
    Method::new("copy", 1, |cx, call| Ok(state(cx, call, 0)?.borrow().copy()).map(|copy| hold(cx, copy))),
    Method::new("update", 2, |cx, call| {
        let mut hasher = state(cx, call, 0)?.borrow_mut();
        let mut stretches = binary::bytes_of(cx, call.argument(1))?.chunks(1 << 20);
        stretches.try_for_each(|stretch| cx.poll().map(|()| hasher.update(stretch))).map(Value::from)
    }),
    Method::new("digest", 2, |cx, call| {
        let hasher = state(cx, call, 0)?.borrow().copy();
        binary::fill_bytes(cx, call.argument(1), |output| hasher.finish(output)).map(Value::from)
    }),
    Method::new("size", 1, |cx, call| Ok(state(cx, call, 0)?.borrow().size().into())),
    Method::new("blockSize", 1, |cx, call| Ok(state(cx, call, 0)?.borrow().block_size().into())),
    Method::new("stretch", 4, stretch),
    Method::new("scrypt", 6, scrypt),
    Method::new("fillRandomly", 1, |cx, call| {
        let filled = binary::fill_bytes(cx, call.argument(0), getrandom::fill)?;
        filled.map(Value::from).map_err(|error| cx.error(Builtin::Error, &error.to_string()))
    }),
];

type Start = fn() -> Box<dyn Hasher>;

const ALGORITHMS: &[(&str, Start)] = &[
    ("blake2b512", fixed::<blake2::Blake2b512>),
    ("blake2s256", fixed::<blake2::Blake2s256>),
    ("keccak-224", fixed::<sha3::Keccak224>),
    ("keccak-256", fixed::<sha3::Keccak256>),
    ("keccak-384", fixed::<sha3::Keccak384>),
    ("keccak-512", fixed::<sha3::Keccak512>),
    ("md5", fixed::<md5::Md5>),
    ("ripemd160", fixed::<ripemd::Ripemd160>),
    ("sha1", fixed::<sha1::Sha1>),
    ("sha224", fixed::<sha2::Sha224>),
    ("sha256", fixed::<sha2::Sha256>),
    ("sha3-224", fixed::<sha3::Sha3_224>),
    ("sha3-256", fixed::<sha3::Sha3_256>),
    ("sha3-384", fixed::<sha3::Sha3_384>),
    ("sha3-512", fixed::<sha3::Sha3_512>),
    ("sha384", fixed::<sha2::Sha384>),
    ("sha512", fixed::<sha2::Sha512>),
    ("sha512-224", fixed::<sha2::Sha512_224>),
    ("sha512-256", fixed::<sha2::Sha512_256>),
    ("shake128", || Box::new(shake::Shake128::default())),
    ("shake256", || Box::new(shake::Shake256::default())),
    ("sm3", fixed::<sm3::Sm3>),
];

trait Hasher {
    fn update(&mut self, bytes: &[u8]);
    fn copy(&self) -> Box<dyn Hasher>;
    /// Writes as much of the digest as `output` has room for.
    fn finish(self: Box<Self>, output: &mut [u8]);
    /// The length of the digest. If any length can be had, it is the usual one.
    fn size(&self) -> usize;
    fn block_size(&self) -> usize;
}

/// A hash whose digest has one length.
struct Fixed<D>(D);

impl<D: Digest + BlockSizeUser + Clone + 'static> Hasher for Fixed<D> {
    fn update(&mut self, bytes: &[u8]) {
        Digest::update(&mut self.0, bytes);
    }

    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(Self(self.0.clone()))
    }

    fn finish(self: Box<Self>, output: &mut [u8]) {
        output.iter_mut().zip(self.0.finalize()).for_each(|(place, byte)| *place = byte);
    }

    fn size(&self) -> usize {
        <D as Digest>::output_size()
    }

    fn block_size(&self) -> usize {
        <D as BlockSizeUser>::block_size()
    }
}

fn fixed<D: Digest + BlockSizeUser + Clone + 'static>() -> Box<dyn Hasher> {
    Box::new(Fixed(D::new()))
}

impl<const RATE: usize> Hasher for Shake<RATE> {
    fn update(&mut self, bytes: &[u8]) {
        Update::update(self, bytes);
    }

    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }

    fn finish(self: Box<Self>, output: &mut [u8]) {
        self.finalize_xof_into(output);
    }

    /// Its strength, which is half of what the rate leaves of Keccak's 200 bytes.
    fn size(&self) -> usize {
        (200 - RATE) / 2
    }

    fn block_size(&self) -> usize {
        RATE
    }
}

/// The inner loop of [PBKDF2](https://www.rfc-editor.org/rfc/rfc8018#section-5.2). It is given the two keyed halves of
/// an HMAC, the first round's output and the number of further rounds, and adds their outputs to the first.
fn stretch(cx: &mut Context, call: &Call) -> Completion {
    let rounds = call.argument(3).to_length(cx)?;
    let halves = [state(cx, call, 0)?.borrow(), state(cx, call, 1)?.borrow()];
    let signal = cx.signal.clone();
    let add_rounds = |block: &mut [u8]| {
        let mut last = block.to_vec();
        for _ in (0..rounds).take_while(|_| !signal.is_raised()) {
            for half in &halves {
                let mut hasher = half.copy();
                hasher.update(&last);
                hasher.finish(&mut last);
            }
            block.iter_mut().zip(&last).for_each(|(sum, byte)| *sum ^= byte);
        }
    };
    binary::fill_bytes(cx, call.argument(2), add_rounds).and_then(|()| cx.poll()).map(Value::from)
}

/// It takes the password, the salt, the place for the key and the three costs, and says whether those are valid.
fn scrypt(cx: &mut Context, call: &Call) -> Completion {
    let log_cost = call.argument(3).to_length(cx)? as u8;
    let block_size = call.argument(4).to_length(cx)? as u32;
    let parallelism = call.argument(5).to_length(cx)? as u32;
    let Ok(costs) = scrypt::Params::new(log_cost, block_size, parallelism) else { return Ok(false.into()) };
    let password = binary::bytes_of(cx, call.argument(0))?.to_vec();
    let salt = binary::bytes_of(cx, call.argument(1))?.to_vec();
    let mut key = binary::bytes_of(cx, call.argument(2))?.to_vec();
    let blocks = (1usize << log_cost).saturating_add(parallelism as usize);
    cx.afford(blocks.saturating_mul(128 * block_size as usize))?;
    let derive = move || (key.is_empty() || scrypt::scrypt(&password, &salt, &costs, &mut key).is_ok()).then_some(key);
    let Some(key) = unless_stopped(cx, derive)? else { return Ok(false.into()) };
    binary::fill_bytes(cx, call.argument(2), |place| place.copy_from_slice(&key)).map(|()| true.into())
}

struct State(RefCell<Box<dyn Hasher>>);

trace_fields!(unsafe State);

impl Payload for State {}

fn hold(cx: &mut Context, hasher: Box<dyn Hasher>) -> Value {
    Object::holding(cx, State(RefCell::new(hasher))).into()
}

fn state<'a>(cx: &mut Context, call: &Call, position: usize) -> Completion<&'a RefCell<Box<dyn Hasher>>> {
    call.held::<State>(cx, position).map(|state| &state.0)
}
