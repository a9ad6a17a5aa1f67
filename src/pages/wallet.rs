//! A diner's prizes, vouchers and stamp cards, with the code to show at the top.

use actix_web::get;
use actix_web::web::Query;
use askama::Template;
use jiff::SignedDuration;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::base::clock::{Moment, days};
use crate::base::codes;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::Viewer;
use crate::features::lotteries::collect::wins::{self, Win};
use crate::features::places::venues::Venues;
use crate::features::visits::cards::held::{self, Progress};
use crate::features::vouchers::claim::{self, Claim};
use crate::features::vouchers::{Voucher, voucher};
use crate::store::Reader;
use crate::web::site::Site;
use crate::web::{Db, Frame, PageResult, qr, show};

/// What is used or expired stays in sight until so long after its deadline.
const KEPT_IN_SIGHT: SignedDuration = days(30);
const MOST_EARLIER: usize = 10;
const MOST_PRIZES: i64 = 100;

#[derive(Template)]
#[template(path = "wallet.html")]
struct WalletPage<'a> {
    f: &'a Frame,
    /// After its QR code.
    top: Option<(String, Item)>,
    usable: Vec<Item>,
    earlier: Vec<Item>,
    cards: Vec<Progress>,
    venues: Venues,
}

/// A prize or a voucher.
struct Item {
    kind: Kind,
    name: String,
    code: String,
    where_to_use: String,
    deadline: Moment,
    zone: TimeZone,
    /// The catalogue key of why it can't be used.
    obstacle: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Prize,
    Reward,
    Thanks,
}

#[derive(Deserialize)]
struct Chosen {
    /// The code of the item to put at the top.
    #[serde(default)]
    show: String,
}

#[get("/wallet")]
pub async fn view(f: Frame, me: Viewer, Query(chosen): Query<Chosen>, store: Db) -> PageResult {
    let site = f.site.clone();
    let (mut items, cards, venues) = store.read(move |db| load(db, me.id, &site)).await?;
    items.sort_by_key(|item| (item.kind != Kind::Prize, item.deadline));
    let sought = codes::as_stored(&chosen.show);
    let top = items
        .iter()
        .position(|item| codes::as_stored(&item.code) == sought)
        .or_else(|| items.iter().position(Item::is_usable));
    let top = match top.map(|position| items.remove(position)) {
        Some(item) => Some((qr::svg(&f.url(claim::path(&item.code)))?, item)),
        None => None,
    };
    let (usable, mut earlier): (Vec<_>, Vec<_>) = items.into_iter().partition(Item::is_usable);
    earlier.sort_by_key(|item| std::cmp::Reverse(item.deadline));
    earlier.truncate(MOST_EARLIER);
    show(&WalletPage {
        f: &f,
        top,
        usable,
        earlier,
        cards,
        venues,
    })
}

fn load(db: &mut Reader, me: DinerId, site: &Site) -> Result<(Vec<Item>, Vec<Progress>, Venues)> {
    let since = db.now - KEPT_IN_SIGHT;
    let mut wins = wins::of_diner(db.sql, me, MOST_PRIZES)?;
    wins.retain(|win| win.award.deadline > since);
    let (vouchers, cards) = (
        voucher::of_diner(db.sql, me, since)?,
        held::in_wallet(db.sql, me)?,
    );
    let places = vouchers
        .iter()
        .flat_map(Voucher::places)
        .chain(cards.iter().flat_map(|card| card.places.clone()))
        .chain(wins.iter().map(|win| win.lottery.plan.host));
    let venues = Venues::load(db.sql, places)?;
    let prizes = wins.iter().map(|win| Item::of_prize(win, &venues, db.now));
    let vouchers = vouchers
        .iter()
        .map(|voucher| Item::of_voucher(voucher, &venues, site, db.now));
    Ok((prizes.chain(vouchers).collect(), cards, venues))
}

impl Item {
    fn of_prize(win: &Win, venues: &Venues, now: Moment) -> Self {
        let (plan, claim) = (&win.lottery.plan, win.award.claim(now));
        let mut directions = vec![
            plan.title.clone(),
            venues.open_names(&[plan.host]),
            plan.collect_at.clone(),
        ];
        directions.retain(|words| !words.is_empty());
        Self {
            kind: Kind::Prize,
            name: win.prize().to_owned(),
            code: win.award.code(),
            where_to_use: directions.join(" · "),
            deadline: win.award.deadline,
            zone: plan.zone(),
            obstacle: (claim != Claim::Waiting).then(|| claim.key()),
        }
    }

    fn of_voucher(voucher: &Voucher, venues: &Venues, site: &Site, now: Moment) -> Self {
        Self {
            kind: if voucher.lottery_id.is_some() {
                Kind::Thanks
            } else {
                Kind::Reward
            },
            name: voucher.gift.clone(),
            code: voucher.code(),
            where_to_use: voucher.where_to_use(venues, site),
            deadline: voucher.expires_at,
            zone: venues.zone(voucher.place_id, &site.zone),
            obstacle: match voucher.claim(now) {
                Claim::Waiting if voucher.is_usable(now, venues) => None,
                Claim::Waiting => Some("notice-place-closed"),
                claim => Some(claim.key()),
            },
        }
    }

    fn is_usable(&self) -> bool {
        self.obstacle.is_none()
    }

    fn is_usable_voucher(&self) -> bool {
        self.is_usable() && self.kind != Kind::Prize
    }

    /// A catalogue key.
    fn label(&self) -> &'static str {
        match self.kind {
            Kind::Prize => "wallet-prize",
            Kind::Reward => "wallet-reward",
            Kind::Thanks => "wallet-thanks",
        }
    }
}
