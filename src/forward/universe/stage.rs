//! The engine that holds a universe's cells, and moving them to another. A move that fails loses nothing.

use num_bigint::BigUint;

use super::on_tiles::OnTiles;
use super::on_tree::OnTree;
use crate::forward::dense::Dense;
use crate::pattern::{Cells, Point, Rect};
use crate::{Budget, Pattern, Result};

pub(super) enum Stage {
    /// No engine has been started.
    Held(Box<Pattern>),
    Tiles(Box<OnTiles>),
    /// It is read as it was last settled, which between calls is as it is.
    Tree(Box<OnTree>),
    Dense(Box<Dense>),
}

impl Stage {
    pub fn generation(&self) -> BigUint {
        match self {
            Stage::Held(pattern) => pattern.generation().clone(),
            Stage::Tiles(tiles) => tiles.generation(),
            Stage::Tree(tree) => tree.settled().generation().clone(),
            Stage::Dense(dense) => dense.generation(),
        }
    }

    pub fn population(&self) -> BigUint {
        match self {
            Stage::Held(pattern) => pattern.population(),
            Stage::Tiles(tiles) => tiles.engine().population().into(),
            Stage::Tree(tree) => tree.settled().population(),
            Stage::Dense(dense) => dense.population().into(),
        }
    }

    pub fn pattern(&self) -> Pattern {
        match self {
            Stage::Held(pattern) => (**pattern).clone(),
            Stage::Tiles(tiles) => tiles.pattern(),
            Stage::Tree(tree) => tree.settled().clone(),
            Stage::Dense(dense) => dense.pattern(),
        }
    }

    pub fn into_pattern(self) -> Pattern {
        match self {
            Stage::Tiles(tiles) => tiles.into_pattern(),
            Stage::Dense(dense) => dense.into_pattern(),
            other => other.pattern(),
        }
    }

    /// Drops the engine, and gives the pattern that is left.
    pub fn hold(&mut self) -> Pattern {
        let nothing = Pattern::new(Cells::default(), &Point::default(), Rect::default());
        let pattern = std::mem::replace(self, Stage::Held(nothing.into())).into_pattern();
        *self = Stage::Held(pattern.clone().into());
        pattern
    }

    /// Settles a tree. If there is no room for that, the generations since it was last settled are lost.
    pub fn settle(&mut self) -> Result<()> {
        let Stage::Tree(tree) = self else { return Ok(()) };
        tree.settle().inspect_err(|_| drop(self.hold()))
    }

    pub fn tiles(&mut self, budget: &Budget) -> Result<&mut OnTiles> {
        if !matches!(self, Stage::Tiles(_)) {
            *self = Stage::Tiles(OnTiles::new(&self.hold(), budget)?.into());
        }
        let Stage::Tiles(tiles) = self else { unreachable!("tiles have been started") };
        Ok(tiles)
    }

    pub fn tree(&mut self, budget: &Budget) -> Result<&mut OnTree> {
        if !matches!(self, Stage::Tree(tree) if tree.suits(budget)) {
            self.settle()?;
            *self = Stage::Tree(OnTree::new(&self.hold(), budget)?.into());
        }
        let Stage::Tree(tree) = self else { unreachable!("HashLife has been started") };
        Ok(tree)
    }

    pub fn dense(&mut self, budget: &Budget) -> Result<&mut Dense> {
        if !matches!(self, Stage::Dense(_)) {
            *self = Stage::Dense(Dense::new(&self.hold(), budget)?.into());
        }
        let Stage::Dense(dense) = self else { unreachable!("the dense engine has been started") };
        Ok(dense)
    }
}
