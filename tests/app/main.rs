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
mod follows;
mod imports;
mod limits;
mod lotteries;
mod mail;
mod model;
mod moderation;
mod pictures;
mod redis_faults;
mod routes;
mod suggestions;
