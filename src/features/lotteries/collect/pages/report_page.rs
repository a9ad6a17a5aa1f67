//! What a lottery brought its host.

use actix_web::get;
use actix_web::web::Path;
use askama::Template;

use crate::base::ids::LotteryId;
use crate::features::accounts::Admin;
use crate::features::lotteries::collect::report::{self, Report};
use crate::features::lotteries::{Lottery, lottery};
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "lotteries/report.html")]
struct ReportPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    report: Report,
}

#[get("/admin/lotteries/{id}/report")]
pub async fn view_report(f: Frame, _: Admin, id: Path<LotteryId>, store: Db) -> PageResult {
    let found = store.run_long(move |store| {
        store.read_blocking(|db| {
            let lottery = lottery::requested(db.sql, *id)?;
            Ok((report::of(db, &lottery)?, lottery))
        })
    });
    let (report, lottery) = found.await?;
    show(&ReportPage {
        f: &f,
        lottery,
        report,
    })
}
