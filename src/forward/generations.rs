//! Generation counts as people write them.

use num_bigint::BigUint;

use crate::error::{Error, Result, quoted};

/// Counts go up to 2 to this power. A tree is as deep as the count is long, and its cost grows with the square.
const MOST_BITS: u32 = 4096;

/// Reads a number of generations: digits, perhaps grouped by `,` or `_`, a power such as `2^100`, or scientific
/// notation such as `1e30` or `2.5e6`. It is exact, and at most 2^4096.
///
/// ```
/// use efil::{BigUint, forward::parse_generations};
/// assert_eq!(parse_generations("2^100")?, BigUint::from(1u128 << 100));
/// assert_eq!(parse_generations("2.5e6")?, parse_generations("2,500,000")?);
/// assert!(parse_generations("2.5").is_err());
/// # Ok::<(), efil::Error>(())
/// ```
pub fn parse_generations(text: &str) -> Result<BigUint> {
    let count = parse(text.trim()).map_err(|fault| match fault {
        Misspelling::Malformed => {
            Error::invalid(format!("{} is not a number of generations, such as 1000, 2^100 or 1e30", quoted(text)))
        }
        Misspelling::Fraction => Error::invalid(format!("{} is not a whole number of generations", quoted(text))),
        Misspelling::TooLarge => too_many(),
    })?;
    require_within_limit(&count)?;
    Ok(count)
}

pub(crate) fn require_within_limit(generations: &BigUint) -> Result<()> {
    let within = generations.bits() <= MOST_BITS.into() || *generations == BigUint::from(1u8) << MOST_BITS;
    if within { Ok(()) } else { Err(too_many()) }
}

fn too_many() -> Error {
    Error::invalid(format!("the most generations that one run can take is 2^{MOST_BITS}"))
}

enum Misspelling {
    Malformed,
    Fraction,
    TooLarge,
}

fn parse(text: &str) -> Result<BigUint, Misspelling> {
    if let Some((base, exponent)) = text.split_once('^').or(text.split_once("**")) {
        return power(&integer(base.trim_end())?, &integer(exponent.trim_start())?);
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    // In much of the world 1.000 is a thousand, so a point needs an exponent.
    if mantissa == text && whole != text {
        return Err(integer(whole).and(digits(decimals)).err().unwrap_or(Misspelling::Fraction));
    }
    let ten = BigUint::from(10u8);
    let scale = power(&ten, &decimals.len().into())?;
    let exponent = integer(exponent.strip_prefix('+').unwrap_or(exponent))?;
    let scaled = (integer(whole)? * &scale + digits(decimals)?) * power(&ten, &exponent)?;
    if &scaled % &scale == BigUint::ZERO { Ok(scaled / scale) } else { Err(Misspelling::Fraction) }
}

/// Refuses at once what is far past the limit. What is near it is cheap to work out.
fn power(base: &BigUint, exponent: &BigUint) -> Result<BigUint, Misspelling> {
    let modest = |&exponent: &u32| u64::from(exponent) * base.bits() <= 4 * u64::from(MOST_BITS);
    u32::try_from(exponent).ok().filter(modest).map(|exponent| base.pow(exponent)).ok_or(Misspelling::TooLarge)
}

/// Commas must part groups of three, since `1,5` may mean one and a half.
fn integer(text: &str) -> Result<BigUint, Misspelling> {
    let mut groups = text.split(',');
    if groups.next().is_none_or(str::is_empty) || groups.any(|group| group.len() != 3) {
        return Err(Misspelling::Malformed);
    }
    digits(&text.replace([',', '_'], ""))
}

fn digits(text: &str) -> Result<BigUint, Misspelling> {
    if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Misspelling::Malformed);
    }
    if text.len() > MOST_BITS as usize {
        return Err(Misspelling::TooLarge);
    }
    text.parse().map_err(|_| Misspelling::Malformed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_exact() {
        let cases: [(&str, u128); 10] = [
            ("0", 0),
            (" 007 ", 7),
            ("1_000", 1000),
            ("1,234,567", 1_234_567),
            ("2^100", 1 << 100),
            ("3 ** 4", 81),
            ("1e30", 10u128.pow(30)),
            ("1E+3", 1000),
            ("1.250e2", 125),
            ("1.000000000000000000001e21", 10u128.pow(21) + 1),
        ];
        for (text, count) in cases {
            assert_eq!(parse_generations(text).unwrap(), count.into(), "{text}");
        }
        assert_eq!(parse_generations("2^4096").unwrap().bits(), 4097);
    }

    #[test]
    fn each_fault_is_named() {
        let cases = [
            ("such as", &["", "-1", "+", "ten", "1,5", ",100", "2^", "^2", "2^3^4", "1e-3", "e5", "1.e", "0x10"][..]),
            ("whole number", &["2.5", "1.000", "1.25e1"]),
            ("2^4096", &["2^4097", "1e1234", "9^99999999999", "1e4000000000"]),
        ];
        for (message, texts) in cases {
            for text in texts {
                assert!(parse_generations(text).unwrap_err().to_string().contains(message), "{text}");
            }
        }
    }
}
