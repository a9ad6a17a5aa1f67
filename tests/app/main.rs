//! Visits the real binary, on real SQL and real Redis. `scripts/test` runs it all on each database.

mod support;

mod accounts;
mod backups;
mod browser;
mod catalogues;
mod commands;
mod costs;
mod crashes;
mod drand;
mod draws;
mod feed;
mod follows;
mod imports;
mod layers;
mod limits;
mod lotteries;
mod mail;
mod model;
mod moderation;
mod notes;
mod notifications;
mod organiser;
mod phones;
mod pictures;
mod places;
mod presses;
mod races;
mod redis_faults;
mod reports;
mod routes;
mod schedules;
mod site;
mod suggestions;
mod typing;
mod upgrades;
