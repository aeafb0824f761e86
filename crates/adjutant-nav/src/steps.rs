//! The eight directions, and which of them are worth trying after which.

use std::ops::BitAnd;

use super::Cost;

/// The eight directions, with the orthogonal ones first.
pub const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

#[derive(Clone, Copy, Debug)]
pub struct Step(u8);

/// One bit for each of [`STEPS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps(pub u8);

impl Step {
    pub const fn index(self) -> usize {
        self.0 as usize % STEPS.len()
    }

    pub fn plain_cost(self) -> Cost {
        if self.is_diagonal() { Cost::DIAGONAL } else { Cost::STRAIGHT }
    }

    /// Returns the steps worth trying after this one on plain ground, given the `legal` steps of
    /// the tile that it left. In the open, that is one after a straight step and three after a
    /// diagonal: the canonical ordering of Sturtevant and Rabin.
    pub fn successors(self, legal: Steps) -> Steps {
        static ONWARD: [[Steps; 8]; 256] = {
            let mut table = [[Steps::NONE; 8]; 256];
            let mut entry = 0;
            while entry < 256 * 8 * 8 {
                let (legal, first, second) = (entry / 64, entry / 8 % 8, entry % 8);
                if !Step(first as u8).is_redundant(Step(second as u8), Steps(legal as u8)) {
                    table[legal][first].0 |= 1 << second;
                }
                entry += 1;
            }
            table
        };
        ONWARD[usize::from(legal.0)][self.index()]
    }

    /// Returns whether some path is shorter than this step followed by `second`, or is as short and
    /// takes its diagonal first.
    const fn is_redundant(self, second: Self, legal: Steps) -> bool {
        let ((x, y), (dx, dy)) = (STEPS[self.index()], STEPS[second.index()]);
        let goes_back = x * dx < 0 || y * dy < 0;
        let is_a_turn = !self.is_diagonal() && self.0 != second.0;
        // A straight path turns only around a corner, which blocks the diagonal to that side.
        goes_back || is_a_turn && legal.has((x + dx).signum(), (y + dy).signum())
    }

    const fn is_diagonal(self) -> bool {
        self.0 >= 4
    }
}

impl Steps {
    pub const NONE: Self = Self(0);
    pub const STRAIGHT: Self = Self(0b1111);
    pub const ALL: Self = Self(u8::MAX);

    pub fn iter(mut self) -> impl Iterator<Item = Step> {
        std::iter::from_fn(move || {
            let first = (self != Self::NONE).then(|| Step(self.0.trailing_zeros() as u8))?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }

    const fn has(self, dx: i32, dy: i32) -> bool {
        let mut bit = 0;
        while STEPS[bit].0 != dx || STEPS[bit].1 != dy {
            bit += 1;
        }
        self.0 >> bit & 1 == 1
    }
}

impl BitAnd for Steps {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
