//! A lottery's public page, which is also an admin's preview of a draft.

mod entry_panel;

use actix_web::get;
use actix_web::web::{Path, Query};
use askama::Template;
use serde::Deserialize;

use self::entry_panel::{EntryAction, EntryStatus};
use super::lists::{self, LeftOut};
use super::version::Version;
use crate::base::caller::Caller;
use crate::base::error::{Error, Problems, Refusal, Result};
use crate::base::ids::LotteryId;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::pages::code_request::{Applicant, CODE_PAGE, CodeForm};
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Viewer, consent, links};
use crate::features::lotteries::enter::earning::{self, Earned};
use crate::features::lotteries::enter::{eligibility, waivers};
use crate::features::lotteries::refusal::EntryRefusal;
use crate::features::lotteries::rows::awards::{self, Award};
use crate::features::lotteries::rows::entries::{self, Entry};
use crate::features::lotteries::rows::{lottery, spotlight};
use crate::features::lotteries::views::board::{Board, WinnersPage};
use crate::features::lotteries::views::cards::{self, Card};
use crate::features::lotteries::views::consolation::{self, Consolation};
use crate::features::lotteries::views::roster::Readers;
use crate::features::lotteries::{Lottery, State, paths};
use crate::features::visits::queries;
use crate::features::vouchers::claim::{self, Claim};
use crate::store::Reader;
use crate::web::{Db, Frame, PageResult, nothing_new, qr, see_other, show, urls};

#[derive(Template)]
#[template(path = "lotteries/lottery.html")]
struct LotteryPage<'a> {
    f: &'a Frame,
    lottery: &'a Lottery,
    seen: &'a LotteryView,
    typed: Typed,
    /// Each with its QR code.
    tickets: Vec<(&'a Ticket, String)>,
    problems: &'a Problems,
}

struct LotteryView {
    version: Version,
    card: Card,
    chances: u64,
    board: Board,
    tickets: Vec<Ticket>,
    must_follow: Option<DinerSummary>,
    left_out: Page<LeftOut>,
    entry: Option<Entry>,
    /// An entrant's own, until the close.
    earned: Option<Earned>,
    consolation: Consolation,
    /// An entrant has neither an address nor a visit, and so would get no thank-you.
    would_miss_thanks: bool,
    obstacle: Option<EntryRefusal>,
    /// They entered while the diner who must be followed was suspended.
    has_waiver: bool,
    may_manage: bool,
    has_email: bool,
    pending_email: Option<String>,
}

/// One of the viewer's wins.
struct Ticket {
    award: Award,
    claim: Claim,
}

/// What stands in the page's fields. A QR code's link fills in the entry code.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    pub code: String,
    pub from: String,
    #[serde(skip)]
    pub email: String,
    #[serde(skip)]
    pub guest: CodeForm,
    /// She unticked "Follow".
    #[serde(skip)]
    pub declines_host: bool,
}

impl Typed {
    /// The same scan, at another lottery.
    fn path_at(&self, id: LotteryId) -> String {
        format!(
            "{}?from={}&code={}",
            paths::lottery(id),
            urls::encode(&self.from),
            urls::encode(&self.code)
        )
    }
}

#[get("/lotteries/{id}")]
pub async fn view(
    f: Frame,
    me: Option<Viewer>,
    id: Path<LotteryId>,
    Query(scanned): Query<Typed>,
    Query(page): Query<WinnersPage>,
    store: Db,
) -> PageResult {
    let id = *id;
    // The room learns first. A page that someone loads shows a reveal at once.
    if f.poll.is_some()
        && store
            .read(move |db| spotlight::is_in_suspense(db, id))
            .await?
    {
        return Ok(nothing_new());
    }
    let seen = load(&f, &store, id, me, page).await?;
    if let Some(place) = seen.card.host.as_ref().filter(|host| host.is_place) {
        f.note_place(place.id);
    }
    let is_scan = f.poll.is_none() && !(scanned.code.is_empty() && scanned.from.is_empty());
    match seen.card.lottery.successor_id {
        Some(successor) if is_scan => Ok(see_other(&scanned.path_at(successor))),
        _ => show_page(&f, &seen, scanned, &Problems::default()),
    }
}

/// For a form that comes back.
pub async fn render(
    f: &Frame,
    store: &Db,
    id: LotteryId,
    me: Option<Viewer>,
    typed: Typed,
    problems: &Problems,
) -> PageResult {
    let seen = load(f, store, id, me, WinnersPage::default()).await?;
    show_page(f, &seen, typed, problems)
}

async fn load(
    f: &Frame,
    store: &Db,
    id: LotteryId,
    me: Option<Viewer>,
    page: WinnersPage,
) -> Result<LotteryView> {
    let caller = f.caller().cloned();
    store
        .read(move |db| LotteryView::load(db, id, me.as_ref(), caller.as_ref(), page))
        .await
}

