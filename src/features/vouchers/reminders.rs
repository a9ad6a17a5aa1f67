//! The one reminder before a voucher expires: a notification, and a letter for those who may be sent one.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::voucher::{self, Voucher};
use crate::base::clock::Moment;
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::i18n::message;
use crate::base::ids::{DinerId, VoucherId};
use crate::features::accounts::consent::{self, Consent};
use crate::features::accounts::email;
use crate::features::places::place;
use crate::features::places::venues::Venues;
use crate::services::jobs::{self, Attempt, Job, Retries};
use crate::services::mail::{self, Letter};
use crate::services::signing::Recipient;
use crate::services::site_settings;
use crate::store::Tx;
use crate::store::sql::conditions::among;
use crate::store::sql::schema::vouchers;

const REMINDED_PER_COMMIT: i64 = 256;

/// Gives how many it dealt with.
pub fn remind_some(tx: &mut Tx) -> Result<usize> {
    let mut due: Vec<Voucher> = vouchers::table
        .filter(vouchers::remind_at.le(tx.now))
        .limit(REMINDED_PER_COMMIT)
        .select(Voucher::as_select())
        .load(tx.sql)?;
    if due.is_empty() {
        return Ok(0);
    }
    let ids: Vec<_> = due.iter().map(|voucher| voucher.id).collect();
    diesel::update(vouchers::table.filter(among(vouchers::id, &ids)))
        .set(vouchers::remind_at.eq(None::<Moment>))
        .execute(tx.sql)?;

    let venues = Venues::load(tx.sql, due.iter().flat_map(Voucher::places))?;
    due.retain(|voucher| voucher.is_usable(tx.now, &venues));
    let to_event = |voucher: &Voucher| Event::VoucherExpiring {
        voucher: voucher.id,
        diner: voucher.diner_id,
        place: voucher.place_id,
    };
    tx.announce(&due.iter().map(to_event).collect::<Vec<_>>())?;
    queue_letters(tx, &due)?;
    Ok(ids.len())
}

fn queue_letters(tx: &mut Tx, due: &[Voucher]) -> Result<()> {
    let holders: Vec<_> = due.iter().map(|voucher| voucher.diner_id).collect();
    let with_address = email::languages_of(tx.sql, &holders)?;
    let consents = consent::of_each(tx.sql, &holders)?;
    let letters = due
        .iter()
        .filter(|voucher| with_address.contains_key(&voucher.diner_id))
        .filter(|voucher| may_be_mailed(voucher, consents.get(&voucher.diner_id)))
        .map(|voucher| Reminder {
            voucher: voucher.id,
            diner: voucher.diner_id,
        });
    jobs::enqueue_all::<Reminder>(tx, letters, tx.now)
}

/// A thank-you is an offer, and so needs a yes. A reward was earned, and only a no stops its letter.
fn may_be_mailed(voucher: &Voucher, consent: Option<&Consent>) -> bool {
    consent.map_or(voucher.lottery_id.is_none(), |consent| consent.agrees)
}

/// It is written only as it is sent, so it never tells of a voucher that was used while it waited.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reminder {
    voucher: VoucherId,
    diner: DinerId,
}

impl Job for Reminder {
    const KIND: &'static str = "remind_of_voucher";
    const RETRIES: Retries = mail::RETRIES;

    fn run(self, attempt: &Attempt) -> Result<()> {
        let jobs::Context { store, config, .. } = attempt.context;
        let (job, settings) = (self.clone(), config.clone());
        match store.write_blocking(move |tx| job.write(tx, &settings))? {
            Some(letter) if mail::is_set_up(config) => letter.send(attempt, &self).map(drop),
            _ => Ok(()),
        }
    }

    fn owner(&self) -> Option<DinerId> {
        Some(self.diner)
    }
}

impl Reminder {
    fn write(&self, tx: &mut Tx, config: &Config) -> Result<Option<Letter>> {
        let voucher = voucher::by_id(tx.sql, &[self.voucher])?.pop();
        let Some((voucher, (to, language))) = voucher.zip(email::of_diner(tx.sql, self.diner)?)
        else {
            return Ok(None);
        };
        let venues = Venues::load(tx.sql, voucher.places())?;
        let consent = consent::of(tx.sql, self.diner)?;
        if !voucher.is_usable(tx.now, &venues) || !may_be_mailed(&voucher, consent.as_ref()) {
            return Ok(None);
        }
        let site = site_settings::site(tx.sql, config)?;
        let zone = venues.zone(voucher.place_id, &site.zone);
        let subject = message("mail-voucher-subject").with("gift", &voucher.gift);
        let (origin, recipient) = (
            config.origin(),
            Recipient {
                diner: self.diner,
                note: None,
            },
        );
        let url = format!("{origin}{}", voucher.path());
        let stop = format!("{origin}{}", consent::unsubscribe_path(tx, recipient)?);
        let body = message("mail-voucher-body")
            .with("gift", &voucher.gift)
            .with("places", voucher.where_to_use(&venues, &site))
            .with("deadline", language.time(voucher.expires_at, &zone))
            .with("url", &url)
            .with(
                "contact",
                place::contact(tx.sql, voucher.place_id, &site, &origin)?,
            )
            .with("stop", &stop);
        let letter = Letter::new(self.diner, &to, language, subject, body);
        Ok(Some(
            letter
                .with_button(&url, "mail-code-button")
                .with_unsubscribe_link(stop),
        ))
    }
}
