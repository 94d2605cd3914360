//! A photograph's greys, which its pattern keeps so that a search can aim at them.

use super::Pattern;

/// How dark each cell of a rectangle should look. The rectangle starts at the top left of the pattern's box.
#[derive(Clone, Debug)]
pub(crate) struct Tones {
    pub width: usize,
    /// By rows, from 0 for white to 1 for black.
    pub darkness: Vec<f32>,
}

impl Pattern {
    /// Whether it was read from a photograph. [`back`](crate::backward::back) then aims at the greys, and not at the cells.
    pub fn is_photo(&self) -> bool {
        self.tones.is_some()
    }
}

impl Tones {
    pub fn height(&self) -> usize {
        self.darkness.len() / self.width
    }
}
