//! The list of members, as admins and the site's own programs get it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::Summaries;
use crate::features::accounts::{Diner, consent, email, invitations, member_record};
use crate::store::Sql;
use crate::store::sql::visibility::Audience;

pub const COLUMNS: [&str; 13] = [
    "id",
    "handle",
    "name",
    "bio",
    "email",
    "joined_at",
    "is_valid",
    "is_invited",
    "member_number",
    "phone",
    "language",
    "home_place",
    "offers",
];

/// A row of `members.csv`.
#[derive(Serialize, ToSchema)]
#[schema(as = Member)]
pub struct ListedMember {
    /// It never changes, and is never given to anyone else.
    #[schema(value_type = i64)]
    pub id: DinerId,
    handle: String,
    name: String,
    bio: String,
    email: Option<String>,
    #[schema(format = DateTime)]
    joined_at: String,
    /// False while they are suspended.
    is_valid: bool,
    /// They came from a list, and have not accepted. Their address is not confirmed.
    is_invited: bool,
    member_number: Option<String>,
    phone: Option<String>,
    language: Option<String>,
    /// A place's handle.
    home_place: Option<String>,
    /// Whether they agreed to offers by mail: `yes`, `no`, or null if they have not been asked.
    offers: Option<&'static str>,
}

impl ListedMember {
    pub fn load_all(sql: &mut Sql, diners: Vec<Diner>) -> Result<Vec<Self>> {
        let ids: Vec<_> = diners.iter().map(Diner::id).collect();
        let unaccepted = invitations::unaccepted_among(sql, &ids)?;
        let mut records = member_record::of_each(sql, &ids)?;
        let consents = consent::of_each(sql, &ids)?;
        let homes = records.values().filter_map(|record| record.home_place_id);
        let places = Summaries::load_for(Audience::Admins, sql, homes)?;
        let mut languages = email::languages_of(sql, &ids)?;
        let to_member = |diner: Diner| {
            let (id, is_invited) = (diner.id(), unaccepted.contains(&diner.id()));
            let record = records.remove(&id).unwrap_or_default();
            let home = record.home_place_id.and_then(|place| places.get(place));
            Self {
                id,
                is_valid: !diner.is_suspended(),
                is_invited,
                handle: diner.summary.handle,
                name: diner.summary.name,
                bio: diner.bio,
                email: diner.email,
                joined_at: diner.created_at.timestamp().to_string(),
                member_number: record.number,
                phone: record.phone,
                language: match languages.remove(&id) {
                    Some(of_mail) if !is_invited => Some(of_mail),
                    _ => record.language,
                },
                home_place: home.map(|place| place.handle),
                offers: consents
                    .get(&id)
                    .map(|consent| if consent.agrees { "yes" } else { "no" }),
            }
        };
        Ok(diners.into_iter().map(to_member).collect())
    }

    /// In the order of [`COLUMNS`].
    pub fn into_cells(self) -> [String; 13] {
        [
            self.id.to_string(),
            self.handle,
            self.name,
            self.bio,
            self.email.unwrap_or_default(),
            self.joined_at,
            u8::from(self.is_valid).to_string(),
            u8::from(self.is_invited).to_string(),
            self.member_number.unwrap_or_default(),
            self.phone.unwrap_or_default(),
            self.language.unwrap_or_default(),
            self.home_place.unwrap_or_default(),
            self.offers.unwrap_or_default().to_owned(),
        ]
    }
}
