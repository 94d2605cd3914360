//! Where tiles are kept, how they find their neighbours, and when they are freed.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::halves::Reach;
use super::rows::TileRows;

/// A tile's place in the store. Tile 0 is always empty, and stands for every tile that does not exist.
pub(super) type TileIndex = u32;

/// A tile's column and row.
pub(super) type TilePosition = (i64, i64);

/// The neighbours that a tile reads: beside it, above or below it, and diagonal.
pub(super) type Links = [TileIndex; 3];

/// Tiles are not freed while there are fewer than this, which fit in one word of a set and in the cache.
const FEW_TILES: usize = 64;

/// The plane at the latest even generation, or at the latest odd one.
#[derive(Clone, Default)]
pub(super) struct Phase {
    pub rows: Vec<TileRows>,
    pub populations: Vec<u16>,
    /// Kept only under a costly rule.
    pub reaches: Vec<Reach>,
    /// East, south and south-east in the even phase; west, north and north-west in the odd one.
    pub links: Vec<Links>,
    /// A bit for each tile, set if the next step from this phase may change it.
    pub due: Vec<u64>,
    pub population: u64,
}

impl Phase {
    pub fn wake(&mut self, tile: TileIndex) {
        self.due[tile as usize / 64] |= 1 << (tile % 64);
    }

    pub fn is_due(&self, tile: usize) -> bool {
        self.due[tile / 64] >> (tile % 64) & 1 != 0
    }

    pub fn due_tiles(&self) -> u64 {
        self.due.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    fn state(&self, tile: usize) -> TileState {
        TileState { rows: self.rows[tile], reach: self.reaches[tile], is_due: self.is_due(tile) }
    }

    fn set_state(&mut self, tile: usize, TileState { rows, reach, is_due }: TileState) {
        (self.rows[tile], self.reaches[tile]) = (rows, reach);
        self.due[tile / 64] = self.due[tile / 64] & !(1 << (tile % 64)) | u64::from(is_due) << (tile % 64);
    }

    fn is_idle_and_empty(&self, tile: usize) -> bool {
        !self.is_due(tile) && self.rows[tile].is_empty()
    }
}

/// All that a phase knows of a tile, but for its population.
#[derive(Clone, Copy, Default)]
pub(super) struct TileState {
    rows: TileRows,
    reach: Reach,
    is_due: bool,
}

/// A tile on its way from one store to another.
pub(super) type Copied = (TilePosition, [TileState; 2]);

#[derive(Clone, Default)]
pub(super) struct TileStore {
    pub phases: [Phase; 2],
    pub positions: Vec<TilePosition>,
    indices: FxHashMap<TilePosition, TileIndex>,
    free: Vec<TileIndex>,
    /// The number of tiles in use at which the empty ones are next freed.
    collect_at: usize,
    /// The rows in which a wake may make a tile.
    extent: Range<i64>,
}

/// The position that link `link` of a tile at `position` points to in `phase`.
pub(super) fn neighbour((x, y): TilePosition, phase: usize, link: usize) -> TilePosition {
    let ((dx, dy), sign) = ([(1, 0), (0, 1), (1, 1)][link], 1 - 2 * phase as i64);
    (x + sign * dx, y + sign * dy)
}

impl TileStore {
    /// The memory that a tile takes, with its share of the index and of the copy made when the store grows.
    pub const TILE_BYTES: u64 = 496;

    pub fn new() -> TileStore {
        TileStore::within(i64::MIN..i64::MAX)
    }

    /// A store for only these rows of tiles, beyond which all stays dead.
    pub fn within(extent: Range<i64>) -> TileStore {
        let mut store = TileStore { extent, ..TileStore::default() };
        store.clear();
        store
    }

    /// Empties the plane and keeps the memory.
    pub fn clear(&mut self) {
        for phase in &mut self.phases {
            phase.rows.clear();
            phase.populations.clear();
            phase.reaches.clear();
            phase.links.clear();
            phase.due.clear();
            phase.population = 0;
        }
        self.positions.clear();
        self.indices.clear();
        // Clearing takes time in proportion to capacity, which one large seed must not leave to all later ones.
        self.indices.shrink_to(4 * FEW_TILES);
        self.free.clear();
        self.collect_at = FEW_TILES - 1;
        self.push();
    }

