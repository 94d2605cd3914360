//! Words as a pattern, in a font five cells high. Accents stand in the space between lines.

use crate::error::{Error, Result};

pub(super) const PREFIX: &str = "text:";

const HEIGHT: isize = 5;
/// The dead columns between two characters, and the dead rows between two lines.
const GAP: usize = 2;
const LEADING: usize = 3;
const MOST_CHARACTERS: usize = 100_000;

/// Each character's rows, from the top.
const FONT: [(char, &str); 55] = [
    ('A', ".O. O.O OOO O.O O.O"),
    ('B', "OO. O.O OO. O.O OO."),
    ('C', ".OO O.. O.. O.. .OO"),
    ('D', "OO. O.O O.O O.O OO."),
    ('E', "OOO O.. OO. O.. OOO"),
    ('F', "OOO O.. OO. O.. O.."),
    ('G', ".OO. O... O.OO O..O .OO."),
    ('H', "O.O O.O OOO O.O O.O"),
    ('I', "OOO .O. .O. .O. OOO"),
    ('J', "..O ..O ..O O.O .O."),
    ('K', "O..O O.O. OO.. O.O. O..O"),
    ('L', "O.. O.. O.. O.. OOO"),
    ('M', "O...O OO.OO O.O.O O...O O...O"),
    ('N', "O..O OO.O O.OO O..O O..O"),
    ('O', ".OO. O..O O..O O..O .OO."),
    ('P', "OO. O.O OO. O.. O.."),
    ('Q', ".OO. O..O O..O O.O. .O.O"),
    ('R', "OO. O.O OO. O.O O.O"),
    ('S', ".OO O.. .O. ..O OO."),
    ('T', "OOO .O. .O. .O. .O."),
    ('U', "O..O O..O O..O O..O .OO."),
    ('V', "O...O O...O .O.O. .O.O. ..O.."),
    ('W', "O...O O...O O.O.O O.O.O .O.O."),
    ('X', "O.O O.O .O. O.O O.O"),
    ('Y', "O.O O.O .O. .O. .O."),
    ('Z', "OOO ..O .O. O.. OOO"),
    ('0', ".O. O.O O.O O.O .O."),
    ('1', ".O OO .O .O .O"),
    ('2', "OO. ..O .O. O.. OOO"),
    ('3', "OO. ..O .O. ..O OO."),
    ('4', "O.O O.O OOO ..O ..O"),
    ('5', "OOO O.. OO. ..O OO."),
    ('6', ".OO O.. OO. O.O .O."),
    ('7', "OOO ..O .O. .O. .O."),
    ('8', ".O. O.O .O. O.O .O."),
    ('9', ".O. O.O .OO ..O OO."),
    (' ', ". . . . ."),
    ('.', ". . . . O"),
    (',', ".. .. .. .O O."),
    (':', ". O . O ."),
    (';', ".. .O .. .O O."),
    ('!', "O O O . O"),
    ('?', "OO. ..O .O. ... .O."),
    ('\'', "O O . . ."),
    ('"', "O.O O.O ... ... ..."),
    ('-', "... ... OOO ... ..."),
    ('+', "... .O. OOO .O. ..."),
    ('=', "... OOO ... OOO ..."),
    ('/', "..O ..O .O. O.. O.."),
    ('(', ".O O. O. O. .O"),
    (')', "O. .O .O .O O."),
    ('<', "..O .O. O.. .O. ..O"),
    ('>', "O.. .O. ..O .O. O.."),
    ('&', ".O... O.O.. .O..O O.OO. .OO.O"),
    ('♥', ".O.O. O.O.O O...O .O.O. ..O.."),
];

