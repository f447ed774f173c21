//! Recognises the `x = ...` header of RLE, which also ends the macrocell record or the rule file before it.

use nom::Parser;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, digit1, space0};
use nom::combinator::{opt, value};

/// A parser for `word =`, which a comma may precede.
pub(crate) fn key<'a>(
    word: &'static str,
) -> impl Parser<&'a str, Output = (), Error = nom::error::Error<&'a str>> {
    value((), (space0, opt(char(',')), space0, tag_no_case(word), space0, char('='), space0))
}

/// Whether a line starts with `x =`, which no line of runs does.
pub(crate) fn starts_like_header(line: &str) -> bool {
    line.starts_with(['x', 'X']) && line[1..].trim_start().starts_with('=')
}

/// Whether a line among prose is a header, or the start of one. "x = 5 is the place" is not.
pub(crate) fn is_header(line: &str) -> bool {
    starts_like_header(line)
        && (key("x"), opt(digit1), space0, opt(char(',')), space0)
            .parse(line)
            .is_ok_and(|(rest, _)| rest.is_empty() || rest == "y" || key("y").parse(rest).is_ok())
}
