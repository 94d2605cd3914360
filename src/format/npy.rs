//! NumPy's `.npy`: a two-dimensional array of booleans, integers or floats, indexed `[y, x]`.

use std::io::{self, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use super::draft::Draft;
use super::layout::Layout;
use super::options::Meaning;
use super::table::{Scalar, Table};
use crate::Pattern;
use crate::error::{Error, Result};
use crate::meter::Meter;

const MAGIC: &[u8] = b"\x93NUMPY";
/// The header of a plain array takes about a hundred bytes.
const LONGEST_HEADER: usize = 1 << 12;

pub(super) fn is_npy(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

pub(super) fn read(mut bytes: &[u8], draft: &mut Draft) -> Result<()> {
    require_plain_header(bytes)?;
    let header = NpyHeader::from_reader(&mut bytes).map_err(damaged)?;
    let unsupported = || Error::input(format!("an array of {} holds no cells", header.dtype().descr()));
    let DType::Plain(kind) = header.dtype() else { return Err(unsupported()) };
    // Each value is first read as the bits of an unsigned number.
    let size = kind.size_field() as usize;
    let value: fn(u64, usize) -> Scalar = match (kind.type_char(), size) {
        // NumPy takes any byte but 0 for true, and Pillow's arrays have 255.
        (TypeChar::Bool, 1) => |bits, _| Scalar::Flag(bits != 0),
        (TypeChar::Uint, 1..=8) => |bits, _| bits.try_into().map_or(Scalar::of_float(bits as f64), Scalar::Whole),
        (TypeChar::Int, 1..=8) => |bits, size| Scalar::Whole((bits as i64) << (64 - 8 * size) >> (64 - 8 * size)),
        (TypeChar::Float, 2) => |bits, _| Scalar::of_float(half_precision(bits as u16)),
        (TypeChar::Float, 4) => |bits, _| Scalar::of_float(f32::from_bits(bits as u32).into()),
        (TypeChar::Float, 8) => |bits, _| Scalar::of_float(f64::from_bits(bits)),
        _ => return Err(unsupported()),
    };
    let (height, width) = match *header.shape() {
        [height, width] | [1, height, width] | [height, width, 1] if height > 0 && width > 0 => (height, width),
        ref shape => return Err(Error::input(format!("a board has rows and columns, but the shape is {shape:?}"))),
    };
    match (bytes.len() as u64).checked_sub((height * width).saturating_mul(size as u64)) {
        None => return Err(damaged(io::ErrorKind::UnexpectedEof.into())),
        Some(0) => {}
        Some(_) => draft.leave_unread("what follows its first array"),
    }
    let strides = if header.order() == Order::Fortran { (height, 1) } else { (1, width) };
    let (mut table, mut row) = (Table::new(), Vec::new());
    for y in 0..height {
        row.clear();
        for x in 0..width {
            let field = bytes[(x * strides.0 + y * strides.1) as usize * size..][..size].iter();
            let join = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
            let bits = if kind.endianness() == Endianness::Big { field.fold(0, join) } else { field.rfold(0, join) };
            row.push(value(bits, size));
            draft.meter.tick_using(4, || size_of_val(&row[..]) as u64)?;
        }
        table.push(&row, draft.meter)?;
    }
    // Nobody keeps coordinates in unsigned bytes, and boards are written in them.
    let is_bytes = (kind.type_char(), size) == (TypeChar::Uint, 1);
    table.read(if is_bytes { Meaning::Grid(None) } else { Meaning::Unsaid }, draft).map(drop)
}

/// An IEEE 754 number of 16 bits: a sign, five bits of exponent and ten of fraction.
fn half_precision(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(-24),
        31 => f64::NAN,
        _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}

fn damaged(error: io::Error) -> Error {
    let cause = error.to_string();
    Error::input(format!("the NumPy array is damaged or cut off: {}", cause.lines().next().unwrap_or_default()))
}

/// The library trusts a header's length, its nesting and the product of its sides, so those are checked first.
fn require_plain_header(bytes: &[u8]) -> Result<()> {
    let header = match bytes.strip_prefix(MAGIC) {
        Some(&[1, _, low, high, ref rest @ ..]) => rest.get(..usize::from(u16::from_le_bytes([low, high]))),
        Some(&[2 | 3, _, a, b, c, d, ref rest @ ..]) => rest.get(..u32::from_le_bytes([a, b, c, d]) as usize),
        _ => None,
    };
    let Some(header) = header.filter(|header| header.len() <= LONGEST_HEADER) else {
        return Err(Error::input("the NumPy array's header is missing, damaged or cut off"));
    };
    let digits = header.iter().filter(|byte| byte.is_ascii_digit()).count();
    if header.iter().filter(|byte| b"([{".contains(byte)).count() > 2 || digits > 19 {
        return Err(Error::input("the NumPy array has named fields, or is too large to be a board"));
    }
    Ok(())
}

/// Writes an array of `uint8`.
pub(super) fn write(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    let layout = Layout::in_full(pattern, meter, "an array")?;
    let shape = [layout.height, layout.width];
    let mut array = WriteOptions::<u8>::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
    layout.rows(|row| Ok(array.extend(row.iter().copied())?))?;
    Ok(array.finish()?)
}
