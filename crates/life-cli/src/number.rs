//! Numbers on the command line: counts, fractions, sizes and rectangles.

use std::str::FromStr;

use anyhow::{Context, Result};
use life_core::{Point, Rect, Size};
use nom::branch::alt;
use nom::character::complete::{char, digit1, i64 as integer, one_of, u32 as exponent};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::separated_list1;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

/// A whole number, written as `1000`, `1_000`, `1e6`, `2.5e6` or `2^20`.
///
/// One past 64 bits is well formed, so it is refused when it is used and not as bad usage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count(Option<u64>);

impl Count {
    /// The number. `flag` names it if it is too large.
    pub fn get(self, flag: &str) -> Result<u64> {
        self.0.with_context(|| {
            format!("{flag} is too large: counts past 64 bits (2^64 - 1) are not supported yet")
        })
    }
}

impl FromStr for Count {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (_, count) = all_consuming(count)
            .parse(text)
            .map_err(|_| "expected a whole number such as 1000, 1_000, 1e6 or 2^20")?;
        Ok(count)
    }
}

fn count(input: &str) -> IResult<&str, Count> {
    let digits = || recognize(separated_list1(char('_'), digit1)).map(|text: &str| text.replace('_', ""));
    let power = (digits(), char('^'), exponent)
        .map(|(base, _, exponent)| base.parse().ok().and_then(|base: u64| base.checked_pow(exponent)));
    let scale = preceded((one_of("eE"), opt(char('+'))), exponent);
    let scientific =
        (digits(), opt(preceded(char('.'), digit1)), opt(scale)).map_opt(|(whole, fraction, scale)| {
            let fraction = fraction.unwrap_or_default().trim_end_matches('0');
            let zeros = scale.unwrap_or(0).checked_sub(fraction.len() as u32)?;
            let significand = (whole + fraction).parse::<u64>().ok();
            Some(
                significand
                    .and_then(|n| n.checked_mul(if n == 0 { 1 } else { 10_u64.checked_pow(zeros)? })),
            )
        });
    alt((power, scientific)).map(Count).parse(input)
}

/// A number with commas between its thousands, for people to read.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `0.3` or `30%`, from none to all.
pub fn parse_fraction(text: &str) -> Result<f64, &'static str> {
    // Dividing by 100 would round, and the rounding would show in the names of soups.
    let number = text.strip_suffix('%').map_or(text.to_owned(), |percent| format!("{}e-2", percent.trim()));
    let fraction = number.parse::<f64>().ok();
    fraction.filter(|fraction| (0.0..=1.0).contains(fraction)).ok_or("expected 0 to 1, or 0% to 100%")
}

fn sides(input: &str) -> IResult<&str, Vec<u64>> {
    separated_list1(one_of("xX×"), count.map_opt(|count| count.0.filter(|&side| side > 0))).parse(input)
}

/// `W`, `WxH` or `WxHxD`: the width, and the height and the depth if they are given.
pub fn parse_sides(text: &str) -> Result<(u64, Option<u64>, Option<u64>), &'static str> {
    match all_consuming(sides).parse(text).map(|(_, sides)| sides).as_deref() {
        Ok(sides @ [width, rest @ ..])
            if rest.len() <= 2 && sides.iter().all(|&side| Size::new(side, 1).is_some()) =>
        {
            Ok((*width, rest.first().copied(), rest.get(1).copied()))
        }
        _ => Err("expected a size such as 16 or 200x100, with sides from 1 to 10^18"),
    }
}

/// `W` or `WxH`.
pub fn parse_size(text: &str) -> Result<Size, &'static str> {
    let (width, height, depth) = parse_sides(text)?;
    Size::new(width, height.unwrap_or(width))
        .filter(|_| depth.is_none())
        .ok_or("expected a width and a height, such as 200x100")
}

/// `X,Y,WxH`: a top-left cell and a size.
pub fn parse_rect(text: &str) -> Result<Rect, &'static str> {
    let coordinate = || terminated(integer, char(','));
    let corner: IResult<_, _> = (coordinate(), coordinate()).parse(text);
    let expected = "expected the top-left cell and a size, such as -10,-10,40x20";
    let (size, (x, y)) = corner.map_err(|_| expected)?;
    Rect::new(Point::new(x, y), parse_size(size).map_err(|_| expected)?)
        .ok_or("coordinates must stay between -10^18 and 10^18")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts() {
        for (text, want) in [
            ("0", Some(0)),
            ("1_000", Some(1000)),
            ("1e6", Some(1_000_000)),
            ("1e+06", Some(1_000_000)),
            ("2.50e1", Some(25)),
            ("0e99", Some(0)),
            ("2^63", Some(1 << 63)),
            ("18446744073709551615", Some(u64::MAX)),
            ("18446744073709551616", None),
            ("2^64", None),
            ("1e20", None),
        ] {
            assert_eq!(text.parse(), Ok(Count(want)), "{text}");
        }
        for text in ["", "-1", "1.5", "1.25e1", "1e-3", "1,000", "_1", "2^", "ten"] {
            assert!(text.parse::<Count>().is_err(), "{text}");
        }
    }

    #[test]
    fn fractions() {
        assert_eq!(
            [parse_fraction("0.25"), parse_fraction("33.3%"), parse_fraction("1")],
            [Ok(0.25), Ok(0.333), Ok(1.0)]
        );
        assert!(["50", "-0.1", "101%", "nan", ""].iter().all(|text| parse_fraction(text).is_err()));
    }

    #[test]
    fn sizes_and_rectangles() {
        assert_eq!(parse_size("1e3x2^4").ok(), Size::new(1000, 16));
        assert_eq!(parse_rect("-3,4,5").ok(), Rect::new(Point::new(-3, 4), Size::new(5, 5).unwrap()));
        assert!(["0", "4x", "4x0", "4x4x4", "1e19"].iter().all(|text| parse_size(text).is_err()));
        assert!(parse_rect("9223372036854775807,0,5x5").is_err());
    }
}
