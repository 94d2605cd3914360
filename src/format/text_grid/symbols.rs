//! The symbols that people draw cells with, and which of a grid's symbols means what.

use crate::error::{Error, Result, quoted};
use crate::meter::Meter;

use super::row::{BLANK, Row};

const DEAD: &str = ".0-_b·∙⋅□⬜○◯░◻▢▫⚪";
const LIVE: &str = "Oo*#Xx1@+A█■⬛●◼▓▪•⚫";
pub(super) const UNKNOWN: char = '?';

pub(super) fn is_dead(symbol: char) -> bool {
    DEAD.contains(symbol)
}

pub(super) fn is_cell(symbol: char) -> bool {
    symbol == UNKNOWN || is_dead(symbol) || LIVE.contains(symbol)
}

/// The one symbol that a field between separators stands for.
pub(super) fn of_field(field: &str) -> Option<char> {
    let field = field.trim().trim_matches(['"', '\'']).trim();
    let mut symbols = field.chars();
    match (symbols.next(), symbols.next()) {
        (None, _) => Some(BLANK),
        (Some(symbol), None) => Some(symbol),
        _ if field.eq_ignore_ascii_case("false") => Some('0'),
        _ if field.eq_ignore_ascii_case("true") => Some('1'),
        // Spreadsheets and NumPy write 1 as 1.0 or 1.000e+00.
        _ if field.contains('.') || field.contains(['e', 'E']) => match field.parse::<f64>() {
            Ok(0.0) => Some('0'),
            Ok(1.0) => Some('1'),
            _ => None,
        },
        _ => None,
    }
}

/// The symbols that one grid uses.
#[derive(Default)]
pub(super) struct Alphabet {
    pub dead: Option<char>,
    pub live: Option<char>,
}

impl Alphabet {
    /// Finds the grid's pair, and refuses a third symbol, whose meaning could only be guessed.
    pub fn of(rows: &[Row], plaintext: bool, meter: &Meter) -> Result<Self> {
        let mut alphabet = Self::default();
        for row in rows {
            meter.tick(row.symbols.len())?;
            for symbol in row.symbols.chars() {
                // Plaintext on LifeWiki marks some live cells with a second symbol.
                let marked = plaintext && "Oo*X".contains(symbol) && alphabet.live.is_some();
                if !(alphabet.has(symbol) || marked || alphabet.admit(symbol)) {
                    return Err(alphabet.stranger(row.line, &symbol.to_string()));
                }
            }
        }
        Ok(alphabet)
    }

    pub fn has(&self, symbol: char) -> bool {
        Some(symbol) == self.dead || Some(symbol) == self.live || symbol == BLANK || symbol == UNKNOWN
    }

    /// Takes a new symbol into the pair, if there is room for it.
    pub fn admit(&mut self, symbol: char) -> bool {
        match (self.dead, self.live, symbol) {
            // Beside dots, a zero is a live cell, typed for the letter.
            (Some('.'), None, '0') | (Some('0'), None, '.') => (self.dead, self.live) = (Some('.'), Some('0')),
            (None, _, _) if is_dead(symbol) => self.dead = Some(symbol),
            (_, None, _) if LIVE.contains(symbol) => self.live = Some(symbol),
            _ => return false,
        }
        true
    }

    pub fn stranger(&self, line: usize, symbol: &str) -> Error {
        let symbol = quoted(symbol);
        Error::at_line(
            line,
            match (self.dead, self.live) {
                (Some(dead), Some(live)) => {
                    format!("unknown symbol {symbol} in a grid of `{dead}` for dead and `{live}` for live")
                }
                _ => format!(
                    "unknown symbol {symbol}; a text grid has one for dead, such as `.` or `0`, and one for live, such as `O` or `1`"
                ),
            },
        )
    }
}
