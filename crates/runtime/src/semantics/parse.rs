//! Numbers from text, which may be code units of either width. Nothing is read past the end of the number.

/// The powers of ten that are exact as floats and have no more than 16 digits.
const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// Whether a code unit is white space or ends a line.
#[inline]
pub fn is_white_space(unit: u16) -> bool {
    matches!(unit, 9..=13 | 32 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

/// The unit at a position if it is Latin-1, and otherwise a byte that no number has.
#[inline]
fn byte_at(text: &[impl Copy + Into<u16>], at: usize) -> u8 {
    text.get(at).and_then(|&unit| u8::try_from(unit.into()).ok()).unwrap_or(0)
}

#[inline]
fn digit_at(text: &[impl Copy + Into<u16>], at: usize, radix: u32) -> Option<u32> {
    char::from(byte_at(text, at)).to_digit(radix)
}

/// The factor that a sign at a position stands for, and the position past any sign.
#[inline]
fn sign_at(text: &[impl Copy + Into<u16>], at: usize) -> (f64, usize) {
    match byte_at(text, at) {
        b'-' => (-1.0, at + 1),
        b'+' => (1.0, at + 1),
        _ => (1.0, at),
    }
}

/// The radix that text such as `0x1F` names in its first two units.
#[inline]
pub fn radix_prefix(text: &[impl Copy + Into<u16>]) -> Option<u32> {
    match [byte_at(text, 0), byte_at(text, 1)] {
        [b'0', b'x' | b'X'] => Some(16),
        [b'0', b'o' | b'O'] => Some(8),
        [b'0', b'b' | b'B'] => Some(2),
        _ => None,
    }
}

/// The nearest number to a well-formed decimal of any length.
#[inline(never)]
fn round_decimal(text: &[impl Copy + Into<u16>]) -> Option<f64> {
    let bytes = (0..text.len()).map(|at| byte_at(text, at));
    let mut short = [0; 32];
    match short.get_mut(..text.len()) {
        Some(short) => {
            short.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
            str::from_utf8(short).ok()?.parse().ok()
        }
        None => String::from_iter(bytes.map(char::from)).parse().ok(),
    }
}

/// The longest decimal number or `Infinity` that the text starts with, and its length.
pub fn decimal_prefix(text: &[impl Copy + Into<u16>]) -> Option<(f64, usize)> {
    const INFINITY: &[u8] = b"Infinity";
    let (sign, start) = sign_at(text, 0);
    let mut significand = 0i64;
    let mut past_digits = |mut at: usize| {
        while let Some(digit) = digit_at(text, at, 10) {
            significand = significand.wrapping_mul(10).wrapping_add(digit.into());
            at += 1;
        }
        at
    };
    let point = past_digits(start);
    let mut end = if byte_at(text, point) == b'.' { past_digits(point + 1) } else { point };
    let decimals = (end - point).saturating_sub(1);
    let digits = point - start + decimals;
    if digits == 0 {
        let is_infinite = INFINITY.iter().zip(start..).all(|(&letter, at)| byte_at(text, at) == letter);
        return is_infinite.then_some((sign * f64::INFINITY, start + INFINITY.len()));
    }
    let (_, exponent) = sign_at(text, end + 1);
    if matches!(byte_at(text, end), b'e' | b'E') && digit_at(text, exponent, 10).is_some() {
        end = past_digits(exponent);
    } else if digits < POWERS_OF_TEN.len() {
        // Both operands are exact, so the quotient is rounded only once.
        return Some((sign * significand as f64 / POWERS_OF_TEN[decimals], end));
    }
    Some((round_decimal(&text[..end])?, end))
}

/// The value of the digits that the text starts with, if any, and their count. It is correctly rounded in base ten and
/// in powers of two.
fn digits_prefix(text: &[impl Copy + Into<u16>], radix: u32) -> Option<(f64, usize)> {
    /// In any radix, this many digits fit a signed word.
    const MOST_IN_WORD: usize = 12;
    let digits = || (0..).map_while(|at| digit_at(text, at, radix));
    let (word, count) = digits().fold((0i64, 0), |(word, count), digit| {
        (word.wrapping_mul(radix.into()).wrapping_add(digit.into()), count + 1)
    });
    if count <= MOST_IN_WORD {
        return (count > 0).then_some((word as f64, count));
    } else if radix == 10 {
        return Some((round_decimal(&text[..count])?, count));
    }
    // The leading digits are kept exactly, with a low bit that says whether any later one is not zero.
    let mut leading = 0u128;
    let mut scale = 1.0;
    for digit in digits() {
        if leading >> 120 == 0 {
            leading = leading * u128::from(radix) + u128::from(digit);
        } else {
            leading |= u128::from(digit != 0);
            scale *= f64::from(radix);
        }
    }
    Some((leading as f64 * scale, count))
}

/// [`parseInt`](https://tc39.es/ecma262/#sec-parseint-string-radix), for text with no white space at its start.
pub fn integer_prefix(text: &[impl Copy + Into<u16>], radix: i32) -> Option<f64> {
    let (sign, start) = sign_at(text, 0);
    let unsigned = &text[start..];
    let (magnitude, _) = match radix {
        0 | 16 if radix_prefix(unsigned) == Some(16) => digits_prefix(&unsigned[2..], 16),
        0 => digits_prefix(unsigned, 10),
        2..=36 => digits_prefix(unsigned, radix as u32),
        _ => None,
    }?;
    Some(sign * magnitude)
}

/// [StringToNumber](https://tc39.es/ecma262/#sec-stringtonumber), for units with no white space at their ends.
pub fn parse_units(text: &[impl Copy + Into<u16>]) -> f64 {
    let prefix = match radix_prefix(text) {
        _ if text.is_empty() => return 0.0,
        Some(radix) => digits_prefix(&text[2..], radix).map(|(number, count)| (number, 2 + count)),
        None => decimal_prefix(text),
    };
    prefix.filter(|&(_, length)| length == text.len()).map_or(f64::NAN, |(number, _)| number)
}

/// The same as [`parse_units`], for Rust's text.
pub fn parse_number(text: &str) -> f64 {
    parse_units(text.as_bytes())
}
