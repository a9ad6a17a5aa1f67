//! The ids that every layer speaks of. Neither kind is ever reused.

use std::fmt;

use super::columns::integer_column;

integer_column!(DinerId);
integer_column!(LotteryId);

impl fmt::Display for DinerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for LotteryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
