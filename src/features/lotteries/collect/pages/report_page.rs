//! What a lottery brought its host.

use actix_web::get;
use actix_web::web::Path;
use askama::Template;

use crate::base::ids::LotteryId;
use crate::base::source::Source;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::collect::comparison::{self, Comparison};
use crate::features::lotteries::collect::report::{self, Report};
use crate::features::lotteries::rows::lottery;
use crate::features::places::access::Organiser;
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "lotteries/report.html")]
struct ReportPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    report: Report,
}

#[get("/admin/lotteries/{id}/report")]
pub async fn view_report(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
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

#[derive(Template)]
#[template(path = "lotteries/compare.html")]
struct ComparePage<'a> {
    f: &'a Frame,
    comparison: Comparison,
}

#[get("/admin/lotteries/compare")]
pub async fn compare(f: Frame, Organiser(organiser): Organiser, store: Db) -> PageResult {
    let zone = f.site.zone.clone();
    let found = store.run_long(move |store| {
        store.read_blocking(|db| comparison::load(db, &organiser.manages, &zone))
    });
    show(&ComparePage {
        f: &f,
        comparison: found.await?,
    })
}
