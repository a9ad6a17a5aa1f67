//! One row of a diners file, parsed.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use super::cells::{self, Calendar, quoted};
use super::private_columns::{PlaceNames, PrivateColumns};
use super::table::{Record, Table};
use crate::base::clock::Moment;
use crate::base::i18n::{Language, Message, message};
use crate::base::ids::DinerId;
use crate::base::{secrets, sheets, spreadsheet};
use crate::features::accounts::consent::{Consent, ConsentSource};
use crate::features::accounts::lookup::name_digest;
use crate::features::accounts::member_record::MemberRecord;
use crate::features::accounts::new_diner::{Imported, NewDiner};
use crate::features::accounts::password::Hash;
use crate::features::accounts::{Handle, Role, email, handle, profile};
use crate::features::places::place;
use crate::features::visits::cards::card::{self, Card};
use crate::features::visits::cards::paper::Listed;
use crate::services::site_settings;
use crate::store::Store;

pub struct Options {
    pub is_invited: bool,
    pub calendar: Calendar,
    pub places: PlaceNames,
    pub usual_language: Language,
    /// The stamp cards that are running.
    pub cards: Vec<Card>,
    /// The lines on which an admin has answered the importer's question with yes. `None` if nobody can be asked.
    pub ticked: Option<BTreeSet<u64>>,
}

impl Options {
    pub fn new(
        store: &Store,
        table: &Table,
        is_invited: bool,
        mut calendar: Calendar,
    ) -> Result<Self> {
        if calendar.order.is_none() {
            calendar.order = table.date_order_in("joined_at")?;
        }
        let places = store.read_blocking(|db| Ok(place::summaries(db.sql)?))?;
        Ok(Self {
            is_invited,
            calendar,
            places: PlaceNames::new(&places),
            usual_language: store
                .read_blocking(|db| site_settings::choices(db.sql))?
                .usual_language(),
            cards: store.read_blocking(|db| Ok(card::running(db.sql)?))?,
            ticked: None,
        })
    }
}

pub struct Member {
    pub line: u64,
    /// Its handle is the first of [`Self::handles`].
    pub diner: NewDiner,
    /// What the file calls them. Empty if it has no user name for them.
    pub user_name: String,
    /// The handles to try, in order.
    pub handles: Vec<Handle>,
    pub has_own_handle: bool,
    /// The name was not made up from an address or a handle.
    pub has_own_name: bool,
    pub stamps: Option<Listed>,
    /// On the cells that were left out.
    pub remarks: Vec<Message>,
}

impl Member {
    pub fn parse(record: &Record, options: &Options) -> Result<Self> {
        record.ensure_whole()?;
        let private = PrivateColumns::parse(
            record,
            &options.places,
            &options.cards,
            options.usual_language,
            options.calendar.now,
        );
        let imported = Imported {
            record: private.record,
            consent: private.consent,
            ..parse_standing(record, options)?
        };
        let address = record
            .filled("email")
            .filter(|cell| !cells::is_placeholder(cell))
            .map(parse_email)
            .transpose()?;
        let user_name = parse_user_name(record, imported.is_invited)?;
        let full_name = full_name(record);
        let known_as = if user_name.is_empty() {
            address.as_deref().unwrap_or_default()
        } else {
            &user_name
        };
        let shown = full_name.as_deref().or(public_part(known_as));
        ensure!(
            shown.is_some() || !known_as.is_empty(),
            message("import-nobody")
        );
        let is_sum =
            user_name.is_empty() && address.is_none() && shown.is_some_and(sheets::is_sum_label);
        ensure!(!is_sum, message("import-sum"));

        let own = Handle::chosen(&user_name).ok();
        let handles = match &own {
            Some(own) => vec![own.clone()],
            None if user_name.is_empty() => make_handles(shown.unwrap_or_default(), &imported),
            None => derive_handles(&user_name, imported.id),
        };
        let diner = NewDiner {
            handle: handles[0].clone(),
            name: in_field(
                "name",
                profile::parse_name(shown.unwrap_or(handles[0].as_str())),
            )?,
            bio: in_field(
                "bio",
                profile::parse_bio(&spreadsheet::unguarded(record.text("bio"))),
            )?,
            email: address,
            // Signing in must not be a way round the invitation.
            password: Hash::imported(record.text("password_hash")).filter(|_| !imported.is_invited),
            role: Role::Diner,
            imported: Some(imported),
        };
        Ok(Self {
            line: record.line,
            diner,
            user_name,
            handles,
            has_own_handle: own.is_some(),
            has_own_name: full_name.is_some(),
            stamps: private.stamps,
            remarks: private.remarks,
        })
    }

    /// The same for this person in every import. `namesake` counts the file's rows that nothing else tells apart.
    pub fn digest(&self, namesake: i64) -> String {
        let NewDiner { name, email, .. } = &self.diner;
        if self.user_name.is_empty() {
            name_digest(&serde_json::json!([name, email, self.diner.id(), namesake]).to_string())
        } else {
            name_digest(&self.user_name)
        }
    }

