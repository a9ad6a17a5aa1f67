//! Pushes the few kinds of a diner's own news that should not wait.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::delivery::{self, Notice, Outcome, Receiver};
use super::subscriptions::{self, Browser};
use super::topics::Topic;
use crate::base::clock::Moment;
use crate::base::daytime::Daytime;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::i18n::{Language, Message, message};
use crate::base::ids::{DinerId, ReplyId, VoucherId};
use crate::features::accounts::diner;
use crate::features::lotteries::paths;
use crate::features::lotteries::rows::spotlight::ROOMS_HEAD_START;
use crate::features::lotteries::rows::{awards, lottery};
use crate::features::notes::replies::reply;
use crate::features::notifications::{News, inbox};
use crate::features::places::venues::Venues;
use crate::features::vouchers::claim::Claim;
use crate::features::vouchers::voucher;
use crate::services::jobs::{self, Attempt, Job, Retries};
use crate::services::site_settings;
use crate::store::{Reader, Tx};

const LIFETIME: SignedDuration = SignedDuration::from_hours(12);

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Subject {
    Award(i64),
    Reply(ReplyId),
    FanRequest(DinerId),
    Voucher(VoucherId),
}

/// It is worded only as it is sent, so it never tells of what has been undone or read meanwhile.
#[derive(Serialize, Deserialize)]
pub struct PushNews {
    browser: Browser,
    subject: Subject,
    happened_at: Moment,
    expires_at: Moment,
}

pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        let (diner, subject) = match *event {
            Event::Awarded { award, diner, .. } => (diner, Subject::Award(award)),
            Event::Replied { reply, to, .. } => (to, Subject::Reply(reply)),
            Event::FanRequested { fan, star } => (star, Subject::FanRequest(fan)),
            Event::VoucherExpiring { voucher, diner, .. } => (diner, Subject::Voucher(voucher)),
            _ => continue,
        };
        let browsers = subscriptions::browsers(tx.sql, tx.now, &[diner], subject.topic())?;
        if !browsers.is_empty() {
            let (happened_at, (due_at, expires_at)) = (tx.now, time_to_tell(tx, event)?);
            let to_job = |browser| PushNews {
                browser,
                subject,
                happened_at,
                expires_at,
            };
            jobs::enqueue_all::<PushNews>(tx, browsers.into_iter().map(to_job), due_at)?;
        }
    }
    Ok(())
}

/// From when, and until when. The room sees a win first, and a reminder wakes nobody.
fn time_to_tell(tx: &mut Tx, event: &Event) -> Result<(Moment, Moment)> {
    Ok(match *event {
        Event::Awarded { .. } => (tx.now + ROOMS_HEAD_START, tx.now + LIFETIME),
        Event::VoucherExpiring { place, .. } => {
            let sites_zone = site_settings::zone(tx)?;
            let day = Daytime::next(
                tx.now,
                &Venues::load(tx.sql, [place])?.zone(place, &sites_zone),
            );
            (day.from, day.until)
        }
        _ => (tx.now, tx.now + LIFETIME),
    })
}

impl Job for PushNews {
    const KIND: &'static str = "push_news";
    const RETRIES: Retries = delivery::RETRIES;
    const THREADS: usize = delivery::THREADS;

    fn run(self, attempt: &Attempt) -> Result<()> {
        let context = attempt.context;
        let outcome = match Receiver::find(context, self.browser, self.subject.topic())? {
            Ok(receiver) => match context
                .store
                .read_blocking(|db| self.notice(db, receiver.language))?
            {
                Some(notice) => receiver.send(context, &notice)?,
                None => Outcome::Dropped,
            },
            Err(outcome) => outcome,
        };
        match outcome {
            Outcome::PutOff(until) if until < self.expires_at => {
                attempt.finish_with(move |tx| jobs::enqueue_at(tx, &self, until))
            }
            _ => Ok(()),
        }
    }

    fn owner(&self) -> Option<DinerId> {
        Some(self.browser.diner)
    }
}

impl PushNews {
    /// The notification decides. One that has come back as it was, after being undone, has its old time.
    fn notice(&self, db: &mut Reader, language: Language) -> Result<Option<Notice>> {
        let Some(Wording {
            news,
            title,
            body,
            path,
        }) = self.subject.wording(db, self.browser.diner)?
        else {
            return Ok(None);
        };
        let told = inbox::find(db.sql, self.browser.diner, news)?;
        if self.expires_at <= db.now
            || told.is_none_or(|told| told.is_read || told.at < self.happened_at)
        {
            return Ok(None);
        }
        Ok(Some(Notice {
            title: title.in_language(language).to_string(),
            body,
            path,
            expires_at: self.expires_at,
        }))
    }
}

struct Wording {
    news: News,
    title: Message,
    body: String,
    path: String,
}

impl Subject {
    fn topic(self) -> Topic {
        match self {
            Self::Award(_) => Topic::Win,
            Self::Reply(_) => Topic::Reply,
            Self::FanRequest(_) => Topic::FanRequest,
            Self::Voucher(_) => Topic::Voucher,
        }
    }

    /// `None` if it no longer stands. A locked phone shows it, so it holds no code.
    fn wording(self, db: &mut Reader, me: DinerId) -> Result<Option<Wording>> {
        Ok(Some(match self {
            Self::Award(id) => {
                let award = awards::get(db.sql, id)?;
                if award.claim(db.now) != Claim::Waiting {
                    return Ok(None);
                }
                let plan = lottery::get(db.sql, award.lottery_id)?.plan;
                Wording {
                    news: News::Won(award.lottery_id),
                    title: message("mail-won-subject").with("prize", plan.prize_name(award.prize)),
                    body: plan.title,
                    path: paths::lottery(award.lottery_id),
                }
            }
            Self::Reply(id) => {
                let Some((reply, _)) = reply::those_readable(db.sql, &[id], me)?.pop() else {
                    return Ok(None);
                };
                Wording {
                    news: News::Replied {
                        reply: id,
                        writer: reply.writer_id,
                    },
                    title: message("news-replied")
                        .with("name", diner::get(db.sql, reply.writer_id)?.summary.name),
                    path: reply.path(),
                    body: reply.body,
                }
            }
            Self::FanRequest(fan) => Wording {
                news: News::FanRequested(fan),
                title: message("news-fan-requested")
                    .with("name", diner::get(db.sql, fan)?.summary.name),
                body: String::new(),
                path: "/requests".to_owned(),
            },
            Self::Voucher(id) => {
                let found = voucher::by_id(db.sql, &[id])?.pop();
                let Some(voucher) = found.filter(|voucher| voucher.claim(db.now) == Claim::Waiting)
                else {
                    return Ok(None);
                };
                Wording {
                    news: News::VoucherExpiring(id),
                    title: message("mail-voucher-subject").with("gift", &voucher.gift),
                    body: String::new(),
                    path: voucher.path(),
                }
            }
        }))
    }
}
