//! The *annex*: the largest libraries under tsir's built-ins.
//!
//! The runtime is built twice: for the compiler's process, and as one optimised piece for executables. These libraries
//! would double the time of that, so they are built once, and the runtime reaches them by messages. Each *service* is one
//! function of C, which takes the name of an operation and its arguments as MessagePack. None can reach a program's heap,
//! so any may run on another thread.
//!
//! The built-ins' own code is TypeScript, in the front end's `platform` folder. It declares each service's operations.

mod crypto;
mod intl;
mod protocol;
mod temporal;
mod wasm;
mod zstandard;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use crate::protocol::Entry;
    pub use crate::{SERVICES, Service};
}

/// A group of operations that is linked into an executable as a whole, or not at all.
#[doc(hidden)]
pub struct Service {
    pub name: &'static str,
    /// What the linker calls its entry.
    pub symbol: &'static str,
    /// If there are any, it is linked only into a program that spells one of these names. They have spaces between.
    pub leads: &'static str,
    pub entry: protocol::Entry,
}

macro_rules! services {
    ($($name:literal $dispatch:path, $leads:literal;)*) => {
        #[doc(hidden)]
        pub static SERVICES: &[Service] = &[$({
            #[unsafe(export_name = concat!("tsir_annex_", $name))]
            unsafe extern "C" fn entry(
                request: *const u8,
                length: usize,
                reply: protocol::Reply,
                state: *mut std::ffi::c_void,
            ) {
                // SAFETY: the caller of an entry vouches for the same.
                unsafe { protocol::serve(request, length, reply, state, $dispatch) }
            }
            Service { name: $name, symbol: concat!("tsir_annex_", $name), leads: $leads, entry }
        },)*];
    };
}

services! {
    "CryptoCiphers" crypto::ciphers::dispatch, "Cipheriv Decipheriv createCipheriv createDecipheriv passphrase pfx subtle";
    "CryptoKeys" crypto::keys::dispatch, "ECDH Sign Verify createECDH createPrivateKey createPublicKey createSign \
        createVerify diffieHellman generateKeyPair generateKeyPairSync privateDecrypt privateEncrypt publicDecrypt \
        publicEncrypt sign subtle verify";
    "IcuCase" intl::case::dispatch, "";
    "IcuCurrencyNames" intl::currencies::dispatch, "DisplayNames currencyDisplay supportedValuesOf";
    "IcuDateRanges" intl::date_ranges::dispatch, "formatRange formatRangeToParts";
    "IcuDates" intl::dates::dispatch, "";
    "IcuDisplayNames" intl::display_names::dispatch, "";
    "IcuGraphemes" intl::segments::dispatch_graphemes, "";
    "IcuLists" intl::lists::dispatch, "";
    "IcuLocales" intl::locales::dispatch, "";
    "IcuNumbers" intl::numbers::dispatch, "";
    "IcuRegions" intl::regions::dispatch, "";
    "IcuRelativeTimes" intl::relative_times::dispatch, "";
    "IcuUnits" intl::units::dispatch, "DurationFormat Temporal unit";
    "IcuWords" intl::segments::dispatch_words, "sentence word";
    "IcuZoneNames" intl::zone_names::dispatch, "Temporal timeStyle timeZoneName";
    "TemporalRs" temporal::dispatch, "";
    "Wasmi" wasm::dispatch, "";
    "Zstandard" zstandard::dispatch, "ZstdCompress ZstdDecompress createZstdCompress createZstdDecompress zstdCompress \
        zstdCompressSync zstdDecompress zstdDecompressSync";
}
