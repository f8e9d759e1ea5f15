//! Numbers to and from text.

/// Whether a code unit is white space or ends a line.
pub fn is_white_space(unit: u16) -> bool {
    matches!(unit, 9..=13 | 32 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

/// Hands [Number::toString](https://tc39.es/ecma262/#sec-numeric-types-number-tostring), in base ten, to `take`.
#[inline]
pub fn with_number_digits<R>(number: f64, take: impl FnOnce(&[u8]) -> R) -> R {
    // If a decimal of at most 15 digits gives the number, no other that short does, so it is the shortest.
    const SCALE: f64 = 1e8;
    const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
    let size = number.abs();
    let mut text = *b"-00000000.00000000";
    let scaled = (size * SCALE + 0.5) as i64;
    let whole = (scaled / SCALE as i64) as u32;
    let fraction = (scaled % SCALE as i64) as u32;
    if !(size == 0.0 || (1e-6..1e7).contains(&size)) || scaled as f64 / SCALE != size {
        return take(ryu_js::Buffer::new().format(number).as_bytes());
    }
    let whole = eight_digits(whole);
    let fraction = eight_digits(fraction);
    text[1..9].copy_from_slice(&(whole | ZEROS).to_le_bytes());
    text[10..].copy_from_slice(&(fraction | ZEROS).to_le_bytes());
    let start = 1 + (whole | 1 << 56).trailing_zeros() as usize / 8;
    let end = 18 - fraction.leading_zeros() as usize / 8 - usize::from(fraction == 0);
    if number < 0.0 {
        text[start - 1] = b'-';
    }
    take(&text[start - usize::from(number < 0.0)..end])
}

/// The digits of a number below 10^8, one in each byte from the lowest. Each step splits every lane in two.
#[inline]
fn eight_digits(number: u32) -> u64 {
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = (fours * 10_486) >> 20 & 0x7F_0000_007F;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (twos * 103) >> 10 & 0x000F_000F_000F_000F;
    tens | (twos - 10 * tens) << 8
}

/// [Number::toString](https://tc39.es/ecma262/#sec-numeric-types-number-tostring), in base ten.
pub fn number_text(number: f64) -> String {
    with_number_digits(number, |digits| String::from_utf8_lossy(digits).into_owned())
}

/// The radix that text such as `0x1F` starts by naming, and the rest.
pub fn radix_prefix(text: &str) -> Option<(u32, &str)> {
    let radix = match text.get(..2)? {
        "0x" | "0X" => 16,
        "0o" | "0O" => 8,
        "0b" | "0B" => 2,
        _ => return None,
    };
    Some((radix, &text[2..]))
}

/// The longest decimal number or `Infinity` that the text starts with, and its length.
pub fn decimal_prefix(text: &str) -> Option<(f64, usize)> {
    let bytes = text.as_bytes();
    let past_sign = |at: usize| at + usize::from(matches!(bytes.get(at), Some(b'+' | b'-')));
    let past_digits = |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = past_sign(0);
    if text[end..].starts_with("Infinity") {
        end += "Infinity".len();
    } else {
        end = past_digits(end);
        if bytes.get(end) == Some(&b'.') {
            end = past_digits(end + 1);
        }
        if matches!(bytes.get(end), Some(b'e' | b'E')) && past_digits(past_sign(end + 1)) > past_sign(end + 1) {
            end = past_digits(past_sign(end + 1));
        }
    }
    Some((text[..end].parse().ok()?, end))
}

/// The value of one digit or more in a radix. It is correctly rounded in base ten and in powers of two.
pub fn parse_digits(digits: &str, radix: u32) -> Option<f64> {
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    if radix == 10 {
        return digits.parse().ok();
    }
    // The leading digits are kept exactly, with a low bit that says whether any later one is not zero.
    let mut leading = 0u128;
    let mut scale = 1.0;
    for digit in digits.chars().filter_map(|digit| digit.to_digit(radix)) {
        if leading >> 120 == 0 {
            leading = leading * u128::from(radix) + u128::from(digit);
        } else {
            leading |= u128::from(digit != 0);
            scale *= f64::from(radix);
        }
    }
    Some(leading as f64 * scale)
}

/// [StringToNumber](https://tc39.es/ecma262/#sec-stringtonumber), for text with no white space at its ends.
pub fn parse_number(text: &str) -> f64 {
    let number = match radix_prefix(text) {
        _ if text.is_empty() => Some(0.0),
        Some((radix, digits)) => parse_digits(digits, radix),
        None => decimal_prefix(text).filter(|&(_, length)| length == text.len()).map(|(number, _)| number),
    };
    number.unwrap_or(f64::NAN)
}
