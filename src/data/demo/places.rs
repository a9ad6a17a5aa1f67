use super::dishes;
use super::people::People;
use crate::base::error::{InField, Result};
use crate::features::accounts::diner;
use crate::features::accounts::new_diner::{self, NewDiner};
use crate::features::accounts::password::Hash;
use crate::features::follows::changes::FollowChange;
use crate::features::places::place::{self, Description, Details};
use crate::features::places::team::{self, TeamRole};
use crate::services::pictures::Exposure;
use crate::store::Tx;

struct Sketch {
    handle: &'static str,
    name: &'static str,
    bio: &'static str,
    city: &'static str,
    address: &'static str,
    hours: &'static str,
    dish: &'static str,
}

/// The first two are among the regulars, and become places with the fans that they have.
const SKETCHES: [Sketch; 4] = [
    Sketch {
        handle: "redlantern",
        name: "Red Lantern 红灯笼",
        bio: "Sichuan hot pot on Canal Street. A draw every week.",
        city: "Singapore",
        address: "12 Canal Street",
        hours: "Tuesday to Sunday, 17:00 to 23:30",
        dish: "hot_pot",
    },
    Sketch {
        handle: "crumb",
        name: "Crumb & Co.",
        bio: "Sourdough from six, buns until they are gone.",
        city: "Singapore",
        address: "3 Baker's Row",
        hours: "Every day, 6:00 to 14:00",
        dish: "loaf",
    },
    Sketch {
        handle: "jingan",
        name: "红灯笼·静安店",
        bio: "九宫格老火锅，毛肚每天现切。",
        city: "上海",
        address: "静安区桂花弄 8 号",
        hours: "每天 11:00–22:00",
        dish: "mapo_tofu",
    },
    Sketch {
        handle: "mianguan",
        name: "弄堂面馆",
        bio: "一碗葱油拌面，做了三十年。",
        city: "上海",
        address: "黄浦区梧桐里 21 号",
        hours: "周一至周六 6:30–14:00",
        dish: "noodles",
    },
];

/// "lin" manages the Red Lantern's two branches.
pub fn invent(tx: &mut Tx, people: &People, password: &Hash) -> Result<()> {
    let admin = Some(people.regulars[1]);
    let lin = NewDiner {
        name: "Lin Hao 林浩".to_owned(),
        password: Some(password.clone()),
        ..NewDiner::named_after("lin".parse().in_field("handle")?)
    };
    let lin = new_diner::create(tx, &lin)?;
    let lin = diner::get(tx.sql, lin)?;
    for (number, sketch) in SKETCHES.iter().enumerate() {
        let (handle, description) = (
            sketch.handle.parse().in_field("handle")?,
            sketch.description(number),
        );
        if let Some(regular) = diner::find(tx.sql, &handle)? {
            place::convert(tx, &regular, admin)?;
            place::edit(tx, regular.id(), &description, admin)?;
        } else {
            let id = place::create(tx, &handle, &description, admin)?;
            for fan in people.crowd.iter().step_by(number + 3) {
                FollowChange::begin(*fan, id).apply(tx)?;
            }
        }
        let place = diner::requested(tx.sql, &handle)?.summary;
        let cover = dishes::store(tx, sketch.dish, Exposure::Public)?;
        place::set_cover(tx, place.id, Some(&cover.id))?;
        if sketch.name.contains("红灯笼") {
            team::appoint(tx, &place, &lin, Some(TeamRole::Manager), admin)?;
        }
    }
    Ok(())
}

impl Sketch {
    fn description(&self, number: usize) -> Description {
        let details = Details {
            city: self.city.to_owned(),
            address: self.address.to_owned(),
            hours: self.hours.to_owned(),
            // Numbers and a domain that are set aside for fiction.
            phone: format!("+1 202 555 010{number}"),
            link: format!("https://example.com/book/{}", self.handle),
            time_zone: String::new(),
        };
        Description {
            name: self.name.to_owned(),
            bio: self.bio.to_owned(),
            details,
        }
    }
}
