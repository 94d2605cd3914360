//! The engine that holds a universe's cells, and moving them to another. A move that fails loses nothing.

use num_bigint::BigUint;

use super::on_tiles::OnTiles;
use super::on_tree::OnTree;
use crate::forward::dense::Dense;
use crate::pattern::{Cells, Point, Rect};
use crate::{Budget, Pattern, Result};

pub(super) enum Backend {
    /// No engine has been started.
    Held(Box<Pattern>),
    Tiles(Box<OnTiles>),
    /// It is read as it was last settled, which between calls is as it is.
    Tree(Box<OnTree>),
    Dense(Box<Dense>),
}

impl Backend {
    pub fn generation(&self) -> BigUint {
        match self {
            Backend::Held(pattern) => pattern.generation().clone(),
            Backend::Tiles(tiles) => tiles.generation(),
            Backend::Tree(tree) => tree.settled().generation().clone(),
            Backend::Dense(dense) => dense.generation(),
        }
    }

    pub fn population(&self) -> BigUint {
        match self {
            Backend::Held(pattern) => pattern.population(),
            Backend::Tiles(tiles) => tiles.engine().population().into(),
            Backend::Tree(tree) => tree.settled().population(),
            Backend::Dense(dense) => dense.population().into(),
        }
    }

    pub fn pattern(&self) -> Pattern {
        match self {
            Backend::Held(pattern) => (**pattern).clone(),
            Backend::Tiles(tiles) => tiles.pattern(),
            Backend::Tree(tree) => tree.settled().clone(),
            Backend::Dense(dense) => dense.pattern(),
        }
    }

    pub fn into_pattern(self) -> Pattern {
        match self {
            Backend::Tiles(tiles) => tiles.into_pattern(),
            Backend::Dense(dense) => dense.into_pattern(),
            other => other.pattern(),
        }
    }

    /// Drops the engine, and gives the pattern that is left.
    pub fn hold(&mut self) -> Pattern {
        let nothing = Pattern::new(Cells::default(), &Point::default(), Rect::default());
        let pattern = std::mem::replace(self, Backend::Held(nothing.into())).into_pattern();
        *self = Backend::Held(pattern.clone().into());
        pattern
    }

    /// Settles a tree. If there is no room for that, the generations since it was last settled are lost.
    pub fn settle(&mut self) -> Result<()> {
        let Backend::Tree(tree) = self else { return Ok(()) };
        tree.settle().inspect_err(|_| drop(self.hold()))
    }

    pub fn tiles(&mut self, budget: &Budget) -> Result<&mut OnTiles> {
        if !matches!(self, Backend::Tiles(_)) {
            *self = Backend::Tiles(OnTiles::new(&self.hold(), budget)?.into());
        }
        let Backend::Tiles(tiles) = self else { unreachable!("tiles have been started") };
        Ok(tiles)
    }

    pub fn tree(&mut self, budget: &Budget) -> Result<&mut OnTree> {
        if !matches!(self, Backend::Tree(tree) if tree.suits(budget)) {
            self.settle()?;
            *self = Backend::Tree(OnTree::new(&self.hold(), budget)?.into());
        }
        let Backend::Tree(tree) = self else { unreachable!("HashLife has been started") };
        Ok(tree)
    }

    pub fn dense(&mut self, budget: &Budget) -> Result<&mut Dense> {
        if !matches!(self, Backend::Dense(_)) {
            *self = Backend::Dense(Dense::new(&self.hold(), budget)?.into());
        }
        let Backend::Dense(dense) = self else { unreachable!("the dense engine has been started") };
        Ok(dense)
    }
}
