//! Ending someone else's follow: by removing a fan, or by a block.

use super::blocks;
use super::changes::FollowChange;
use super::refusal::FollowRefusal;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::store::Tx;

pub fn remove_fan(tx: &mut Tx, star: DinerId, fan: DinerId) -> Result<()> {
    FollowChange::end(fan, star).apply(tx)?;
    tx.announce(&[Event::FanRemoved { fan, star }])
}

pub fn block(tx: &mut Tx, diner: DinerId, other: DinerId) -> Result<()> {
    if diner == other {
        return Err(FollowRefusal::BlockSelf.into());
    }
    blocks::add(tx, diner, other)?;
    remove_fan(tx, diner, other)?;
    FollowChange::end(diner, other).apply(tx)?;
    tx.announce(&[Event::Blocked { diner, other }])
}
