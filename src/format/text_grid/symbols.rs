//! The symbols that people draw cells with, and which of a grid's symbols means what.

use crate::error::{Error, Result, quoted};
use crate::format::options::Meaning;
use crate::meter::Meter;

use super::row::{BLANK, INVALID, Row};

const DEAD: &str = ".0-_b·∙⋅□⬜○◯░◻▢▫⚪";
const LIVE: &str = "Oo*#Xx1@+A█■⬛●◼▓▪•⚫\u{e0ff}";
/// Stands in a row for 255, which is live in a grid that was a picture.
pub(super) const FULL: char = '\u{e0ff}';
pub(super) const UNKNOWN: char = '?';

pub(super) fn is_dead(symbol: char) -> bool {
    DEAD.contains(symbol)
}

pub(in crate::format) fn is_cell(symbol: char) -> bool {
    symbol == UNKNOWN || is_dead(symbol) || LIVE.contains(symbol)
}

/// The one symbol that a field between separators stands for.
pub(in crate::format) fn of_field(field: &str) -> Option<char> {
    let field = field.trim().trim_matches(['"', '\'']).trim();
    let mut symbols = field.chars();
    match (symbols.next(), symbols.next()) {
        (None, _) => Some(BLANK),
        (Some(symbol), None) => Some(symbol),
        _ if field == "255" => Some(FULL),
        _ if field.eq_ignore_ascii_case("false") => Some('0'),
        _ if field.eq_ignore_ascii_case("true") => Some('1'),
        // Spreadsheets and NumPy write 1 as 1.0 or 1.000e+00.
        _ if field.contains('.') || field.contains(['e', 'E']) => match field.parse::<f64>() {
            Ok(0.0) => Some('0'),
            Ok(1.0) => Some('1'),
            Ok(255.0) => Some(FULL),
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
    /// The pair that the caller has given, if any.
    pub fn given(meaning: Meaning) -> Self {
        match meaning {
            Meaning::Grid(Some((dead, live))) => Alphabet { dead: Some(dead), live: Some(live) },
            _ => Alphabet::default(),
        }
    }

    /// Finds the grid's pair, and refuses a third symbol, whose meaning could only be guessed.
    pub fn of(rows: &[Row], plaintext: bool, meaning: Meaning, meter: &Meter) -> Result<Self> {
        let mut alphabet = Self::given(meaning);
        for row in rows {
            meter.tick(row.symbols.len())?;
            for symbol in row.symbols.chars() {
                // Plaintext on LifeWiki marks some live cells with a second symbol.
                let marked = plaintext && "Oo*X".contains(symbol) && alphabet.live.is_some();
                if !(alphabet.has(symbol) || marked || alphabet.admit(symbol)) {
                    return Err(alphabet.unknown_symbol(row.line, &symbol.to_string()));
                }
            }
        }
        // With nothing else for dead cells, one of two symbols in a row is more likely dead than marked.
        let Some(live) = alphabet.live.filter(|_| plaintext && alphabet.dead.is_none()) else { return Ok(alphabet) };
        let rival =
            |row: &Row| row.filled().find(|&symbol| !alphabet.has(symbol)).filter(|_| row.symbols.contains(live));
        match rows.iter().find_map(|row| Some((row.line, rival(row)?))) {
            Some((line, other)) if !rows.iter().any(|row| row.symbols.trim().contains(BLANK)) => {
                Err(alphabet.unknown_symbol(line, &other.to_string()))
            }
            _ => Ok(alphabet),
        }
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

    pub fn unknown_symbol(&self, line: usize, symbol: &str) -> Error {
        let shown = |symbol: &str| quoted(&symbol.replace(FULL, "255"));
        let rival = symbol.parse::<char>().ok().filter(|&symbol| is_cell(symbol) && symbol != FULL);
        let cause = match (self.dead, self.live, rival) {
            _ if symbol.contains(INVALID) => "there are bytes among the cells that are not UTF-8".into(),
            (Some(dead), Some(live), _) => {
                let (symbol, live) = (shown(symbol), shown(&live.to_string()));
                format!("unknown symbol {symbol} in a grid of `{dead}` for dead and {live} for live")
            }
            (None, Some(one), Some(other)) | (Some(one), None, Some(other)) if one != FULL => format!(
                "either of the symbols `{one}` and `{other}` could be the dead one; \
                 give the dead and then the live one, as the format `grid:{one}{other}` or `grid:{other}{one}`"
            ),
            _ => format!(
                "unknown symbol {}; a text grid has one for dead, such as `.` or `0`, and one for live, such as `O` or `1`",
                shown(symbol)
            ),
        };
        Error::at_line(line, cause)
    }
}
