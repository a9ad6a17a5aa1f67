//! What a newcomer types, on signing up or on accepting an invitation.

use serde::Deserialize;

use crate::base::error::{Error, Problems, Result};
use crate::features::accounts::new_diner::NewDiner;
use crate::features::accounts::password::{Hash, Password};
use crate::features::accounts::{Handle, email, profile};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Details {
    pub handle: String,
    pub name: String,
    pub password: String,
    pub email: String,
}

pub struct Newcomer {
    pub handle: Handle,
    pub name: String,
    pub password: Hash,
    pub unconfirmed_email: Option<String>,
}

impl Details {
    pub async fn parse(&self) -> Result<Newcomer> {
        let mut problems = Problems::default();
        let name = problems.check("name", profile::parse_name(&self.name));
        let handle = problems.check("handle", Handle::chosen(&self.handle));
        let password = problems.check("password", Password::new(&self.password));
        let address = Some(self.email.trim()).filter(|typed| !typed.is_empty());
        let address = problems.check("email", address.map(email::parse).transpose());
        let (Some(name), Some(handle), Some(password), Some(unconfirmed_email)) =
            (name, handle, password, address)
        else {
            return Err(Error::Invalid(problems));
        };
        Ok(Newcomer {
            handle,
            name,
            password: password.hash().await?,
            unconfirmed_email,
        })
    }
}

impl Newcomer {
    pub fn account(&self) -> NewDiner {
        NewDiner {
            name: self.name.clone(),
            password: Some(self.password.clone()),
            ..NewDiner::named_after(self.handle.clone())
        }
    }
}