    pub fn record(&self) -> MemberRecord {
        self.diner
            .imported
            .as_ref()
            .map(|imported| imported.record.clone())
            .unwrap_or_default()
    }

    pub fn consent(&self) -> Option<&Consent> {
        self.diner.imported.as_ref()?.consent.as_ref()
    }

    pub fn refuses_offers(&self) -> bool {
        self.consent().is_some_and(|consent| !consent.agrees)
    }

    /// For an address that refuses offers in another row.
    pub fn share_refusal(&mut self, now: Moment) {
        let why = message("import-refused-elsewhere");
        if let Some(imported) = &mut self.diner.imported {
            imported.consent = Some(Consent {
                agrees: false,
                words: why.clone().in_language(Language::default()).to_string(),
                source: ConsentSource::Import,
                decided_at: now,
            });
            self.remarks.push(why);
        }
    }

    /// For a number that is somebody else's.
    pub fn give_up_number(&mut self) {
        if let Some(imported) = &mut self.diner.imported
            && let Some(number) = imported.record.number.take()
        {
            self.remarks
                .push(message("import-number-taken").with("number", quoted(&number)));
        }
    }

    /// Whether a second row just like this one would be another person.
    pub fn may_have_namesakes(&self) -> bool {
        self.user_name.is_empty() && self.diner.email.is_none() && self.diner.id().is_none()
    }
}

fn parse_standing(record: &Record, options: &Options) -> Result<Imported> {
    let id = record.filled("id").map(|cell| {
        cells::id(cell).unwrap_or_else(|| bail!(message("import-id").with("cell", quoted(cell))))
    });
    let truth = |field| {
        record
            .get(field)
            .map(|cell| cells::truth(record.header_of(field), cell))
            .transpose()
    };
    Ok(Imported {
        id: id.transpose()?,
        joined_at: options.calendar.moment(record.text("joined_at"))?,
        is_suspended: truth("is_valid")? == Some(false),
        is_invited: options.is_invited || truth("is_invited")? == Some(true),
        ..Imported::default()
    })
}

fn parse_email(cell: &str) -> Result<String, Message> {
    email::parse(&spreadsheet::unguarded(cell))
        .map_err(|_| message("import-email").with("cell", quoted(cell)))
}

fn parse_user_name(record: &Record, is_invited: bool) -> Result<String> {
    let user_name = record.text("handle");
    ensure!(
        is_invited || record.get("handle") != Some(""),
        message("import-empty-cell").with("field", record.header_of("handle"))
    );

    ensure!(
        !cells::is_rounded(user_name),
        message("import-rounded").with("cell", quoted(user_name))
    );
    Ok(user_name.to_owned())
}

fn full_name(record: &Record) -> Option<String> {
    let name = match record.filled("name") {
        Some(name) => spreadsheet::unguarded(name),
        None => sheets::whole_name(record.text("first_name"), record.text("last_name")),
    };
    (!name.is_empty()).then_some(name)
}

fn in_field<T>(field: &'static str, parsed: Result<T, Message>) -> Result<T, Message> {
    parsed.map_err(|problem| {
        message("problem-in-field")
            .with_message("field", &message(field))
            .with_message("problem", &problem)
    })
}

/// A phone number, or a whole address, must not become public.
fn public_part(user_name: &str) -> Option<&str> {
    let part = user_name.trim_start_matches('@').split('@').next();
    part.filter(|part| part.contains(char::is_alphabetic))
}

/// The same row always gives the same handles, so a second import finds the diner that the first one made.
fn derive_handles(user_name: &str, id: Option<DinerId>) -> Vec<Handle> {
    let slug = handle::slug(public_part(user_name).unwrap_or_default());
    let mark = id.map_or_else(
        || secrets::sha(user_name)[..8].to_owned(),
        |id| id.to_string(),
    );
    candidates(&slug, id.is_some(), &mark)
}

/// An invited member never takes the plain one: a sign-up that found it taken would learn who is a member.
fn make_handles(name: &str, imported: &Imported) -> Vec<Handle> {
    let mark = format!("{:08}", rand::random_range(0..100_000_000));
    candidates(&handle::slug(name), !imported.is_invited, &mark)
}

fn candidates(slug: &str, may_be_plain: bool, mark: &str) -> Vec<Handle> {
    let plain = may_be_plain.then(|| format!("{slug:.30}"));
    let marked = if slug.contains(char::is_alphabetic) {
        format!("{slug:.13}_{mark}")
    } else {
        format!("diner{mark}")
    };
    plain
        .into_iter()
        .chain([marked])
        .filter_map(|handle| Handle::chosen(&handle).ok())
        .collect()
}
