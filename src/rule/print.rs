//! The shortest kind of spelling that holds a rule, in a form that Golly reads.

use std::fmt::{self, Debug, Display};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{CENTRE, Neighbours, Rule, isotropic};

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Reading the table would take a fifth of the time of a long list of small patterns.
        if *self == Rule::LIFE {
            return f.write_str("B3/S23");
        }
        for (neighbours, suffix) in Neighbours::ALL.into_iter().zip(["", "H", "V"]) {
            if let Some(counts) = self.counts(neighbours) {
                return write!(f, "B{}/S{}{suffix}", digits(counts.birth), digits(counts.survival));
            }
        }
        if self.symmetries().len() == 8 {
            return write!(f, "B{}/S{}", self.lettered_list(0), self.lettered_list(CENTRE));
        }
        let bytes: Vec<u8> = self.table.iter().flat_map(|word| word.to_le_bytes()).map(u8::reverse_bits).collect();
        write!(f, "MAP{}", STANDARD_NO_PAD.encode(bytes))
    }
}

impl Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

fn digits(counts: u16) -> String {
    ('0'..='8').enumerate().filter(|(count, _)| counts >> count & 1 != 0).map(|(_, digit)| digit).collect()
}

impl Rule {
    fn lettered_list(&self, centre: usize) -> String {
        let letters = |count, lives| -> String {
            let shapes = isotropic::shapes(Neighbours::Moore, count)
                .filter(|(_, images)| self.next(images[0] | centre) == lives);
            shapes.map(|(letter, _)| letter).collect()
        };
        let mut list = String::from(if self.next(centre) { "0" } else { "" });
        for count in 1..8 {
            list += &match (letters(count, true), letters(count, false)) {
                (with, _) if with.is_empty() => continue,
                (_, without) if without.is_empty() => count.to_string(),
                (with, without) if with.len() <= without.len() + 1 => format!("{count}{with}"),
                (_, without) => format!("{count}-{without}"),
            };
        }
        list + if self.next(Neighbours::Moore.mask() | centre) { "8" } else { "" }
    }
}
