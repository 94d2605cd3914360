//! Reading a rule in its usual spellings, and naming the kinds that efil does not run.

use std::str::FromStr;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{CENTRE, Neighbours, Rule, isotropic};
use crate::error::{Error, Result, quoted};

/// Names in lower case, without spaces or punctuation.
const NAMES: [(&str, &str); 24] = [
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("conwaylife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("seeds", "B2/S"),
    ("daynight", "B3678/S34678"),
    ("dayandnight", "B3678/S34678"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("replicator", "B1357/S1357"),
    ("diamoeba", "B35678/S5678"),
    ("2x2", "B36/S125"),
    ("34life", "B34/S34"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("anneal", "B4678/S35678"),
    ("maze", "B3/S12345"),
    ("mazectric", "B3/S1234"),
    ("drylife", "B37/S23"),
    ("pedestrianlife", "B38/S23"),
    ("eightlife", "B3/S238"),
    ("tlife", "B3/S2-i34q"),
];

/// The bits of a neighbourhood that index a MAP's table, the highest first, for eight, six and four neighbours.
/// Six do not go by rows: they run S, SE, W, centre, E, NW, N.
const MAP_ORDERS: [&[usize]; 3] = [&[8, 7, 6, 5, 4, 3, 2, 1, 0], &[1, 0, 5, 4, 3, 8, 7], &[7, 5, 4, 3, 1]];

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rule> {
        let text = text.trim();
        // The further states of these variants only mark cells, so the living ones follow the plain rule.
        let without = |suffix: &str| {
            let (plain, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
            (!plain.is_empty() && end.eq_ignore_ascii_case(suffix)).then_some(plain)
        };
        let plain = without("History").or_else(|| without("Super")).unwrap_or(text);
        let rule = match plain.get(..3) {
            Some(start) if start.eq_ignore_ascii_case("map") => parse_map(&plain[3..]),
            _ => parse_spelling(plain),
        };
        match rule {
            Ok(rule) if rule.next(0) => Err("B0 rules, with birth on no neighbours, are not supported".into()),
            other => other,
        }
        .map_err(|cause| Error::invalid(format!("rule {}: {cause}", quoted(text))))
    }
}

fn parse_map(data: &str) -> Result<Rule, String> {
    let lenient = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(data).unwrap_or_default();
    let bits = (MAP_ORDERS.into_iter().find(|bits| 1 << bits.len() == 8 * bytes.len()))
        .ok_or("MAP must be followed by 86, 22 or 6 characters of base64")?;
    Ok(Rule::from_fn(|live| {
        let index = bits.iter().fold(0, |index, bit| index << 1 | live >> bit & 1);
        bytes[index / 8] << (index % 8) & 0x80 != 0
    }))
}

fn parse_spelling(text: &str) -> Result<Rule, String> {
    let lower: String = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_lowercase()).collect();
    let bare: String = lower.chars().filter(char::is_ascii_alphanumeric).collect();
    if let Some((_, spelling)) = NAMES.iter().find(|(name, _)| *name == bare) {
        return parse_spelling(spelling);
    }
    let lower = without_two_states(&lower).or_else(|| of_range_one(&lower)).unwrap_or(lower);
    if let Some(kind) = unsupported_kind(&lower) {
        return Err(format!("{kind} are not supported"));
    }
    let (lists, neighbours) = match (lower.strip_suffix('h'), lower.strip_suffix('v')) {
        (Some(lists), _) => (lists, Neighbours::Hexagonal),
        (_, Some(lists)) => (lists, Neighbours::VonNeumann),
        _ => (lower.strip_suffix('m').unwrap_or(&lower), Neighbours::Moore),
    };
    let (birth, survival) = split_lists(lists)
        .ok_or("this is neither a rule such as B3/S23 nor a name that efil knows, and rule tables are not supported")?;
    let (birth, survival) = (parse_list(birth, neighbours)?, parse_list(survival, neighbours)?);
    Ok(Rule::from_fn(|live| (if live & CENTRE == 0 { &birth } else { &survival })[live & neighbours.mask()]))
}

/// A Generations rule with two states, such as `23/3/2`, `b3/s23/c2` or `g2b3s23`, as the ordinary rule that it is.
fn without_two_states(lower: &str) -> Option<String> {
    let leading = ["g2", "c2"].into_iter().find_map(|states| lower.strip_prefix(states));
    if let Some(lists) = leading.map(|rest| rest.trim_start_matches('/')).filter(|rest| rest.starts_with(['b', 's'])) {
        return Some(lists.to_owned());
    }
    let (lists, last) = lower.rsplit_once('/')?;
    let is_lettered = last.starts_with(['c', 'g']);
    let suffix = last[usize::from(is_lettered)..].strip_prefix('2')?;
    let is_third = is_lettered || lists.matches('/').count() == 1;
    (is_third && ["", "h", "v", "m"].contains(&suffix)).then(|| format!("{lists}{suffix}"))
}

/// A Larger than Life rule of range 1 and two states, as the ordinary rule that it is.
///
/// Golly spells Life `r1,c0,m0,s2..3,b3..3,nm` or `r1,c2,s2-3,b3`, and Kellie Evans `1,3,3,3,4`. With `m1`, and in
/// Evans's spelling, a live cell counts itself.
fn of_range_one(lower: &str) -> Option<String> {
    if let ["1", born, most_born, alive, most_alive] = lower.split(',').collect::<Vec<_>>()[..] {
        return of_range_one(&format!("r1,m1,s{alive}..{most_alive},b{born}..{most_born}"));
    }
    // Each list is a set of counts, a bit for each.
    let (mut birth, mut survival, mut counts_itself, mut suffix) = (None, None, false, "");
    let mut is_birth = None;
    for field in lower.strip_prefix("r1,")?.split(',') {
        match field {
            "c0" | "c1" | "c2" | "m0" | "nm" | "nc" | "" => {}
            "m1" => counts_itself = true,
            "nn" => suffix = "v",
            "nh" => suffix = "h",
            _ => {
                let range = field.strip_prefix(['b', 's']).inspect(|_| is_birth = Some(field.starts_with('b')));
                let counts: &mut u16 = if is_birth? { &mut birth } else { &mut survival }.get_or_insert(0);
                let range = range.unwrap_or(field);
                if !range.is_empty() {
                    let (least, most) = range.split_once("..").or(range.split_once('-')).unwrap_or((range, range));
                    let count = |text: &str| text.parse::<u8>().ok().filter(|&count| count <= 9);
                    (count(least)?..=count(most)?).for_each(|count| *counts |= 1 << count);
                }
            }
        }
    }
    let neighbours = match suffix {
        "v" => 4,
        "h" => 6,
        _ => 8,
    };
    let digits = |counts: u16| {
        String::from_iter((0..=neighbours).filter(|n| counts >> n & 1 == 1).map(|n| char::from(b'0' + n)))
    };
    Some(format!("b{}/s{}{suffix}", digits(birth?), digits(survival? >> u8::from(counts_itself))))
}

fn unsupported_kind(lower: &str) -> Option<&'static str> {
    let numbered = |letter: char, text: &str| {
        text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let commas = lower.matches(',').count();
    if (numbered('r', lower) && commas >= 2) || (commas == 4 && lower.starts_with(|c: char| c.is_ascii_digit())) {
        Some("Larger than Life rules, which reach past the nearest neighbours,")
    } else if lower.matches('/').count() == 2 || numbered('g', lower) || lower.split('/').any(|s| numbered('c', s)) {
        Some("Generations rules, which have more than two states,")
    } else if numbered('w', lower) {
        Some("Wolfram's one-dimensional rules")
    } else {
        None
    }
}

/// The birth and survival lists. Without letters to tell them apart, survival comes first.
fn split_lists(lists: &str) -> Option<(&str, &str)> {
    let (first, second) = match lists.split_once(['/', '_', '\\', ',']) {
        Some(halves) => halves,
        None => match lists.get(1..)?.find(['b', 's']) {
            Some(at) => lists.split_at(at + 1),
            None if lists.starts_with(['b', 's']) => (lists, ""),
            None => return None,
        },
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let (birth, survival) = (birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival));
    let is_list = |list: &str| list.chars().next().is_none_or(|c| c.is_ascii_digit());
    (is_list(birth) && is_list(survival)).then_some((birth, survival))
}

/// Which sets of live neighbours a list such as `2n3` or `23-q` names.
fn parse_list(mut list: &str, neighbours: Neighbours) -> Result<[bool; 512], String> {
    let mut named = [false; 512];
    let most = neighbours.mask().count_ones();
    while let Some(count) = list.chars().next().and_then(|digit| digit.to_digit(10)) {
        if count > most {
            return Err(format!("a cell has {most} neighbours, not {count}"));
        }
        let letters;
        (letters, list) = list[1..].split_at(list[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(list.len() - 1));
        if !letters.is_empty() && neighbours == Neighbours::VonNeumann {
            return Err("isotropic letters are supported on eight or six neighbours only".into());
        }
        let excluding = letters.is_empty() || letters.starts_with('-');
        let mut chosen = [false; 512];
        for letter in letters.strip_prefix('-').filter(|rest| !rest.is_empty()).unwrap_or(letters).chars() {
            let (_, images) =
                isotropic::shapes(neighbours, count).find(|&(name, _)| name == letter).ok_or_else(|| {
                    format!("{} is not a shape of {count} neighbours among {most}", quoted(&letter.to_string()))
                })?;
            images.into_iter().for_each(|image| chosen[image] = true);
        }
        for live in (0..512usize).filter(|live| live.count_ones() == count) {
            named[live] |= chosen[live] != excluding;
        }
    }
    Ok(named)
}
