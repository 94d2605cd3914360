//! Catagolue's apgcodes, such as `xq4_153`: strips five cells high, with a character for each column.

use super::draft::Draft;
use super::excerpt::Excerpt;
use crate::error::{Error, Result, quoted};
use crate::pattern::{Cells, CellsBuilder};

const STRIP_HEIGHT: i64 = 5;

/// Whether `text` has the shape of an apgcode, even of one that holds no cells.
pub(super) fn is_apgcode(text: &str) -> bool {
    let Some((prefix, data)) = text.split_once('_') else { return false };
    let has_number = |start| prefix.strip_prefix(start).is_some_and(|number: &str| number.parse::<u64>().is_ok());
    let is_word = data.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_word && (["xs", "xp", "xq", "yl"].into_iter().any(has_number) || matches!(prefix, "zz" | "ov"))
}

pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    let source = draft.first_pattern(source, is_apgcode)?;
    let (code, rest) = source.text.split_once('\n').unwrap_or((source.text, ""));
    draft.skip(source.after(source.text.len() - rest.len()))?;
    let code = code.trim();
    let fault = |cause: String| source.error(0, format!("the apgcode {} {cause}", quoted(code)));
    let Some((prefix, data)) =
        code.split_once('_').filter(|(prefix, data)| prefix.starts_with('x') && !data.is_empty())
    else {
        return Err(fault("holds no cells; only those that start with xs, xp or xq do".into()));
    };
    draft.cells = cells(data, fault, |cells| draft.meter.tick_using(16, || cells.bytes()))?;
    let population = draft.cells.population();
    if let Some(stated) = prefix.strip_prefix("xs").filter(|stated| stated.parse() != Ok(population)) {
        return Err(fault(format!("says that it has {stated} cells, but holds {population}")));
    }
    draft.name = Some(code.to_owned());
    Ok(())
}

/// The cells of what follows an apgcode's prefix. `tick` is shown them as they grow.
pub(super) fn cells(
    data: &str,
    fault: impl Fn(String) -> Error,
    mut tick: impl FnMut(&CellsBuilder) -> Result<()>,
) -> Result<Cells> {
    let mut cells = CellsBuilder::default();
    let (mut x, mut top) = (0, 0);
    let mut symbols = data.chars();
    let digit = |symbol: char| symbol.to_digit(36).filter(|_| !symbol.is_ascii_uppercase());
    while let Some(symbol) = symbols.next() {
        tick(&cells)?;
        match symbol {
            'w' => x += 2,
            'x' => x += 3,
            'y' => {
                x += 4 + i64::from(
                    symbols.next().and_then(digit).ok_or_else(|| fault("lacks a digit after a `y`".into()))?,
                )
            }
            'z' => (x, top) = (0, top + STRIP_HEIGHT),
            _ => {
                let column = digit(symbol).ok_or_else(|| fault(format!("has the unknown symbol `{symbol}`")))?;
                (0..STRIP_HEIGHT).for_each(|row| cells.bits(x, top + row, u64::from(column >> row & 1)));
                x += 1;
            }
        }
    }
    Ok(cells.finish())
}

/// What follows the prefix in the apgcode of `cells` as they lie. Their bounds are small, and start at (0, 0).
pub(crate) fn strips(cells: &Cells) -> String {
    /// The most empty columns that `y` and one digit stand for.
    const LONGEST_GAP: usize = 39;
    let Some(bounds) = cells.bounds() else { return "0".into() };
    let width = bounds.width as usize;
    let mut columns = vec![0; width * ((bounds.height - 1) / STRIP_HEIGHT + 1) as usize];
    cells
        .iter()
        .for_each(|(x, y)| columns[(y / STRIP_HEIGHT) as usize * width + x as usize] |= 1 << (y % STRIP_HEIGHT));
    let digit = |value: usize| char::from_digit(value as u32, 36).expect("the value is below 36");
    let mut text = String::new();
    for strip in columns.chunks(width) {
        let mut gap = 0;
        for &column in strip {
            if column == 0 {
                gap += 1;
                continue;
            }
            while gap > LONGEST_GAP {
                text.push_str("yz");
                gap -= LONGEST_GAP;
            }
            match std::mem::take(&mut gap) {
                short @ 0..4 => text.push_str(["", "0", "w", "x"][short]),
                long => text.extend(['y', digit(long - 4)]),
            }
            text.push(digit(column));
        }
        text.push('z');
    }
    text.pop();
    text
}
