//! Numbers as text.

/// Hands [Number::toString](https://tc39.es/ecma262/#sec-numeric-types-number-tostring), in base ten, to `take`.
#[inline]
pub fn with_number_digits<R>(number: f64, take: impl FnOnce(&[u8]) -> R) -> R {
    let size = number.abs();
    let integer = size as i64;
    match short_decimal(number) {
        Some((text, length)) => take(&text[..length]),
        None if integer as f64 == size && integer < 1 << f64::MANTISSA_DIGITS => {
            with_integer_digits(number < 0.0, integer as u128, 10, take)
        }
        None => take(ryu_js::Buffer::new().format(number).as_bytes()),
    }
}

/// The same text and its length, for a number that has few digits on either side of the point. It is made in registers.
#[inline(always)]
pub fn short_decimal(number: f64) -> Option<([u8; 16], usize)> {
    // If a decimal of at most 15 digits gives the number, no other that short does, so it is the shortest.
    const SCALE: f64 = 1e8;
    const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
    let size = number.abs();
    // The sign takes the place of a digit.
    let limit = if number < 0.0 { 1e6 } else { 1e7 };
    let whole = (size < limit).then_some(size as u32)?;
    let digits = eight_digits(whole);
    let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    let mut text = u128::from((digits | ZEROS) >> (8 * zeros));
    let mut length = 8 - zeros;
    if f64::from(whole) != size {
        let scaled = (size * SCALE + 0.5) as i64;
        (size >= 1e-6 && scaled as f64 / SCALE == size).then_some(())?;
        let fraction = eight_digits((scaled - i64::from(whole) * SCALE as i64) as u32);
        text |= (u128::from(fraction | ZEROS) << 8 | u128::from(b'.')) << (8 * length);
        length += 9 - fraction.leading_zeros() as usize / 8;
    }
    if number < 0.0 {
        text = text << 8 | u128::from(b'-');
        length += 1;
    }
    Some((text.to_le_bytes(), length))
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

/// Hands `take` the digits of an integer in a radix from 2 to 36, after a minus sign if it is negative.
#[inline]
pub fn with_integer_digits<R>(is_negative: bool, magnitude: u128, radix: u32, take: impl FnOnce(&[u8]) -> R) -> R {
    let mut text = [b'-'; 1 + u128::BITS as usize];
    let start = write_digits(&mut text, magnitude, radix);
    take(&text[start - usize::from(is_negative)..])
}

/// Writes digits at the end of a text, and gives the position of the first.
fn write_digits(text: &mut [u8], mut magnitude: u128, radix: u32) -> usize {
    let mut start = text.len();
    loop {
        // Dividing by a variable is slow, and slower still in 128 bits. The usual radixes need neither.
        let quotient = match u64::try_from(magnitude) {
            _ if radix.is_power_of_two() => magnitude >> radix.trailing_zeros(),
            Ok(word) if radix == 10 => (word / 10).into(),
            Ok(word) => (word / u64::from(radix)).into(),
            Err(_) => magnitude / u128::from(radix),
        };
        let digit = (magnitude as u32).wrapping_sub((quotient as u32).wrapping_mul(radix));
        start -= 1;
        text[start] = b"0123456789abcdefghijklmnopqrstuvwxyz"[digit as usize];
        magnitude = quotient;
        if magnitude == 0 {
            return start;
        }
    }
}
