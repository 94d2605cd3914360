//! Which cell to decide next: the one that was most in recent conflicts (Moskewicz and others' VSIDS).

const ABSENT: u32 = u32::MAX;
/// How much more each conflict counts than the one before. Published orphans favour a long memory.
const GROWTH: f32 = 1.012;
const GREATEST: f32 = 1e30;

/// A heap of cells by activity.
pub(super) struct Order {
    activity: Vec<f32>,
    heap: Vec<u32>,
    places: Vec<u32>,
    step: f32,
}

impl Order {
    /// Until there is a conflict, cells come in the order of their numbers.
    pub(super) fn new(cells: usize) -> Self {
        let activity = (0..cells).map(|cell| 1.0 / (cell + 2) as f32).collect();
        Self { activity, heap: (0..cells as u32).collect(), places: (0..cells as u32).collect(), step: 1.0 }
    }

    pub(super) fn bump(&mut self, cell: usize) {
        self.activity[cell] += self.step;
        if self.places[cell] != ABSENT {
            self.raise(cell as u32, self.places[cell] as usize);
        }
    }

    pub(super) fn age(&mut self) {
        self.step *= GROWTH;
        if self.step > GREATEST {
            // The floor keeps clear of subnormal floats, which are slow.
            self.activity.iter_mut().for_each(|activity| *activity = activity.max(1.0) / GREATEST);
            self.step /= GREATEST;
        }
    }

    #[inline]
    pub(super) fn insert(&mut self, cell: usize) {
        if self.places[cell] == ABSENT {
            self.heap.push(cell as u32);
            self.raise(cell as u32, self.heap.len() - 1);
        }
    }

    pub(super) fn pop(&mut self) -> Option<usize> {
        let last = self.heap.pop()?;
        let first = self.heap.first().copied().unwrap_or(last);
        let activity = |cell: u32| self.activity[cell as usize];
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let is_right = self.heap.get(2 * place + 2).is_some_and(|&right| activity(right) > activity(left));
            let below = 2 * place + 1 + usize::from(is_right);
            if activity(self.heap[below]) <= activity(last) {
                break;
            }
            self.heap[place] = self.heap[below];
            self.places[self.heap[place] as usize] = place as u32;
            place = below;
        }
        if first != last {
            (self.heap[place], self.places[last as usize]) = (last, place as u32);
        }
        self.places[first as usize] = ABSENT;
        Some(first as usize)
    }

    fn raise(&mut self, cell: u32, mut place: usize) {
        while place > 0 && self.activity[self.heap[(place - 1) / 2] as usize] < self.activity[cell as usize] {
            self.heap[place] = self.heap[(place - 1) / 2];
            self.places[self.heap[place] as usize] = place as u32;
            place = (place - 1) / 2;
        }
        (self.heap[place], self.places[cell as usize]) = (cell, place as u32);
    }
}
