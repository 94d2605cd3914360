//! Where a pattern comes from, and the way from there to the reader of its format.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use super::draft::Draft;
use super::fetch::{self, STANDARD_INPUT};
use super::options::{Meaning, ReadOptions};
use super::{apgcode, decode, detect, given, lettering, names, picture, rle, soups, wrappers};
use crate::error::{Error, Result, quoted};
use crate::meter::Meter;
use crate::{Budget, Pattern};

/// Where [`open`] finds a pattern.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Input<'a> {
    /// As the command takes it: a file, standard input (`-`), a built-in name, an apgcode, lettering such as
    /// `text:HELLO`, a soup such as `random:8x6/7` or `soup:C1/k_abc3`, inline RLE or an inline list. A file of that name wins.
    Argument(&'a str),
    /// A file.
    File(&'a Path),
    /// The contents of a file.
    Bytes(&'a [u8]),
    /// What a person typed or pasted: a built-in name, lettering, or the text of a file. It is never taken for a path.
    Typed(&'a str),
}

/// Reads a pattern, and gives up if that takes more time or memory than `budget` allows.
///
/// ```
/// use efil::format::{self, Input};
/// let pasted = format::open(Input::Typed(".O.\n..O\nOOO"), &Default::default(), &Default::default())?;
/// let named = format::open(Input::Typed("glider"), &Default::default(), &Default::default())?;
/// assert!(pasted.same_cells(&named));
/// # Ok::<(), efil::Error>(())
/// ```
pub fn open(input: Input<'_>, options: &ReadOptions, budget: &Budget) -> Result<Pattern> {
    let meter = &Meter::new(budget, "reading the pattern");
    let given =
        |bytes: &[u8]| meter.hold(bytes.len() as u64).and_then(|()| interpret(bytes.into(), None, options, meter));
    let fetched = |bytes: Result<Vec<u8>>, file: &Path| interpret(bytes?.into(), Some(file), options, meter);
    match input {
        // Standard input may be redirected from a file.
        Input::Argument("-") => fetched(fetch::standard_input(meter), crate::file::STANDARD_INPUT.as_ref())
            .map_err(|error| error.in_file(STANDARD_INPUT)),
        Input::Argument(text) => {
            let path = Path::new(text);
            let is_denied = || path.try_exists().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
            match inline_contents(text) {
                Some(contents) if !path.exists() || path.is_dir() => given(contents?.as_bytes()),
                _ if path.exists() || is_denied() => open(Input::File(path), options, budget),
                _ => Err(unknown(text, "file or built-in pattern")),
            }
        }
        Input::File(path) => fetched(fetch::file(path, meter), path).map_err(|error| error.in_file(path)),
        Input::Bytes(bytes) => given(bytes),
        Input::Typed(text) if text.trim().contains('\n') && !text.starts_with(lettering::PREFIX) => {
            given(text.as_bytes())
        }
        Input::Typed(text) => match inline_contents(text.trim()) {
            Some(contents) => given(contents?.as_bytes()),
            None if is_like_a_name(text.trim()) => {
                given(text.as_bytes()).map_err(|_| unknown(text.trim(), "built-in pattern"))
            }
            None => given(text.as_bytes()),
        },
    }
}

/// Like [`open`] on [`Input::Argument`], with the default budget.
pub fn load(source: &str, options: &ReadOptions) -> Result<Pattern> {
    open(Input::Argument(source), options, &Budget::default())
}

#[cfg(test)]
pub(crate) fn parse(bytes: &[u8], options: &ReadOptions) -> Result<Pattern> {
    open(Input::Bytes(bytes), options, &Budget::default())
}

/// The text of a file, or of standard input for `-`, as people save it: UTF-8 or UTF-16 with its mark, perhaps in
/// gzip. Every line ends with `\n`. The limits on a pattern's file hold, and so does `budget`.
pub fn text(path: &Path, budget: &Budget) -> Result<String> {
    let meter = &Meter::new(budget, "reading the input");
    let (bytes, name) = match path == Path::new("-") {
        true => (fetch::standard_input(meter), STANDARD_INPUT.as_ref()),
        false => (fetch::file(path, meter), path),
    };
    let text = bytes.and_then(|bytes| decode::text(decode::unpack(bytes.into(), meter)?, meter));
    text.map(Cow::into_owned).map_err(|error| error.in_file(name))
}

/// Like [`text`], for bytes in memory. `meter` then holds them and the text.
pub(crate) fn text_of<'a>(bytes: &'a [u8], meter: &Meter) -> Result<Cow<'a, str>> {
    meter.hold(bytes.len() as u64)?;
    decode::text(decode::unpack(bytes.into(), meter)?, meter)
}

fn interpret(bytes: Cow<'_, [u8]>, file: Option<&Path>, options: &ReadOptions, meter: &Meter) -> Result<Pattern> {
    let bytes = decode::unpack(bytes, meter)?;
    if let Some(option) = options.for_pictures().filter(|_| !picture::is_picture(&bytes)) {
        return Err(Error::invalid(format!("`{option}` is for a picture, such as a PNG, and this pattern is not one")));
    }
    let (wanted, meaning) = options.wanted()?;
    // Given cells are a grid, however narrow.
    let meaning = if options.given && meaning == Meaning::Unknown { Meaning::Grid(None) } else { meaning };
    let parse = |bytes: Cow<'_, [u8]>| {
        let mut draft = Draft::new(options, meaning, meter);
        detect::read(bytes, wanted.as_deref(), &mut draft)?;
        draft.finish(file)
    };
    if !options.given || detect::is_binary(&bytes) {
        return parse(bytes);
    }
    let text = decode::text(bytes, meter)?;
    let text = wrappers::unquote(&text, meter)?.map_or(text, Cow::Owned);
    given::read(&text, meter, |text| parse(text.as_bytes().into()))
}

/// The contents of a file that `text` stands for, if it is a built-in name, lettering, a soup or itself a pattern.
fn inline_contents(text: &str) -> Option<Result<String>> {
    if let Some(words) = text.strip_prefix(lettering::PREFIX) {
        return Some(lettering::plaintext(words));
    } else if let Some(soup) = soups::plaintext(text) {
        return Some(soup);
    }
    match names::find(text) {
        Some((name, runs)) => Some(Ok(format!("#N {name}\n{runs}"))),
        // Most shells leave `\n` in quotes as it was typed.
        None => is_inline(text.trim()).then(|| Ok(text.replace("\\n", "\n"))),
    }
}

fn is_inline(text: &str) -> bool {
    text.contains('\n')
        || text.contains("\\n")
        || apgcode::is_apgcode(text)
        || rle::find_header(text).is_some()
        || matches!(rle::resemblance(text), rle::Resemblance::Certain)
        || (text.starts_with(['[', '(', '{']) && text.ends_with([']', ')', '}']))
        || (text.ends_with('!') && !text.contains('/'))
}

fn is_like_a_name(text: &str) -> bool {
    text.len() < 100 && text.starts_with(char::is_alphabetic)
}

fn unknown(text: &str, what: &str) -> Error {
    let near = names::near(&Path::new(text).file_stem().unwrap_or_default().to_string_lossy());
    let advice = match &near[..] {
        [] if text.contains(['/', '.']) => String::new(),
        [] => format!("; the best-known names are {}", names::best_known().collect::<Vec<_>>().join(", ")),
        near => format!("; did you mean {}?", near.join(" or ")),
    };
    let shown = if text.len() < 200 { format!("`{}`", text.replace(char::is_control, " ")) } else { quoted(text) };
    Error::invalid(format!("there is no such {what} as {shown}{advice}"))
}
