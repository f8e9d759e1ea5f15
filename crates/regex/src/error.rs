//! What can go wrong in reading a pattern, and in matching it.

use std::fmt;

/// A match has been given up at one of its [`Limits`](crate::Limits).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow;

/// Why a pattern is not valid. Programs can see the wording, so it is V8's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError(pub(crate) Mistake);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mistake {
    UnterminatedGroup,
    UnmatchedParenthesis,
    InvalidGroup,
    TooManyGroups,
    InvalidGroupName,
    DuplicateGroupName,
    InvalidNamedReference,
    UnknownGroupName,
    EmptyModifiers,
    RepeatedModifier,
    SecondDashInModifiers,
    NothingToRepeat,
    LoneBracket,
    IncompleteQuantifier,
    QuantifiedAssertion,
    BoundsOutOfOrder,
    EscapeAtEnd,
    InvalidEscape,
    InvalidDecimalEscape,
    InvalidUnicodeEscape,
    UnknownProperty,
    UnknownPropertyInClass,
    UnterminatedClass,
    InvalidRange,
    RangeOutOfOrder,
    InvalidSetOperation,
    InvalidCharacterInClass,
    NegatedStrings,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Mistake::UnterminatedGroup => "Unterminated group",
            Mistake::UnmatchedParenthesis => "Unmatched ')'",
            Mistake::InvalidGroup => "Invalid group",
            Mistake::TooManyGroups => "Too many captures",
            Mistake::InvalidGroupName => "Invalid capture group name",
            Mistake::DuplicateGroupName => "Duplicate capture group name",
            Mistake::InvalidNamedReference => "Invalid named reference",
            Mistake::UnknownGroupName => "Invalid named capture referenced",
            Mistake::EmptyModifiers => "Invalid flag group",
            Mistake::RepeatedModifier => "Repeated flag in flag group",
            Mistake::SecondDashInModifiers => "Multiple dashes in flag group",
            Mistake::NothingToRepeat => "Nothing to repeat",
            Mistake::LoneBracket => "Lone quantifier brackets",
            Mistake::IncompleteQuantifier => "Incomplete quantifier",
            Mistake::QuantifiedAssertion => "Invalid quantifier",
            Mistake::BoundsOutOfOrder => "numbers out of order in {} quantifier",
            Mistake::EscapeAtEnd => "\\ at end of pattern",
            Mistake::InvalidEscape => "Invalid escape",
            Mistake::InvalidDecimalEscape => "Invalid decimal escape",
            Mistake::InvalidUnicodeEscape => "Invalid Unicode escape",
            Mistake::UnknownProperty => "Invalid property name",
            Mistake::UnknownPropertyInClass => "Invalid property name in character class",
            Mistake::UnterminatedClass => "Unterminated character class",
            Mistake::InvalidRange => "Invalid character class",
            Mistake::RangeOutOfOrder => "Range out of order in character class",
            Mistake::InvalidSetOperation => "Invalid set operation in character class",
            Mistake::InvalidCharacterInClass => "Invalid character in character class",
            Mistake::NegatedStrings => "Negated character class may contain strings",
        })
    }
}

impl std::error::Error for SyntaxError {}
