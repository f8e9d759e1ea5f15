//! Whether this machine's processor has what some code needs.

/// Whether it lacks an extension that LLVM has this name for. Those that are not listed are for the system's use, or are
/// used only by code that asks for them by name.
#[cfg(target_arch = "x86_64")]
pub(crate) fn lacks(extension: &str) -> bool {
    macro_rules! lacks {
        ($($name:tt)*) => {
            match extension {
                "bmi" => !is_x86_feature_detected!("bmi1"),
                $($name => !is_x86_feature_detected!($name),)*
                _ => false,
            }
        };
    }

    lacks! {
        "sse3" "ssse3" "sse4.1" "sse4.2" "sse4a" "popcnt" "tbm" "adx"
        "avx" "avx2" "bmi2" "f16c" "fma" "lzcnt" "movbe" "gfni" "avxvnni" "avxifma" "avxneconvert" "avxvnniint8"
        "avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl" "avx512vbmi" "avx512vbmi2" "avx512vnni" "avx512bitalg"
        "avx512vpopcntdq" "avx512ifma" "avx512bf16" "avx512fp16"
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn lacks(_: &str) -> bool {
    true
}
