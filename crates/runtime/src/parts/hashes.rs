//! Hash functions, and random bytes.

use digest::Digest;
use digest::common::BlockSizeUser;

use crate::builtins::binary;
use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("names", 0, |cx, _| Ok(Array::of_texts(cx, ALGORITHMS.iter().map(|it| it.0)).into())),
    Method::new("start", 1, |cx, call| {
        let name = call.argument(0).to_text(cx)?;
        Ok(ALGORITHMS.iter().find(|it| it.0 == name).map_or(Value::UNDEFINED, |(_, start)| hold(cx, start())))
    }),
    Method::new("copy", 1, |cx, call| Ok(state(cx, call)?.borrow().copy()).map(|copy| hold(cx, copy))),
    Method::new("update", 2, |cx, call| {
        state(cx, call)?.borrow_mut().update(binary::bytes_of(cx, call.argument(1))?);
        Ok(Value::UNDEFINED)
    }),
    Method::new("digest", 1, |cx, call| {
        Ok(state(cx, call)?.borrow().digest()).and_then(|it| binary::buffer_of(cx, &it))
    }),
    Method::new("blockSize", 1, |cx, call| Ok(state(cx, call)?.borrow().block_size().into())),
    Method::new("fillRandomly", 1, |cx, call| {
        let filled = binary::fill_bytes(cx, call.argument(0), getrandom::fill)?;
        filled.map(Value::from).map_err(|error| cx.error(Builtin::Error, &error.to_string()))
    }),
];

type Start = fn() -> Box<dyn Hasher>;

const ALGORITHMS: &[(&str, Start)] = &[
    ("md5", start::<md5::Md5>),
    ("ripemd160", start::<ripemd::Ripemd160>),
    ("sha1", start::<sha1::Sha1>),
    ("sha224", start::<sha2::Sha224>),
    ("sha256", start::<sha2::Sha256>),
    ("sha3-224", start::<sha3::Sha3_224>),
    ("sha3-256", start::<sha3::Sha3_256>),
    ("sha3-384", start::<sha3::Sha3_384>),
    ("sha3-512", start::<sha3::Sha3_512>),
    ("sha384", start::<sha2::Sha384>),
    ("sha512", start::<sha2::Sha512>),
    ("sha512-224", start::<sha2::Sha512_224>),
    ("sha512-256", start::<sha2::Sha512_256>),
];

trait Hasher {
    fn update(&mut self, bytes: &[u8]);
    fn copy(&self) -> Box<dyn Hasher>;
    fn digest(&self) -> Vec<u8>;
    fn block_size(&self) -> usize;
}

impl<D: Digest + BlockSizeUser + Clone + 'static> Hasher for D {
    fn update(&mut self, bytes: &[u8]) {
        Digest::update(self, bytes);
    }

    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }

    fn digest(&self) -> Vec<u8> {
        self.clone().finalize().to_vec()
    }

    fn block_size(&self) -> usize {
        <D as BlockSizeUser>::block_size()
    }
}

fn start<D: Hasher + Default + 'static>() -> Box<dyn Hasher> {
    Box::new(D::default())
}

struct State(RefCell<Box<dyn Hasher>>);

trace_fields!(State);

impl Payload for State {}

fn hold(cx: &mut Context, hasher: Box<dyn Hasher>) -> Value {
    Object::holding(cx, State(RefCell::new(hasher))).into()
}

fn state<'a>(cx: &mut Context, call: &Call) -> Completion<&'a RefCell<Box<dyn Hasher>>> {
    call.held::<State>(cx, 0).map(|state| &state.0)
}
