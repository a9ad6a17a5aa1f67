//! What the product does. Each feature owns its tables, and imports only the features that it builds on.

pub mod accounts;
pub mod announcements;
pub mod arrivals;
pub mod follows;
pub mod insights;
pub mod keys;
pub mod lotteries;
pub mod moderation;
pub mod notes;
pub mod notifications;
pub mod places;
pub mod push;
pub mod redeeming;
pub mod suggestions;
pub mod visits;
pub mod vouchers;
pub mod webhooks;
