//! Words as a pattern, in a font five cells high.

use crate::error::{Error, Result};

pub(super) const PREFIX: &str = "text:";

const HEIGHT: usize = 5;
/// The dead columns between two characters, and the dead rows between two lines.
const GAP: usize = 2;
const LEADING: usize = 3;
const MOST_CHARACTERS: usize = 100_000;

/// Each character's rows, from the top.
const FONT: [(char, &str); 54] = [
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
    ('♥', ".O.O. O.O.O O...O .O.O. ..O.."),
];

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
        let glyphs = line.trim_end().chars().map(glyph).collect::<Result<Vec<_>>>()?;
        for row in 0..HEIGHT {
            let parts = Vec::from_iter(glyphs.iter().filter_map(|glyph| glyph.split(' ').nth(row)));
            text += &parts.join(&".".repeat(GAP));
            text.push('\n');
        }
        text += &"\n".repeat(LEADING);
    }
    Ok(text)
}

fn glyph(character: char) -> Result<&'static str> {
    let found = FONT.iter().find(|(known, _)| *known == character.to_ascii_uppercase());
    found.map(|(_, rows)| *rows).ok_or_else(|| {
        let signs = String::from_iter(FONT.iter().map(|&(sign, _)| sign).filter(|sign| !sign.is_alphanumeric()));
        Error::invalid(format!(
            "the font has no `{}` (U+{:04X}); it has A to Z, 0 to 9, the space and{signs}",
            character.escape_debug(),
            u32::from(character)
        ))
    })
}
