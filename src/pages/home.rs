use actix_web::get;
use actix_web::web::Data;
use askama::Template;

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::Cursor;
use crate::features::accounts::Viewer;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::follows::rows::{Relationships, Row};
use crate::features::follows::{FOLLOWING, lists};
use crate::features::lotteries::cards::{self, Card, Cards};
use crate::features::lotteries::collect::awards::{self, Win};
use crate::features::lotteries::lottery;
use crate::features::places::place;
use crate::features::suggestions::cache::Rankings;
use crate::features::suggestions::offers::{self, Offer};
use crate::store::Reader;
use crate::store::index::sets::Questions;
use crate::web::{Db, Frame, PageResult, show};

/// Wins by people I follow are looked for among this many of the site's latest.
const AWARDS_SEARCHED: i64 = 200;

#[derive(Template)]
#[template(path = "home/landing.html")]
struct LandingPage<'a> {
    f: &'a Frame,
    open: Vec<Card>,
}

#[derive(Template)]
#[template(path = "home/home.html")]
struct HomePage<'a> {
    f: &'a Frame,
    me: &'a DinerSummary,
    home: Home,
}

struct Home {
    from_my_hosts: Vec<Card>,
    also_open: Vec<Card>,
    wins: Vec<(DinerSummary, Win)>,
    new_fans: Vec<Row>,
    offers: Vec<Offer>,
    places: Vec<Row>,
}

#[get("/")]
pub async fn view(f: Frame, me: Option<Viewer>, rankings: Data<Rankings>, store: Db) -> PageResult {
    let Some(me) = me else {
        let open = store.read(|db| {
            let soonest = lottery::open_now(db.sql)?.into_iter().take(3).collect();
            cards::load(db, None, soonest)
        });
        return show(&LandingPage {
            f: &f,
            open: open.await?,
        });
    };
    let home = store
        .read(move |db| Home::load(db, &rankings, me.id))
        .await?;
    show(&HomePage {
        f: &f,
        me: &me.diner.summary,
        home,
    })
}

impl Home {
    fn load(db: &mut Reader, rankings: &Rankings, me: DinerId) -> Result<Self> {
        let (open, mut latest) = (
            lottery::open_now(db.sql)?,
            awards::latest(db.sql, AWARDS_SEARCHED)?,
        );
        let mut fans = lists::fans(db.sql, me, Cursor::default())?.items;
        fans.truncate(4);

        let mut questions = Questions::default();
        let people = open
            .iter()
            .map(|lottery| lottery.plan.host)
            .chain(latest.iter().map(|award| award.diner_id));
        let followed = questions.among(FOLLOWING.of(me), &Vec::from_iter(people));
        let (cards, relationships) = (
            Cards::ask(&mut questions, Some(me), open),
            Relationships::ask(&mut questions, Some(me), &fans),
        );
        let answers = db.ask(&questions)?;

        latest.retain(|award| answers[followed].contains(&award.diner_id));
        latest.truncate(5);
        let summaries = Summaries::load(
            db.sql,
            latest
                .iter()
                .map(|award| award.diner_id)
                .chain(fans.clone()),
        )?;
        let wins = awards::listed(awards::with_lotteries(db.sql, latest)?).into_iter();
        let cards = cards.finish(db.sql, &answers)?.into_iter();
        let (from_my_hosts, mut also_open): (_, Vec<_>) =
            cards.partition(|card| answers[followed].contains(&card.lottery.plan.host));
        also_open.sort_by_key(|card| card.group.is_none());
        also_open.truncate(4);
        Ok(Self {
            from_my_hosts,
            also_open,
            wins: wins
                .filter_map(|win| Some((summaries.get(win.award.diner_id)?, win)))
                .collect(),
            new_fans: relationships.rows(db.sql, &answers, summaries.in_order(&fans))?,
            offers: offers::ranked_now(db, rankings, me, 4)?,
            places: place::to_follow(db, me, 3)?,
        })
    }
}
