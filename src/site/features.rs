//! The one list of features.

use crate::data::members;
use crate::features::{
    accounts, announcements, arrivals, follows, insights, keys, lotteries, moderation, notes,
    notifications, places, push, redeeming, suggestions, visits, vouchers, webhooks,
};
use crate::services::feature::Features;
use crate::{pages, services};

/// Routes are tried in this order, so the busiest come first.
pub static FEATURES: Features = Features(&[
    &pages::FEATURE,
    &follows::FEATURE,
    // It takes a note's address first, if the visitor came by an announcement.
    &announcements::FEATURE,
    &notes::FEATURE,
    &suggestions::FEATURE,
    &lotteries::FEATURE,
    &redeeming::FEATURE,
    &moderation::FEATURE,
    &visits::FEATURE,
    &vouchers::FEATURE,
    &arrivals::FEATURE,
    &insights::FEATURE,
    &push::FEATURE,
    &webhooks::FEATURE,
    &keys::FEATURE,
    &places::FEATURE,
    &notifications::FEATURE,
    &accounts::FEATURE,
    &members::FEATURE,
    &services::FEATURE,
]);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::sql::catalogue;
    use crate::store::testing::TestDatabase;

    #[test]
    fn each_table_has_one_owner_which_says_what_to_erase_and_export() {
        let test = TestDatabase::new();
        let mut sql = test.database.connect_reader().unwrap();
        let mut declared: Vec<&str> = FEATURES.tables().map(|table| table.name).collect();
        declared.extend(catalogue::STORES_OWN);
        declared.sort_unstable();
        let mut stored = catalogue::table_names(&mut sql).unwrap();
        // Only MySQL needs these.
        stored.extend(["write_lock", "diner_packs", "note_packs"].map(String::from));
        stored.sort_unstable();
        assert_eq!(declared, stored);

        for table in FEATURES.tables() {
            let shape = catalogue::describe(&mut sql, table.name).unwrap();
            let is_personal =
                table.name == "diners" || shape.parents.iter().any(|parent| parent == "diners");
            assert_eq!(table.personal.is_some(), is_personal, "{}", table.name);
        }
    }
}
