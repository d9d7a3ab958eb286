//! Java, split as the javalang package splits it, since the paper's tokens are javalang's.

use super::Carry;
use crate::token::Family;
use std::ops::Range;

const MODIFIERS: &str = "abstract default final native private protected public static strictfp \
    synchronized transient volatile";
const TYPES: &str = "boolean byte char double float int long short";
const KEYWORDS: &str = "assert break case catch class const continue do else enum extends finally \
    for goto if implements import instanceof interface new package return super switch this throw \
    throws try void while";
const LITERALS: &str = "true false null";
/// Longest first. `>>` and `>>>` are missing because they also close type arguments.
const LONG_OPERATORS: &str = ">>>= >>= <<= ... %= ^= |= &= /= *= -= += << -- ++ || && != >= <= == \
    -> ::";
const TEXT_BLOCK: &str = "\"\"\"";

pub fn split_line(line: &[char], carry: &mut Carry) -> Vec<(Range<usize>, Family)> {
    let mut tokens = Vec::new();
    let mut in_line_comment = false;
    let mut at = 0;
    while at < line.len() {
        let rest = &line[at..];
        if rest[0].is_whitespace() {
            at += 1;
            continue;
        }
        in_line_comment |= *carry == Carry::Nothing && starts(rest, "//");
        let (length, family) = match *carry {
            _ if in_line_comment => (run(rest, |c| !c.is_whitespace()), Family::Comment),
            Carry::Comment => comment_word(rest, 0, carry),
            Carry::Text => text_block(rest, 0, carry),
            Carry::Nothing if starts(rest, "/*") => comment_word(rest, 2, carry),
            Carry::Nothing if starts(rest, TEXT_BLOCK) => text_block(rest, 3, carry),
            Carry::Nothing => code_token(rest),
        };
        tokens.push((at..at + length, family));
        at += length;
    }
    tokens
}

fn code_token(rest: &[char]) -> (usize, Family) {
    match rest {
        ['"', ..] => (quoted(rest, 1, "\"").unwrap_or(trimmed(rest)), Family::Literal),
        ['\'', ..] => (quoted(rest, 1, "'").unwrap_or(trimmed(rest)), Family::Literal),
        ['0'..='9', ..] | ['.', '0'..='9', ..] => (number(rest), Family::Literal),
        ['@', ..] => (1, Family::Annotation),
        [first, ..] if is_word(*first) => word(rest),
        _ => match LONG_OPERATORS.split(' ').find(|operator| starts(rest, operator)) {
            Some(operator) => (operator.len(), Family::Operator),
            None if "(){}[];,.".contains(rest[0]) => (1, Family::Separator),
            // Stray characters such as `#` land here too, so that all text can be revealed.
            None => (1, Family::Operator),
        },
    }
}

/// All that is not ASCII counts as a letter, which keeps accents and emoji in one piece.
fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$' || !(c.is_ascii() || c.is_whitespace())
}

fn word(rest: &[char]) -> (usize, Family) {
    let length = run(rest, is_word);
    let among = |words: &str| words.split(' ').any(|w| w.len() == length && starts(rest, w));
    let reserved = [
        (MODIFIERS, Family::Modifier),
        (TYPES, Family::Type),
        (KEYWORDS, Family::Keyword),
        (LITERALS, Family::Literal),
    ];
    let family = reserved.into_iter().find(|(words, _)| among(words));
    (length, family.map_or(Family::Identifier, |(_, family)| family))
}

fn number(rest: &[char]) -> usize {
    let is = |at: usize, set: &str| rest.get(at).is_some_and(|c| set.contains(*c));
    let hex = is(0, "0") && is(1, "xX");
    let digits = |at: usize, radix| at + run(&rest[at..], |c| c.is_digit(radix) || c == '_');
    let radix = if hex { 16 } else { 10 };
    let mut at = digits(if hex || (is(0, "0") && is(1, "bB")) { 2 } else { 0 }, radix);
    if is(at, ".") {
        at = digits(at + 1, radix);
    }
    if is(at, if hex { "pP" } else { "eE" }) {
        at = digits(at + 1 + usize::from(is(at + 1, "+-")), 10);
    }
    at + usize::from(is(at, "lLfFdD"))
}

/// One word of a block comment. The comment's end also ends the word.
fn comment_word(rest: &[char], opening: usize, carry: &mut Carry) -> (usize, Family) {
    let end = (opening..rest.len()).find(|&i| rest[i].is_whitespace() || starts(&rest[i..], "*/"));
    let end = end.unwrap_or(rest.len());
    let closes = starts(&rest[end..], "*/");
    *carry = if closes { Carry::Nothing } else { Carry::Comment };
    (if closes { end + 2 } else { end }, Family::Comment)
}

/// This line's part of a text block.
fn text_block(rest: &[char], opening: usize, carry: &mut Carry) -> (usize, Family) {
    let end = quoted(rest, opening, TEXT_BLOCK);
    *carry = if end.is_some() { Carry::Nothing } else { Carry::Text };
    (end.unwrap_or(trimmed(rest)), Family::Literal)
}

/// The length up to and including the first unescaped `quote`.
fn quoted(rest: &[char], mut at: usize, quote: &str) -> Option<usize> {
    while at < rest.len() {
        if starts(&rest[at..], quote) {
            return Some(at + quote.len());
        }
        at += if rest[at] == '\\' { 2 } else { 1 };
    }
    None
}

fn trimmed(rest: &[char]) -> usize {
    rest.iter().rposition(|c| !c.is_whitespace()).map_or(0, |last| last + 1)
}

fn run(rest: &[char], belongs: impl Fn(char) -> bool) -> usize {
    rest.iter().take_while(|c| belongs(**c)).count()
}

fn starts(rest: &[char], ascii: &str) -> bool {
    rest.len() >= ascii.len() && ascii.bytes().zip(rest).all(|(byte, c)| char::from(byte) == *c)
}
