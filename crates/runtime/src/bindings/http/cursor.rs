//! A position in the bytes of a message, and the classes of bytes that its grammar is made of.

/// Why a piece of a message could not be read.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    Incomplete,
    /// `code` is Node's without its prefix `HPE_`.
    Fault {
        code: &'static str,
        reason: &'static str,
        at: usize,
    },
}

pub type Parsed<T> = Result<T, Stop>;

/// The values of Node's option `httpValidation`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strictness {
    Strict,
    /// A field's value may have control characters.
    Relaxed,
    /// Also, lines may be folded or end in LF alone, and the framing may be ambiguous.
    Insecure,
}

const TOKEN: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b'!';
    while byte <= b'~' {
        table[byte as usize] =
            !matches!(byte, b'"' | b'(' | b')' | b',' | b'/' | b':'..=b'@' | b'['..=b']' | b'{' | b'}');
        byte += 1;
    }
    table
};

pub fn is_token(byte: u8) -> bool {
    TOKEN[usize::from(byte)]
}

/// Whether a field's value may have the byte.
pub fn is_text(byte: u8) -> bool {
    byte == b'\t' || !byte.is_ascii_control()
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

pub struct Cursor<'a> {
    bytes: &'a [u8],
    start: usize,
    pub at: usize,
    pub strictness: Strictness,
    limit: usize,
    /// How much of the limit is used up. As in Node, delimiters do not count.
    counted: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], start: usize, strictness: Strictness, limit: usize) -> Self {
        let start = start.min(bytes.len());
        Self { bytes, start, at: start, strictness, limit, counted: 0 }
    }

    pub fn is_insecure(&self) -> bool {
        self.strictness == Strictness::Insecure
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    pub fn peek(&self) -> Parsed<u8> {
        self.bytes.get(self.at).copied().ok_or(Stop::Incomplete)
    }

    /// Passes a byte if it is the next one, and says whether it was.
    pub fn eat(&mut self, byte: u8) -> Parsed<bool> {
        let is_next = self.peek()? == byte;
        self.at += usize::from(is_next);
        Ok(is_next)
    }

    pub fn expect(&mut self, byte: u8, code: &'static str, reason: &'static str) -> Parsed<()> {
        if self.eat(byte)? { Ok(()) } else { self.fault(code, reason) }
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !is_wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// The same for bytes that count toward the limit.
    pub fn take_counted(&mut self, is_wanted: impl Fn(u8) -> bool) -> Parsed<&'a [u8]> {
        let taken = self.take_while(is_wanted);
        self.counted += taken.len();
        if self.has_room_for(0) { Ok(taken) } else { Err(self.overflow()) }
    }

    pub fn has_room_for(&self, more: usize) -> bool {
        self.counted + more < self.limit
    }

    /// Passes an LF that ends a line by itself, where that is allowed.
    pub fn eat_bare_line_feed(&mut self) -> Parsed<bool> {
        Ok(self.is_insecure() && self.eat(b'\n')?)
    }

    pub fn fault<T>(&self, code: &'static str, reason: &'static str) -> Parsed<T> {
        Err(Stop::Fault { code, reason, at: self.at })
    }

    /// Refuses to wait for the rest of a piece that is mostly padding, since its bytes are kept until it is complete.
    /// A field that counts for one byte takes five.
    pub fn bounded(&self, stop: Stop) -> Stop {
        let is_endless = matches!(stop, Stop::Incomplete) && (self.bytes.len() - self.start) / 5 > self.limit;
        if is_endless { self.overflow() } else { stop }
    }

    fn overflow(&self) -> Stop {
        Stop::Fault { code: "HEADER_OVERFLOW", reason: "Header overflow", at: self.at }
    }
}
