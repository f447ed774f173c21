//! The quoting of fields in one line of CSV.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while};
use nom::character::complete::char;
use nom::combinator::{opt, recognize};
use nom::multi::{many0_count, separated_list1};
use nom::sequence::delimited;
use nom::{IResult, Parser};

/// Splits a line in which a field may be in quotes, within which `""` stands for a quote. Spaces at the start of a
/// field are dropped.
pub fn split_quoted(line: &str, separator: char) -> Vec<String> {
    let contents = recognize(many0_count(alt((is_not("\""), tag("\"\"")))));
    let quoted = delimited(char('"'), contents, opt(char('"')));
    let field = (take_while(|c| c == ' '), opt(quoted), take_till(|c| c == separator)).map(
        |(_, quoted, rest): (_, Option<&str>, &str)| quoted.unwrap_or_default().replace("\"\"", "\"") + rest,
    );
    let parsed: IResult<_, _> = separated_list1(char(separator), field).parse(line);
    // Every part of a field may be empty, so no line fails.
    parsed.map(|(_, fields)| fields).unwrap_or_default()
}

/// `text` as a field in quotes.
pub fn quote_field(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
