//! Random patterns by name: `random:8x6/7`, and Catagolue's `soup:C1/k_abc3`. They are the soups that a survey makes.

use crate::error::{Error, Result, quoted};
use crate::pattern::Bitmap;
use crate::pattern::soup::{self, LONGEST_SIDE, SIDE, SoupSymmetry};

/// The soup that `text` names, as a plaintext file, if it starts with `random:` or `soup:`.
pub(super) fn plaintext(text: &str) -> Option<Result<String>> {
    let soup = match text.split_once(':')? {
        ("random", rest) => random(rest),
        ("soup", rest) => catagolue(rest),
        _ => return None,
    };
    Some(soup.map(|soup| {
        let mut file = format!("!Name: {}\n", text.replace(char::is_control, " "));
        for y in 0..soup.height() {
            file.extend((0..soup.width()).map(|x| if soup.get(x, y) { 'O' } else { '.' }).chain(['\n']));
        }
        file
    }))
}

/// Reads `WxH`, then perhaps `/SEED`, then perhaps `/DENSITY`.
fn random(text: &str) -> Result<Bitmap> {
    let mut parts = text.splitn(3, ['/', ':']);
    let side = |side: &str| side.parse().ok().filter(|side| (1..=LONGEST_SIDE as usize).contains(side));
    let size = parts.next().and_then(|size| size.split_once(['x', 'X', '×'])).and_then(|(w, h)| side(w).zip(side(h)));
    let seed = parts.next().unwrap_or("0");
    let density =
        parts.next().map_or(Some(0.5), |share| share.parse().ok().filter(|share| (0.0..=1.0).contains(share)));
    let Some(((width, height), density)) = size.zip(density) else {
        return Err(Error::invalid(format!(
            "expected a size up to {LONGEST_SIDE}x{LONGEST_SIDE}, then perhaps a seed and a density from 0 to 1, \
             as in random:8x6/7/0.3, not {}",
            quoted(text)
        )));
    };
    let mut soup = Bitmap::new(width, height);
    soup::draw(seed, "", density, &mut soup);
    Ok(soup)
}

/// Reads `SYMMETRY/SEED`, as in the address of a soup on Catagolue.
fn catagolue(text: &str) -> Result<Bitmap> {
    let Some((symmetry, seed)) = text.split_once('/').filter(|(_, seed)| !seed.is_empty() && !seed.contains('/'))
    else {
        return Err(Error::invalid(format!(
            "expected a symmetry and a seed, as in soup:C1/k_abc3, not {}",
            quoted(text)
        )));
    };
    let symmetry: SoupSymmetry = symmetry.parse()?;
    let (width, height) = symmetry.size((SIDE, SIDE));
    let (mut square, mut soup) =
        (Bitmap::new(SIDE as usize, SIDE as usize), Bitmap::new(width as usize, height as usize));
    soup::draw(seed, "", 0.5, &mut square);
    symmetry.arrange(seed, &square, &mut soup);
    Ok(soup)
}
