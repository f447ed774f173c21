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

/// Calls `visit` with the text of each field. A run of spaces is one separator.
pub(crate) fn for_each_field(line: &str, separator: char, visit: impl FnMut(&str)) {
    let line = line.trim_matches(' ');
    // Quotes that do not pair up are ordinary text.
    let quotes = line.matches('"').count();
    if quotes > 0 && quotes.is_multiple_of(2) {
        split_quoted(line, separator).iter().map(String::as_str).for_each(visit);
    } else if separator == ' ' {
        line.split(' ').filter(|text| !text.is_empty()).for_each(visit);
    } else {
        line.split(separator).for_each(visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_fields_may_be_padded_and_hold_separators() {
        for (line, separator, middle) in [
            (r#""","a,""b""",1"#, ',', r#"a,"b""#),
            (r#" "" , "a,b" , "1" "#, ',', "a,b"),
            (r#"""   "a b"  1"#, ' ', "a b"),
            (r#",a"b"c,1"#, ',', r#"a"b"c"#),
            (r#"§"a§b"§"1""#, '§', "a§b"),
            (r#","1,1"#, ',', r#""1"#),
        ] {
            let mut fields = Vec::new();
            for_each_field(line, separator, |text| fields.push(text.trim().to_owned()));
            assert_eq!(fields, ["", middle, "1"], "{line}");
        }
    }
}
