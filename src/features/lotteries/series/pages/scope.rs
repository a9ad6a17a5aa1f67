//! The fields that say at which places a step of a series is taken.

use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;

/// A form that offers a choice sends one empty value too, so that no tick can be told from no choice.
pub fn ticked_hosts(at: &[String]) -> Result<Option<Vec<DinerId>>> {
    if at.is_empty() {
        return Ok(None);
    }
    let ids = at
        .iter()
        .filter(|id| !id.is_empty())
        .map(|id| id.parse().map(DinerId));
    let hosts: Vec<_> = ids
        .collect::<Result<_, _>>()
        .map_err(|_| Error::Malformed)?;
    if hosts.is_empty() {
        return Err(Error::invalid("at", message("problem-no-place-ticked")));
    }
    Ok(Some(hosts))
}
