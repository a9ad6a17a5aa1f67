//! Who is acting, and what they may do. It needs no session, so a cookie, a key or a command can each make one.

use super::ids::DinerId;

/// The hosts for whom someone may act.
#[derive(Clone)]
pub enum Reach {
    WholeSite,
    Places(Vec<DinerId>),
}

impl Reach {
    /// Empty for the whole site.
    pub fn places(&self) -> &[DinerId] {
        match self {
            Self::WholeSite => &[],
            Self::Places(places) => places,
        }
    }

    pub fn includes(&self, host: DinerId) -> bool {
        self.is_whole_site() || self.places().contains(&host)
    }

    pub fn is_whole_site(&self) -> bool {
        matches!(self, Self::WholeSite)
    }

    pub fn is_empty(&self) -> bool {
        !self.is_whole_site() && self.places().is_empty()
    }
}

#[derive(Clone)]
pub struct Caller {
    pub id: DinerId,
    /// The hosts whose lotteries, notes and pages they run.
    pub manages: Reach,
    /// The hosts whose prizes they hand over.
    pub serves: Reach,
    /// The name of the API key that they act by.
    pub key: Option<String>,
}

impl Caller {
    /// Someone who may act only for themselves.
    pub fn diner(id: DinerId) -> Self {
        Self {
            id,
            manages: Reach::Places(Vec::new()),
            serves: Reach::Places(Vec::new()),
            key: None,
        }
    }

    pub fn admin(id: DinerId) -> Self {
        Self {
            id,
            manages: Reach::WholeSite,
            serves: Reach::WholeSite,
            key: None,
        }
    }

    /// A place's own program, which may do what its staff may.
    pub fn till(place: DinerId, key: &str) -> Self {
        Self {
            serves: Reach::Places(vec![place]),
            key: Some(key.to_owned()),
            ..Self::diner(place)
        }
    }

    pub fn is_admin(&self) -> bool {
        self.manages.is_whole_site()
    }

    /// An admin, or the manager of any place.
    pub fn is_organiser(&self) -> bool {
        !self.manages.is_empty()
    }

    pub fn is_staff(&self) -> bool {
        !self.serves.is_empty()
    }
}
