//! NumPy's `.npy`: a two-dimensional array of booleans, integers or floats, indexed `[y, x]`.

use std::io::{self, Cursor, Write};

use npyz::{DType, Deserialize, NpyFile, Order, TypeChar, WriteOptions, WriterBuilder};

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

type File<'a> = NpyFile<Cursor<&'a [u8]>>;

pub(super) fn is_npy(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Result<()> {
    require_plain_header(bytes)?;
    let file = NpyFile::new(Cursor::new(bytes)).map_err(damaged)?;
    let unsupported = |dtype: DType| Error::input(format!("an array of {} holds no cells", dtype.descr()));
    let DType::Plain(kind) = file.dtype() else { return Err(unsupported(file.dtype())) };
    fn whole(number: impl Into<i64>) -> Scalar {
        Scalar::Whole(number.into())
    }
    let meter = draft.meter;
    let table = match (kind.type_char(), kind.size_field()) {
        (TypeChar::Bool, 1) => table(file, meter, Scalar::Flag),
        (TypeChar::Uint, 1) => table::<u8>(file, meter, whole),
        (TypeChar::Uint, 2) => table::<u16>(file, meter, whole),
        (TypeChar::Uint, 4) => table::<u32>(file, meter, whole),
        (TypeChar::Uint, 8) => {
            table(file, meter, |n: u64| n.try_into().map_or(Scalar::of_float(n as f64), Scalar::Whole))
        }
        (TypeChar::Int, 1) => table::<i8>(file, meter, whole),
        (TypeChar::Int, 2) => table::<i16>(file, meter, whole),
        (TypeChar::Int, 4) => table::<i32>(file, meter, whole),
        (TypeChar::Int, 8) => table(file, meter, Scalar::Whole),
        (TypeChar::Float, 4) => table(file, meter, |number: f32| Scalar::of_float(number.into())),
        (TypeChar::Float, 8) => table(file, meter, Scalar::of_float),
        _ => Err(unsupported(file.dtype())),
    }?;
    // Nobody keeps coordinates in unsigned bytes, and boards are written in them.
    let is_bytes = (kind.type_char(), kind.size_field()) == (TypeChar::Uint, 1);
    table.read(if is_bytes { Meaning::Grid(None) } else { Meaning::Unsaid }, draft).map(drop)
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

fn table<T: Deserialize>(file: File, meter: &Meter, scalar: impl Fn(T) -> Scalar) -> Result<Table> {
    let (height, width) = match *file.shape() {
        [height, width] | [1, height, width] | [height, width, 1] if height > 0 && width > 0 => (height, width),
        ref shape => return Err(Error::input(format!("a board has rows and columns, but the shape is {shape:?}"))),
    };
    let strides = if file.order() == Order::Fortran { (height, 1) } else { (1, width) };
    let mut values = file.data::<T>().map_err(|error| damaged(io::Error::other(error)))?;
    let (mut table, mut row) = (Table::new(), Vec::new());
    for y in 0..height {
        row.clear();
        for x in 0..width {
            row.push(scalar(values.read_at(x * strides.0 + y * strides.1).map_err(damaged)?));
            meter.tick_using(4, || size_of_val(&row[..]) as u64)?;
        }
        table.push(&row, meter)?;
    }
    Ok(table)
}

/// Writes an array of `uint8`.
pub(super) fn write(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    let layout = Layout::in_full(pattern, meter, "an array")?;
    let shape = [layout.height, layout.width];
    let mut array = WriteOptions::<u8>::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
    layout.rows(|row| Ok(array.extend(row.iter().copied())?))?;
    Ok(array.finish()?)
}
