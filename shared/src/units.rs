//! Types that keep milliseconds, token indices, offsets and line numbers apart.

use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Sub};

macro_rules! unit {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u32);
    };
}

unit!(
    /// Whole milliseconds: an instant on a task's clock, or a length of time.
    Ms
);
unit!(
    /// A token's place among the tokens of a task's original source, from 0.
    TokenIndex
);
unit!(
    /// A place in a source, in Unicode code points from 0.
    Offset
);
unit!(
    /// A line of a source, from 1.
    LineNumber
);

/// A place in one line, in Unicode code points from 0. Not a screen column.
pub type Column = usize;

impl TokenIndex {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Offset {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl LineNumber {
    pub fn from_index(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    /// The line's index from 0. Line 0 does not exist, and gets an index that no list has.
    pub fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

impl Add for Ms {
    type Output = Ms;
    fn add(self, other: Ms) -> Ms {
        Ms(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Ms {
    fn add_assign(&mut self, other: Ms) {
        *self = *self + other;
    }
}

/// The time from `other` until `self`, or zero if `other` is later.
impl Sub for Ms {
    type Output = Ms;
    fn sub(self, other: Ms) -> Ms {
        Ms(self.0.saturating_sub(other.0))
    }
}
