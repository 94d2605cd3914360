//! NumPy's `.npy`: a two-dimensional array of booleans, integers or floats, indexed `[y, x]`.

use std::io::Write;

use super::draft::Draft;
use super::layout::Layout;
use super::options::Meaning;
use super::table::{Scalar, Table};
use crate::Pattern;
use crate::error::{Error, Result, quoted};
use crate::meter::Meter;

const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) fn is_npy(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// What the header says, which is a Python dictionary such as `{'descr': '<f4', 'fortran_order': False, 'shape': (3, 3)}`.
struct Header<'a> {
    /// The byte order, the kind of number and its size, as in `<f4`.
    dtype: &'a str,
    is_by_columns: bool,
    shape: Vec<u64>,
    data: &'a [u8],
}

impl Header<'_> {
    fn of(bytes: &[u8]) -> Option<Header<'_>> {
        let (text, data) = match *bytes.strip_prefix(MAGIC)? {
            [1, _, low, high, ref rest @ ..] => rest.split_at_checked(u16::from_le_bytes([low, high]).into())?,
            [2 | 3, _, a, b, c, d, ref rest @ ..] => rest.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize)?,
            _ => return None,
        };
        let text = str::from_utf8(text).ok()?;
        let value = |key: &str| Some(text.split_once(key)?.1.split_once(':')?.1.trim_start());
        let sides = value("shape")?.strip_prefix('(')?.split_once(')')?.0.split([',', ' ', 'L']);
        Some(Header {
            dtype: value("descr")?.trim_start_matches(['\'', '"']).split(['\'', '"']).next()?,
            is_by_columns: value("fortran_order")?.starts_with("True"),
            shape: sides.filter(|side| !side.is_empty()).map(|side| side.parse().ok()).collect::<Option<_>>()?,
            data,
        })
    }
}

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Result<()> {
    let Some(Header { dtype, is_by_columns, shape, data }) = Header::of(bytes) else {
        return Err(Error::input("the NumPy array's header is missing, damaged or cut off"));
    };
    // Each value is first read as the bits of an unsigned number.
    let kind = dtype.trim_start_matches(['<', '>', '|', '=']);
    let value: fn(u64) -> Scalar = match kind {
        // NumPy takes any byte but 0 for true, and Pillow's arrays have 255.
        "b1" => |bits| Scalar::Flag(bits != 0),
        "u1" | "u2" | "u4" | "u8" => |bits| bits.try_into().map_or(Scalar::of_float(bits as f64), Scalar::Whole),
        "i1" => |bits| Scalar::Whole((bits as i8).into()),
        "i2" => |bits| Scalar::Whole((bits as i16).into()),
        "i4" => |bits| Scalar::Whole((bits as i32).into()),
        "i8" => |bits| Scalar::Whole(bits as i64),
        "f2" => |bits| Scalar::of_float(half_precision(bits as u16)),
        "f4" => |bits| Scalar::of_float(f32::from_bits(bits as u32).into()),
        "f8" => |bits| Scalar::of_float(f64::from_bits(bits)),
        _ => return Err(Error::input(format!("an array of {} holds no cells", quoted(dtype)))),
    };
    let size = usize::from(kind.as_bytes()[1] - b'0');
    let (height, width) = match shape[..] {
        [height, width] | [1, height, width] | [height, width, 1] if height > 0 && width > 0 => (height, width),
        _ => return Err(Error::input(format!("a board has rows and columns, but the shape is {shape:?}"))),
    };
    match (data.len() as u64).checked_sub(height.saturating_mul(width).saturating_mul(size as u64)) {
        None => return Err(Error::input("the NumPy array is cut off")),
        Some(0) => {}
        Some(_) => draft.leave_unread("what follows its first array"),
    }
    let strides = if is_by_columns { (height, 1) } else { (1, width) };
    let (mut table, mut row) = (Table::new(), Vec::new());
    for y in 0..height {
        row.clear();
        for x in 0..width {
            let field = data[(x * strides.0 + y * strides.1) as usize * size..][..size].iter();
            let join = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
            let bits = if dtype.starts_with('>') { field.fold(0, join) } else { field.rfold(0, join) };
            row.push(value(bits));
            draft.meter.tick_using(4, || size_of_val(&row[..]) as u64)?;
        }
        table.push(&row, draft.meter)?;
    }
    // Nobody keeps coordinates in unsigned bytes, and boards are written in them.
    table.read(if kind == "u1" { Meaning::Grid(None) } else { Meaning::Unknown }, draft).map(drop)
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

/// Writes an array of `uint8`.
pub(super) fn write(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    let layout = Layout::in_full(pattern, meter, "an array")?;
    let Layout { width, height, .. } = layout;
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    // Version 1.0, and a header of 118 bytes, so that the data starts at a multiple of 64.
    out.write_all(&[MAGIC, &[1, 0, 118, 0]].concat())?;
    writeln!(out, "{header:117}")?;
    layout.rows(&mut |row| Ok(out.write_all(row)?))
}
