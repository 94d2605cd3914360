//! Where a command's files go.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use efil::format::{self, Destination, Format, Input};
use efil::render::{self, Drawing, PictureOptions, Plot};
use efil::{Error, Limit, Pattern, Result, file};

pub use crate::destinations::is_standard;
use crate::session::Session;

/// A file to write. Its folder is checked at once, so that a mistyped name does not cost the user a long run.
pub fn destination() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.parent() {
        _ if path.is_dir() && !is_standard(&path) => Err("this is a folder"),
        Some(folder) if !folder.as_os_str().is_empty() && !folder.is_dir() => Err("its folder does not exist"),
        _ => Ok(path),
    })
}

/// The same for a `kind` of drawing, whose extension is checked too.
pub fn drawing(kind: Drawing) -> impl TypedValueParser<Value = PathBuf> {
    destination().try_map(move |path| if is_standard(&path) { Ok(path) } else { kind.extension(&path).map(|_| path) })
}

/// Saves a plot, or prints it as SVG for `-`.
pub fn plot(plot: &Plot, path: &Path, session: &Session) -> Result<()> {
    if is_standard(path) { session.print(plot.to_svg().trim_end()) } else { plot.save(path) }
}

/// Writes a whole file through `fill`, or standard output for `-`.
pub fn write<T>(path: &Path, session: &Session, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    if !is_standard(path) {
        return file::write(path, |out| fill(out));
    }
    let mut out = session.output();
    let result = fill(&mut out)?;
    Ok(out.flush().map(|()| result)?)
}

/// The format in which an answer is printed: a grid under `--symbols`, or else RLE, or a macrocell file for a giant tree.
pub fn printed_format(pattern: &Pattern, session: &Session) -> Format {
    session.flags.symbols.map_or_else(|| Format::suited_to(pattern), Format::Grid)
}

pub fn print(pattern: &Pattern, session: &Session) -> Result<()> {
    let (format, budget) = (printed_format(pattern, session), session.fresh_budget());
    write("-".as_ref(), session, |out| format::write(pattern, format, out, &budget))
}

/// Prints a pattern that an answer holds as RLE.
pub fn print_rle(rle: &str, session: &Session) -> Result<()> {
    match session.flags.symbols {
        Some(_) => {
            print(&format::open(Input::Bytes(rle.as_bytes()), &Default::default(), &Default::default())?, session)
        }
        None => session.print(rle.trim_end()),
    }
}

/// The file that `-o` names for a pattern. Under `--symbols` it is a plain grid, and so must be a text file.
pub fn pattern_file(path: &Path, input: &Pattern, session: &Session) -> Result<Destination> {
    match session.flags.symbols {
        None => Destination::new(path, input),
        Some(symbols) if path.extension().is_none() || Format::of(path)? == Format::Plaintext => {
            Destination::in_format(path, Format::Grid(symbols), input)
        }
        Some(_) => Err(Error::Invalid(format!("{}: --symbols writes a .txt or .cells file", path.display()))),
    }
}

/// The file that `-o` names for a search's answer. Make it before the search, so that a refusal costs no time.
pub enum AnswerFile {
    Pattern(Destination),
    Picture(PathBuf, Box<PictureOptions>),
}

impl AnswerFile {
    pub fn new(path: &Path, input: &Pattern, style: &PictureOptions, session: &Session) -> Result<AnswerFile> {
        if Drawing::Picture.suits(path) {
            return Ok(AnswerFile::Picture(path.into(), style.clone().into()));
        }
        pattern_file(path, input, session).map(AnswerFile::Pattern)
    }

    /// The file, unless it is the input and the search gave up. The answer should then be printed instead.
    pub fn unless_unfinished(self, gave_up: Option<Limit>, session: &Session) -> Option<AnswerFile> {
        if gave_up.is_some() && matches!(&self, AnswerFile::Pattern(destination) if destination.is_input()) {
            session.note("the answer is unfinished, so the pattern's file is left as it was");
            return None;
        }
        Some(self)
    }

    /// Saves an answer, which an animation runs for `generations`.
    pub fn save(&self, answer: &Pattern, generations: u64, session: &Session) -> Result<()> {
        // The search may have used up the session's time, and the answer is still wanted.
        let budget = session.fresh_budget();
        match self {
            AnswerFile::Pattern(destination) => {
                destination.save(answer, &budget)?.into_iter().for_each(|caution| session.note(caution));
                Ok(())
            }
            AnswerFile::Picture(path, options) => {
                let mut options = PictureOptions::clone(options);
                if Drawing::Animation.suits(path) {
                    options.generations = generations.into();
                }
                render::save(answer, path, &options, &budget).map(drop)
            }
        }
    }
}

/// Does `work`, with somewhere to [`write()`] if there is a `path`.
pub fn write_if<T>(
    path: Option<&Path>,
    session: &Session,
    work: impl FnOnce(Option<&mut dyn Write>) -> Result<T>,
) -> Result<T> {
    match path {
        Some(path) => write(path, session, |out| work(Some(out))),
        None => work(None),
    }
}