fn show_page(f: &Frame, seen: &LotteryView, typed: Typed, problems: &Problems) -> PageResult {
    let mut tickets = Vec::new();
    for ticket in &seen.tickets {
        tickets.push((ticket, qr::svg(&f.url(claim::path(&ticket.award.code())))?));
    }
    show(&LotteryPage {
        f,
        lottery: &seen.card.lottery,
        seen,
        typed,
        tickets,
        problems,
    })
}

impl LotteryView {
    fn load(
        db: &mut Reader,
        id: LotteryId,
        me: Option<&Viewer>,
        caller: Option<&Caller>,
        page: WinnersPage,
    ) -> Result<Self> {
        let lottery = lottery::requested(db.sql, id)?;
        let may_manage = caller.is_some_and(|caller| caller.manages.includes(lottery.plan.host));
        if lottery.is_draft() && !may_manage {
            return Err(Error::NotFound);
        }
        let obstacle = match me {
            Some(me) if lottery.is_open(&db.now) => {
                eligibility::obstacles(db.sql, db.now, &lottery, std::slice::from_ref(&me.diner))?
                    .remove(&me.id)
            }
            _ => None,
        };
        let entry = match me {
            Some(me) => entries::find(db.sql, id, me.id)?,
            None => None,
        };
        let earned = match &entry {
            Some(entry) if lottery.plan.has_earned_chances() && lottery.closed_at.is_none() => {
                Some(earning::of_diner(db.sql, db.now, &lottery, entry.diner_id)?)
            }
            _ => None,
        };
        let has_email = me.is_some_and(|me| me.diner.email.is_some());
        let must_follow = waivers::required_follow(db.sql, &lottery)?;
        let has_waiver = match &entry {
            Some(entry) if must_follow.is_some() => {
                !waivers::waived_among(db.sql, id, &[entry.diner_id])?.is_empty()
            }
            _ => false,
        };
        let pending_email = match &entry {
            Some(entry) if !has_email => links::pending_email(db.sql, db.now, entry.diner_id)?,
            _ => None,
        };
        let mut version = Version::of(db, &lottery)?;
        let board = Board::load_page(db, &lottery, Readers::Public, page)?;
        // After the board, which must not say that the draw is over while these are missing.
        let mine = match me {
            Some(me) if lottery.closed_at.is_some() => awards::of_diner_in(db.sql, me.id, &[id])?,
            _ => Vec::new(),
        };
        let ticket = |award: Award| Ticket {
            claim: award.claim(db.now),
            award,
        };
        let tickets: Vec<_> = mine
            .into_iter()
            .filter(|award| award.is_held)
            .map(ticket)
            .collect();
        let consolation = match &entry {
            Some(entry) if board.has_proof && tickets.is_empty() => {
                consolation::for_each(db, entry.diner_id, &[&lottery])?.remove(&id)
            }
            _ => None,
        };
        let would_miss_thanks = match &entry {
            Some(entry) if lottery.plan.thanks.is_some() && !has_email => {
                queries::visitors_among(db.sql, lottery.plan.host, &[entry.diner_id])?.is_empty()
            }
            _ => false,
        };
        let card = cards::load_one(db, me.map(|me| me.id), lottery)?;
        version.entrants = card.entrants;
        version.uncollected = tickets
            .iter()
            .filter(|ticket| ticket.claim == Claim::Waiting)
            .count();
        Ok(Self {
            version,
            obstacle,
            chances: card.lottery.chances(card.entrants),
            board,
            tickets,
            must_follow,
            left_out: lists::load_left_out(db, id, Cursor::default())?,
            may_manage,
            entry,
            earned,
            consolation: consolation.unwrap_or_default(),
            would_miss_thanks,
            has_waiver,
            has_email,
            pending_email,
            card,
        })
    }
}

impl LotteryPage<'_> {
    /// Empty while the viewer is off confirming an address, which no version shows.
    fn watched_path(&self) -> String {
        let needs_email = matches!(self.seen.obstacle, Some(EntryRefusal::NeedsEmail));
        if needs_email || self.seen.pending_email.is_some() {
            String::new()
        } else {
            self.seen.version.path()
        }
    }

    /// Whether the page may yet change under its reader's eyes.
    fn is_live(&self) -> bool {
        let is_awaiting_claims = self.seen.entry.is_some() && self.seen.board.awaits_claims;
        self.f.failure().is_none()
            && !matches!(self.lottery.state, State::Draft | State::Cancelled)
            && (!self.seen.board.has_proof || is_awaiting_claims)
    }
}
