//! Reading and writing patterns.
//!
//! A file is read by its content and never by its name: RLE, plaintext and other text grids, Life 1.05 and
//! 1.06, macrocell, an apgcode or a PNG picture, each perhaps in gzip. What cannot be read with certainty is
//! refused, with the line and the cause.
//!
//! ```
//! use efil::format::{self, ReadOptions};
//! let options = ReadOptions::default();
//! let glider = format::parse(b"0,1,0\n0,0,1\n1,1,1\n", &options)?;
//! assert_eq!(glider.live_cells()?, format::load("glider", &options)?.live_cells()?);
//! assert!(glider.to_rle()?.ends_with("bo$2bo$3o!\n"));
//! # Ok::<(), efil::Error>(())
//! ```

mod apgcode;
mod canvas;
mod decode;
mod detect;
mod draft;
mod excerpt;
mod fetch;
mod given;
mod input;
mod layout;
mod life;
mod limits;
mod macrocell;
mod names;
mod notes;
mod objects;
mod options;
mod picture;
mod plaintext;
mod rle;
mod rule_text;
mod text_grid;
mod write;

pub(crate) use apgcode::strips as apgcode_strips;
pub(crate) use input::text_of;
pub use input::{Input, contents, load, open, parse, read, text};
pub(crate) use names::name_of;
pub use names::names;
pub use options::ReadOptions;
pub use write::{Format, save, save_within, write};

#[cfg(test)]
mod tests;
