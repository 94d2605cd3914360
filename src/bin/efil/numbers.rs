//! Whole numbers in flags, which are all spelt as generations are: `1000`, `1,000`, `1e3` or `10^3`.

use efil::forward::parse_generations;

/// Reads a number from 0 up.
pub fn whole<T: TryFrom<u64>>(text: &str) -> Result<T, &'static str> {
    let number = parse_generations(text).map_err(|_| "expected a whole number, such as 321, 1e6 or 2^20")?;
    u64::try_from(number).ok().and_then(|number| number.try_into().ok()).ok_or("this is too large")
}

/// Reads a number from 1 up.
pub fn positive<T: TryFrom<u64>>(text: &str) -> Result<T, &'static str> {
    if whole::<u64>(text)? == 0 { Err("the least is 1") } else { whole(text) }
}

/// Reads a width and a height, such as `8x6`. The library says which are allowed.
pub fn size(text: &str) -> Result<(u32, u32), &'static str> {
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| whole(width).ok().zip(whole(height).ok()));
    sides.ok_or("expected a size such as 8x6")
}
