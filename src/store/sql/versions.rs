//! How far SQL had got when a request came. Whatever is kept outside SQL is believed only if it agrees with these.

use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable, Text};

use super::conditions::Fragment;
use crate::base::ids::DinerId;
use crate::store::index::change_log::{self, Position};

/// A change to one diner leaves the other groups' summaries in use.
const GROUPS: usize = 32;

#[derive(Clone, Copy, Queryable)]
pub struct Versions {
    pub head: Position,
    #[diesel(deserialize_as = Option<String>)]
    pub summaries: SummaryVersions,
}

type BigIntColumn = Fragment<BigInt>;

impl Versions {
    /// For adding to a request's first statement.
    pub fn columns() -> ((BigIntColumn, BigIntColumn), Fragment<Nullable<Text>>) {
        (
            change_log::head_columns(),
            setting_column(SummaryVersions::SETTING),
        )
    }
}

/// One row of `site_settings`, as a column of another statement.
pub fn setting_column(name: &'static str) -> Fragment<Nullable<Text>> {
    Fragment::new(
        format!("(SELECT value FROM site_settings WHERE site_settings.name = '{name}')"),
        Vec::new(),
    )
}

/// It is random, as a count would repeat itself after a backup is restored.
pub type Version = [u8; 4];

/// A version for each group of diners, which changes whenever one of their summaries does.
#[derive(Clone, Copy, Default)]
pub struct SummaryVersions([Version; GROUPS]);

impl SummaryVersions {
    pub const SETTING: &str = "summary_versions";

    pub fn of(&self, diner: DinerId) -> Version {
        self.0[group_of(diner)]
    }

    pub fn renew(&mut self, diner: DinerId) {
        self.0[group_of(diner)] = rand::random();
    }

    pub fn to_stored(self) -> String {
        hex::encode(self.0.as_flattened())
    }
}

/// A site has none stored until a diner first changes.
impl From<Option<String>> for SummaryVersions {
    fn from(stored: Option<String>) -> Self {
        let mut versions = Self::default();
        match hex::decode_to_slice(stored.unwrap_or_default(), versions.0.as_flattened_mut()) {
            Ok(()) => versions,
            Err(_) => Self::default(),
        }
    }
}

fn group_of(diner: DinerId) -> usize {
    diner.0.rem_euclid(GROUPS as i64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_renews_only_its_own_group() {
        let mut versions = SummaryVersions::from(None);
        versions.renew(DinerId(7));
        let read_back = SummaryVersions::from(Some(versions.to_stored()));
        let renewed = (1..=64).filter(|id| read_back.of(DinerId(*id)) != Version::default());
        assert_eq!(renewed.collect::<Vec<_>>(), [7, 39]);
    }
}