/// A mark that stands over or under a letter.
struct Accent {
    /// The combining character, which follows its letter in decomposed text.
    combining: char,
    /// Each capital that has the accent, followed by the same letter without.
    letters: &'static str,
    rows: [&'static str; 2],
}

const DIAERESIS: char = '\u{308}';
const CEDILLA: char = '\u{327}';
const ACCENTS: [Accent; 9] = [
    Accent { combining: '\u{300}', letters: "ÀAÈEÌIÒOÙU", rows: ["O..", ".O."] },
    Accent { combining: '\u{301}', letters: "ÁAĆCÉEÍIĹLŃNÓOŔRŚSÚUÝYŹZ", rows: ["..O", ".O."] },
    Accent { combining: '\u{302}', letters: "ÂAÊEÎIÔOÛUŴWŶY", rows: [".O.", "O.O"] },
    Accent { combining: '\u{303}', letters: "ÃAÑNÕO", rows: [".O.O", "O.O."] },
    Accent { combining: '\u{307}', letters: "ĖEİIŻZ", rows: ["...", ".O."] },
    Accent { combining: DIAERESIS, letters: "ÄAËEÏIÖOÜUŸY", rows: ["...", "O.O"] },
    Accent { combining: '\u{30a}', letters: "ÅAŮU", rows: ["OO", "OO"] },
    Accent { combining: '\u{30c}', letters: "ČCĎDĚEŇNŘRŠSŤTŽZ", rows: ["O.O", ".O."] },
    Accent { combining: CEDILLA, letters: "ÇCŞSŢT", rows: ["..O", ".O."] },
];

struct Glyph {
    rows: &'static str,
    accent: Option<&'static Accent>,
}

impl Glyph {
    /// Row `y`, counted from the top of the letter. An accent takes rows -3 and -2, and a cedilla rows 5 and 6.
    fn row(&self, y: isize) -> String {
        let width = self.rows.find(' ').expect("a glyph has several rows");
        let cells = match (y, self.accent) {
            (0..HEIGHT, _) => self.rows.split(' ').nth(y as usize).expect("a glyph has every row"),
            (-3 | -2, Some(accent)) if accent.combining != CEDILLA => accent.rows[(y + 3) as usize],
            (HEIGHT.., Some(accent)) if accent.combining == CEDILLA => accent.rows[(y - HEIGHT) as usize],
            _ => "",
        };
        // Two dots stand over both sides of a wide letter, and a wide accent over a narrow one hangs into the gap.
        let is_wide_diaeresis =
            y == -2 && width == 4 && self.accent.is_some_and(|accent| accent.combining == DIAERESIS);
        let cells = if is_wide_diaeresis { "O..O" } else { cells };
        format!("{:.<1$}", format!("{cells:.^width$}"), width + GAP)
    }
}

/// `words` as a plaintext file. Small letters become capitals, and `\n`, typed or real, starts a new line.
pub(super) fn plaintext(words: &str) -> Result<String> {
    let words = words.replace("\\n", "\n");
    if words.trim().is_empty() || words.chars().count() > MOST_CHARACTERS {
        return Err(Error::invalid(format!(
            "`{PREFIX}` takes from 1 to {MOST_CHARACTERS} characters, as in text:HELLO"
        )));
    }
    let mut text = format!("!Name: {}\n", Vec::from_iter(words.split_whitespace()).join(" "));
    for line in words.trim_end().lines() {
        let glyphs = glyphs(line.trim_end())?;
        let has_accent = |is_below| {
            glyphs.iter().filter_map(|glyph| glyph.accent).any(|accent| (accent.combining == CEDILLA) == is_below)
        };
        for y in if has_accent(false) { -3 } else { 0 }..HEIGHT + if has_accent(true) { 2 } else { 0 } {
            let row: String = glyphs.iter().map(|glyph| glyph.row(y)).collect();
            // The last gap is dropped, unless an accent hangs into it.
            text += row.strip_suffix(&".".repeat(GAP)).or(row.strip_suffix('.')).unwrap_or_default();
            text.push('\n');
        }
        text += &"\n".repeat(LEADING);
    }
    Ok(text)
}

fn glyphs(line: &str) -> Result<Vec<Glyph>> {
    let mut glyphs: Vec<Glyph> = Vec::new();
    for character in line.chars() {
        if let Some(accent) = ACCENTS.iter().find(|accent| accent.combining == character)
            && let Some(last) =
                glyphs.last_mut().filter(|last| last.accent.is_none() && last.rows.len() > 3 * HEIGHT as usize)
        {
            last.accent = Some(accent);
            continue;
        }
        for capital in character.to_uppercase() {
            glyphs.push(glyph(capital).ok_or_else(|| missing(character))?);
        }
    }
    Ok(glyphs)
}

fn glyph(capital: char) -> Option<Glyph> {
    let accent = ACCENTS.iter().find(|accent| !capital.is_ascii() && accent.letters.contains(capital));
    let plain = match (capital, accent) {
        (_, Some(accent)) => accent.letters.split_once(capital)?.1.chars().next()?,
        // Phones and word processors curl quotes and lengthen dashes.
        ('‘' | '’', _) => '\'',
        ('“' | '”', _) => '"',
        ('–' | '—', _) => '-',
        _ => capital,
    };
    FONT.iter().find(|(known, _)| *known == plain).map(|&(_, rows)| Glyph { rows, accent })
}

fn missing(character: char) -> Error {
    let signs = String::from_iter(FONT.iter().map(|&(sign, _)| sign).filter(|sign| !sign.is_alphanumeric()));
    Error::invalid(format!(
        "the font has no `{}` (U+{:04X}); it has A to Z with common accents, 0 to 9, the space and{signs}",
        character.escape_debug(),
        u32::from(character)
    ))
}
