//! The annex's side of its messages. The runtime's is in its `bindings/annex`, and its `abi/annex.rs` has the format.

use std::any::Any;
use std::ffi::c_void;
use std::fmt::Display;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use serde_bytes::ByteBuf as Bytes;

/// Takes the caller's state, and the answer.
pub type Reply = unsafe extern "C" fn(*mut c_void, *const u8, usize);
/// Takes a request, and calls the reply once before it returns.
pub type Entry = unsafe extern "C" fn(*const u8, usize, Reply, *mut c_void);

const HANDLE: i8 = 1;
const LOAN: i8 = 2;
const RECALL: i8 = 3;

/// What a program gets thrown.
#[derive(Debug, Serialize)]
pub struct Fault {
    class: &'static str,
    message: String,
}

pub type Fallible<T> = Result<T, Fault>;

impl Fault {
    pub fn error(message: impl Display) -> Self {
        Self { class: "Error", message: message.to_string() }
    }

    pub fn range(message: impl Display) -> Self {
        Self { class: "RangeError", ..Self::error(message) }
    }

    pub fn of_type(message: impl Display) -> Self {
        Self { class: "TypeError", ..Self::error(message) }
    }
}

/// A function of its arguments, which come as a tuple.
pub trait Operation<Arguments> {
    fn run(self, arguments: &[u8]) -> Fallible<Vec<u8>>;
}

macro_rules! operations_of {
    ($(($($argument:ident: $type:ident),+))*) => {$(
        impl<Function, Answer, $($type),+> Operation<($($type,)+)> for Function
        where
            Function: FnOnce($($type),+) -> Fallible<Answer>,
            Answer: Serialize,
            $($type: DeserializeOwned,)+
        {
            fn run(self, arguments: &[u8]) -> Fallible<Vec<u8>> {
                let ($($argument,)+) = rmp_serde::from_slice(arguments).map_err(Fault::of_type)?;
                rmp_serde::to_vec_named(&(true, self($($argument),+)?)).map_err(Fault::error)
            }
        }
    )*};
}

operations_of! { (a: A) (a: A, b: B) (a: A, b: B, c: C) (a: A, b: B, c: C, d: D) (a: A, b: B, c: C, d: D, e: E) }

/// Defines the function that runs a service's operations by their names.
macro_rules! operations {
    ($dispatch:ident: $($name:literal => $function:expr,)*) => {
        pub fn $dispatch(operation: &str, arguments: &[u8]) -> $crate::protocol::Fallible<Vec<u8>> {
            match operation {
                $($name => $crate::protocol::Operation::run($function, arguments),)*
                _ => Err($crate::protocol::Fault::of_type(format_args!("there is no operation `{operation}`"))),
            }
        }
    };
}

pub(crate) use operations;

/// Answers one request. A panic in a library becomes an error of the program's.
///
/// # Safety
/// The request must have that many bytes, each handle in it must be alive, and `reply` must accept the state.
pub unsafe fn serve(
    request: *const u8,
    length: usize,
    reply: Reply,
    state: *mut c_void,
    dispatch: fn(&str, &[u8]) -> Fallible<Vec<u8>>,
) {
    // SAFETY: the caller vouches for the bytes.
    let mut request = unsafe { std::slice::from_raw_parts(request, length) };
    let run = || {
        let operation: String = rmp_serde::from_read(&mut request).map_err(Fault::of_type)?;
        dispatch(&operation, request)
    };
    let outcome = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err(Fault::error("a library has failed")));
    let answer = outcome.unwrap_or_else(|fault| rmp_serde::to_vec(&(false, fault)).expect("it is only text"));
    // SAFETY: the caller vouches for the reply, and the answer outlasts it.
    unsafe { reply(state, answer.as_ptr(), answer.len()) }
}

/// One of MessagePack's extensions, whose bytes are some words.
#[derive(Serialize, Deserialize)]
#[serde(rename = "_ExtStruct")]
struct Extension((i8, Bytes));

impl Extension {
    fn of(kind: i8, words: &[usize]) -> Self {
        Self((kind, Bytes::from(Vec::from_iter(words.iter().flat_map(|word| word.to_ne_bytes())))))
    }
}

type Held = Arc<dyn Any + Send + Sync>;

/// State that a program holds as an opaque object. It is dropped when that is collected.
pub struct Handle<T>(Arc<T>);

/// The same for state that changes.
pub type Shared<T> = Handle<Mutex<T>>;

impl<T> Handle<T> {
    pub fn new(state: T) -> Self {
        Self(Arc::new(state))
    }
}

impl<T> Shared<T> {
    pub fn of(state: T) -> Self {
        Self::new(Mutex::new(state))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

unsafe extern "C" fn release(held: *mut Held) {
    // SAFETY: the runtime calls this once for each handle that it is given.
    drop(unsafe { Box::from_raw(held) });
}

impl<T: Send + Sync + 'static> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let held = Box::into_raw(Box::new(self.0.clone() as Held));
        Extension::of(HANDLE, &[held.expose_provenance(), release as *const () as usize]).serialize(serializer)
    }
}

impl<'de, T: Send + Sync + 'static> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Extension((_, bytes)) = Extension::deserialize(deserializer)?;
        let address = bytes.first_chunk().map(|&word| usize::from_ne_bytes(word));
        let address = address.ok_or_else(|| D::Error::custom("a handle is missing"))?;
        // SAFETY: the runtime writes an extension only for a handle, which it keeps alive until the answer.
        let held = unsafe { &*std::ptr::with_exposed_provenance::<Held>(address) };
        held.clone().downcast().map(Self).map_err(|_| D::Error::custom("a handle is of another kind"))
    }
}

/// Bytes that the handle in an operation's first argument owns, and that the program gets as an `ArrayBuffer`. A later
/// loan under the same key gives the same buffer, until an answer has a [`Recall`] of that key.
pub struct Loan {
    key: usize,
    bytes: *mut [u8],
}

impl Loan {
    /// # Safety
    /// The bytes must stay where they are, but for an operation on the same handle whose answer recalls them.
    pub unsafe fn new(key: usize, bytes: &mut [u8]) -> Self {
        Self { key, bytes }
    }
}

impl Serialize for Loan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Extension::of(LOAN, &[self.key, self.bytes.expose_provenance(), self.bytes.len()]).serialize(serializer)
    }
}

/// Detaches the buffer of the [`Loan`] that has this key.
pub struct Recall(pub usize);

impl Serialize for Recall {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Extension::of(RECALL, &[self.0]).serialize(serializer)
    }
}
