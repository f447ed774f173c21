//! Numbers on the command line: counts, fractions, sizes and rectangles.

use std::str::FromStr;

use anyhow::{Context, Result};
pub use life_core::text::format_thousands;
use life_core::{BigInt, BigRect, BigUint, Rect, Size};
use nom::branch::alt;
use nom::character::complete::{char, digit1, one_of, u32 as exponent};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::separated_list1;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

/// A whole number, written as `1000`, `1_000`, `1e6`, `2.5e6` or `2^20`.
///
/// A number that is too large parses as `None`. It is refused when it is used, as a failed run and not bad usage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count(Option<BigUint>);

/// The library refuses generations of more bits than this.
const MAX_BITS: u64 = 4000;

impl Count {
    /// `significand * base^exponent`. A power that is plainly too large is never computed.
    fn scaled(significand: BigUint, base: BigUint, exponent: u32) -> Self {
        let is_computable = base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_BITS;
        let number = if significand == BigUint::ZERO {
            Some(significand)
        } else {
            is_computable.then(|| significand * base.pow(exponent))
        };
        Self(number.filter(|number| number.bits() <= MAX_BITS))
    }

    /// The number, for a flag that takes up to 64 bits. `flag` names it if it is too large.
    pub fn get(&self, flag: &str) -> Result<u64> {
        self.to_u64().with_context(|| format!("{flag} is too large: it must be below 2^64"))
    }

    /// The number, for a flag that takes a big integer. `flag` names it if it is too large.
    pub fn big(self, flag: &str) -> Result<BigUint> {
        self.0.with_context(|| format!("{flag} is too large: it must be below 2^{MAX_BITS}"))
    }

    fn to_u64(&self) -> Option<u64> {
        self.0.as_ref()?.try_into().ok()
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
        .map_opt(|(base, _, exponent)| Some(Count::scaled(1_u8.into(), base.parse().ok()?, exponent)));
    let scale = preceded((one_of("eE"), opt(char('+'))), exponent);
    let scientific =
        (digits(), opt(preceded(char('.'), digit1)), opt(scale)).map_opt(|(whole, fraction, scale)| {
            let fraction = fraction.unwrap_or_default().trim_end_matches('0');
            let zeros = scale.unwrap_or(0).checked_sub(fraction.len() as u32)?;
            Some(Count::scaled((whole + fraction).parse().ok()?, 10_u8.into(), zeros))
        });
    alt((power, scientific)).parse(input)
}

fn signed(input: &str) -> IResult<&str, BigInt> {
    (opt(one_of("+-")), count)
        .map_opt(|(sign, count)| Some(BigInt::from(count.0?) * if sign == Some('-') { -1 } else { 1 }))
        .parse(input)
}

/// `X,Y` or `X,Y,Z`, each a count with or without a sign.
pub fn parse_offsets(text: &str) -> Result<[BigInt; 3], &'static str> {
    let parsed =
        all_consuming((signed, preceded(char(','), signed), opt(preceded(char(','), signed)))).parse(text);
    parsed
        .map(|(_, (x, y, z))| [x, y, z.unwrap_or_default()])
        .map_err(|_| "expected X,Y or X,Y,Z, such as 10,-5 or 2^70,0")
}

/// A rectangle of any size, written as `X,Y,WxH` or, for a square, `X,Y,W`.
pub fn parse_bounds(text: &str) -> Result<BigRect, &'static str> {
    let coordinate = || terminated(signed, char(','));
    let side = || count.map_opt(|count| count.0);
    let parsed =
        all_consuming((coordinate(), coordinate(), side(), opt(preceded(one_of("xX×"), side())))).parse(text);
    let bounds = parsed.ok().and_then(|(_, (x, y, width, height))| {
        BigRect::new([x, y], [width.clone(), height.unwrap_or(width)])
    });
    bounds.ok_or("expected the top-left cell and a size, such as -10,-10,40x20")
}

/// A fraction from 0 to 1, written as `0.3` or `30%`.
pub fn parse_fraction(text: &str) -> Result<f64, &'static str> {
    // Dividing by 100 would round, and the rounding would show in the names of soups.
    let number = text.strip_suffix('%').map_or(text.to_owned(), |percent| format!("{}e-2", percent.trim()));
    let fraction = number.parse::<f64>().ok();
    fraction.filter(|fraction| (0.0..=1.0).contains(fraction)).ok_or("expected 0 to 1, or 0% to 100%")
}

fn sides(input: &str) -> IResult<&str, Vec<u64>> {
    separated_list1(one_of("xX×"), count.map_opt(|count| count.to_u64().filter(|&side| side > 0)))
        .parse(input)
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
    parse_bounds(text)?.rect().ok_or("coordinates must stay between -10^18 and 10^18")
}

#[cfg(test)]
mod tests {
    use life_core::Point;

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
            assert_eq!(text.parse().map(|count: Count| count.to_u64()), Ok(want), "{text}");
        }
        assert_eq!(
            ["2^100", "2^4000", "9^4000000000"].map(|text| text.parse()),
            [Some(BigUint::from(1_u128 << 100)), None, None].map(|want| Ok(Count(want)))
        );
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
