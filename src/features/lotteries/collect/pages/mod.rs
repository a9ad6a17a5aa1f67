//! The report and the spreadsheets.

pub mod report_page;
pub mod sheets;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service(report_page::compare);
    site.service((
        report_page::view_report,
        sheets::entrants_sheet,
        sheets::winners_sheet,
        sheets::former_winners_sheet,
    ));
}