    /// The number of tiles, in use or free.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    fn push(&mut self) -> TileIndex {
        let tile = self.len();
        self.positions.push((0, 0));
        for phase in &mut self.phases {
            if phase.rows.len() == phase.rows.capacity() {
                // Aligned memory grows by copying, and old copies linger. Room that is never touched costs nothing,
                // and if the system refuses so much, the push takes less.
                let _ = phase.rows.try_reserve(7 * tile.max(FEW_TILES / 8));
            }
            phase.rows.push(TileRows::default());
            phase.populations.push(0);
            phase.reaches.push(Reach::default());
            phase.links.push([0; 3]);
            phase.due.resize(tile / 64 + 1, 0);
        }
        tile as TileIndex
    }

    /// The tile at `position`, or tile 0.
    pub fn find(&self, position: TilePosition) -> TileIndex {
        self.indices.get(&position).copied().unwrap_or(0)
    }

    /// The tile at `position`, made if need be.
    pub fn tile(&mut self, position: TilePosition) -> TileIndex {
        if let Some(&tile) = self.indices.get(&position) {
            return tile;
        }
        let tile = self.free.pop().unwrap_or_else(|| self.push());
        self.indices.insert(position, tile);
        self.positions[tile as usize] = position;
        for phase in 0..2 {
            for link in 0..3 {
                if let Some(&other) = self.indices.get(&neighbour(position, phase, link)) {
                    self.phases[phase].links[tile as usize][link] = other;
                    self.phases[1 - phase].links[other as usize][link] = tile;
                }
            }
        }
        tile
    }

    /// Wakes the tile that `link` of `tile` points to in `phase`, for the step from the other phase.
    pub fn wake_neighbour(&mut self, tile: TileIndex, phase: usize, link: usize) {
        let other = match self.phases[phase].links[tile as usize][link] {
            0 => match neighbour(self.positions[tile as usize], phase, link) {
                position if self.extent.contains(&position.1) => self.tile(position),
                _ => return,
            },
            other => other,
        };
        self.phases[1 - phase].wake(other);
    }

    /// The tiles in these `rows`, but for those that could be freed.
    pub fn copies(&self, rows: Range<i64>) -> impl Iterator<Item = Copied> {
        let [even, odd] = &self.phases;
        let within = self.positions.iter().enumerate().filter(move |(_, (_, row))| rows.contains(row));
        (within.filter(|&(tile, _)| !(even.is_idle_and_empty(tile) && odd.is_idle_and_empty(tile))))
            .map(|(tile, &position)| (position, [even.state(tile), odd.state(tile)]))
    }

    /// Puts `copies` in place of all the tiles in these `rows`. The populations are then out of date.
    pub fn replace(&mut self, rows: Range<i64>, copies: impl Iterator<Item = Copied>) {
        for (tile, _) in self.positions.iter().enumerate().filter(|(_, (_, row))| rows.contains(row)) {
            self.phases.iter_mut().for_each(|phase| phase.set_state(tile, TileState::default()));
        }
        for (position, states) in copies {
            let tile = self.tile(position) as usize;
            self.phases.iter_mut().zip(states).for_each(|(phase, state)| phase.set_state(tile, state));
        }
    }

    /// Frees the tiles that are empty and asleep, once enough have been made since last time to pay for the search.
    #[inline]
    pub fn collect_if_due(&mut self) {
        if self.indices.len() >= self.collect_at {
            self.collect();
        }
    }

    fn collect(&mut self) {
        let TileStore { phases, indices, free, .. } = self;
        indices.retain(|_, &mut tile| {
            if !phases.iter().all(|phase| phase.is_idle_and_empty(tile as usize)) {
                return true;
            }
            for phase in 0..2 {
                for (link, other) in std::mem::take(&mut phases[phase].links[tile as usize]).into_iter().enumerate() {
                    phases[1 - phase].links[other as usize][link] = 0;
                }
            }
            free.push(tile);
            false
        });
        // The lowest are used first, which keeps the awake tiles close together.
        free.sort_unstable_by(|a, b| b.cmp(a));
        self.collect_at = (indices.len() + indices.len() / 4 + FEW_TILES / 4).max(FEW_TILES - 1);
    }
}
