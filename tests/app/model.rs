//! Random acts and Redis faults, against a plain model. One server answers from Redis, another from SQL.

use std::collections::BTreeSet;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::support::*;

const HANDLES: [&str; 5] = ["ana", "ben", "cy", "di", "eli"];
const STEPS: usize = 150;

#[derive(Default)]
struct Model {
    /// The newest first, like the entrants.
    follows: Vec<(usize, usize)>,
    entrants: Vec<usize>,
    blocks: BTreeSet<(usize, usize)>,
    suspended: BTreeSet<usize>,
    /// In the order of their ids. A deleted one leaves a gap.
    notes: Vec<Option<Note>>,
}

struct Note {
    author: usize,
    is_for_friends: bool,
    likers: BTreeSet<usize>,
}

impl Model {
    fn visible(&self, diners: impl Iterator<Item = usize>) -> Vec<usize> {
        diners
            .filter(|diner| !self.suspended.contains(diner))
            .collect()
    }

    fn fans(&self, them: usize) -> Vec<usize> {
        self.visible(
            self.follows
                .iter()
                .filter(|pair| pair.1 == them)
                .map(|pair| pair.0),
        )
    }

    fn following(&self, them: usize) -> Vec<usize> {
        self.visible(
            self.follows
                .iter()
                .filter(|pair| pair.0 == them)
                .map(|pair| pair.1),
        )
    }

    fn lists(&self, me: usize, them: usize) -> [(&'static str, Vec<usize>); 6] {
        let (mine, theirs, fans) = (self.following(me), self.following(them), self.fans(them));
        let set = |holds: &dyn Fn(&usize) -> bool| (0..HANDLES.len()).rev().filter(holds).collect();
        [
            (
                "friends",
                set(&|id| theirs.contains(id) && fans.contains(id)),
            ),
            (
                "common",
                set(&|id| mine.contains(id) && theirs.contains(id)),
            ),
            (
                "known-fans",
                set(&|id| mine.contains(id) && fans.contains(id)),
            ),
            (
                "discover",
                set(&|id| theirs.contains(id) && !mine.contains(id) && *id != me),
            ),
            ("fans", fans.clone()),
            ("following", theirs.clone()),
        ]
    }

    /// Gives the status that the site should answer with.
    fn press(&mut self, me: usize, them: usize, button: &str) -> u16 {
        match button {
            "follow" if self.suspended.contains(&them) => return 404,
            "follow" if self.blocks.contains(&(me, them)) || self.blocks.contains(&(them, me)) => {
                return 403;
            }
            "follow" if !self.follows.contains(&(me, them)) => self.follows.insert(0, (me, them)),
            "unfollow" => self.follows.retain(|pair| *pair != (me, them)),
            "remove-fan" => self.follows.retain(|pair| *pair != (them, me)),
            "unblock" => _ = self.blocks.remove(&(me, them)),
            "block" => {
                self.blocks.insert((me, them));
                self.follows
                    .retain(|pair| ![(me, them), (them, me)].contains(pair));
            }
            _ => {}
        }
        303
    }

    fn may_read(&self, me: usize, note: &Note) -> bool {
        let are_friends =
            self.follows.contains(&(me, note.author)) && self.follows.contains(&(note.author, me));
        !self.suspended.contains(&note.author)
            && (!note.is_for_friends || note.author == me || are_friends)
    }

    fn has_block(&self, one: usize, other: usize) -> bool {
        self.blocks.contains(&(one, other)) || self.blocks.contains(&(other, one))
    }

    /// Writes a note, or presses a button on one.
    fn act_on_notes(&mut self, actor: &Visitor, me: usize, chance: &mut StdRng) {
        let position = chance.random_range(0..self.notes.len().max(1));
        let Some(Some(note)) = self
            .notes
            .get(position)
            .filter(|_| chance.random_bool(0.88))
        else {
            let is_for_friends = chance.random_bool(0.4);
            actor.write(
                "Lunch",
                &[(
                    "audience",
                    if is_for_friends {
                        "friends"
                    } else {
                        "everyone"
                    },
                )],
            );
            return self.notes.push(Some(Note {
                author: me,
                is_for_friends,
                likers: BTreeSet::new(),
            }));
        };
        let button = match note.likers.contains(&me) {
            true if note.author == me => "delete",
            true => "unlike",
            false => "like",
        };
        let status = match button {
            _ if !self.may_read(me, note) => 404,
            "like" if self.has_block(me, note.author) => 403,
            _ => 303,
        };
        assert_eq!(
            actor
                .post(&format!("/notes/{}/{button}", position + 1), &[])
                .status,
            status
        );
        match (status, button, &mut self.notes[position]) {
            (303, "like", Some(note)) => _ = note.likers.insert(me),
            (303, "unlike", Some(note)) => _ = note.likers.remove(&me),
            (303, _, note) => *note = None,
            _ => {}
        }
    }

    fn compare_feed(&self, viewer: &Visitor, me: usize) {
        let following = self.following(me);
        let is_in_feed = |note: &Note| match following.is_empty() {
            true => !self.has_block(me, note.author),
            false => note.author == me || following.contains(&note.author),
        };
        let all = self
            .notes
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(position, note)| Some((position + 1, note.as_ref()?)));
        let shown: Vec<_> = all
            .filter(|(_, note)| self.may_read(me, note) && is_in_feed(note))
            .take(20)
            .collect();
        let page = viewer.visit("/feed");
        assert_eq!(
            page.notes(),
            shown
                .iter()
                .map(|(id, _)| format!("/notes/{id}"))
                .collect::<Vec<_>>()
        );
        for (id, note) in shown {
            let likers = self.visible(note.likers.iter().copied());
            let button = format!(
                "{} {}",
                if likers.contains(&me) {
                    "Unlike"
                } else {
                    "Like"
                },
                likers.len()
            );
            assert_eq!(page.texts(&format!("#note-{id} .like")), [button]);
            let company = page.texts(&format!("#note-{id} footer .hint")).concat();
            let named: Vec<_> = (0..HANDLES.len())
                .filter(|diner| company.contains(&format!(" {}", HANDLES[*diner])))
                .collect();
            let followed: Vec<_> = likers
                .into_iter()
                .filter(|liker| following.contains(liker))
                .collect();
            assert!(
                named.len() == followed.len().min(2)
                    && named.iter().all(|diner| followed.contains(diner)),
                "{company}"
            );
        }
    }

    fn compare(&self, viewer: &Visitor, me: usize, them: usize, lottery: &str) {
        let named = |ids: &[usize]| ids.iter().map(|id| HANDLES[*id]).collect::<Vec<_>>();
        let entrants = self.visible(self.entrants.iter().copied());
        self.compare_feed(viewer, me);
        let page = viewer.visit(lottery);
        assert_eq!(
            (page.count("entrants"), page.says("You're in")),
            (entrants.len(), entrants.contains(&me))
        );
        assert_eq!(
            viewer.listed(&format!("{lottery}/entrants")),
            named(&entrants)
        );
        if self.suspended.contains(&them) {
            return assert_eq!(
                viewer.get(&format!("/diners/{}", HANDLES[them])).status,
                404
            );
        }
        for (list, ids) in self.lists(me, them) {
            let page = viewer.visit(&format!("/diners/{}/{list}", HANDLES[them]));
            assert_eq!(page.diners(), named(&ids), "{list}");
            assert!(
                ["friends", "discover"].contains(&list) || page.count(list) == ids.len(),
                "{list}"
            );
            let followed = [them]
                .iter()
                .chain(&ids)
                .filter(|id| self.following(me).contains(id))
                .map(|id| format!("/diners/{}/unfollow", HANDLES[*id]))
                .collect::<Vec<_>>();
            assert_eq!(
                page.values("[action$=unfollow]", "action"),
                followed,
                "{list}"
            );
        }
    }
}

#[test]
fn every_count_list_and_button_matches_the_model() {
    let mut app = TestApp::start();
    let mut plain = app.another_server();
    plain.process.command.env("REDIS_URL", "off");
    plain.start();
    app.load(&HANDLES.join(" "), "");
    let (admin, mut diners) = (app.admin(), HANDLES.map(|handle| app.sign_in(handle)));
    let lottery = admin.publish(&[1], &[]);
    let (mut model, mut chance, mut from_redis) = (Model::default(), StdRng::seed_from_u64(2), 0);

    for _ in 0..STEPS {
        let me = chance.random_range(0..HANDLES.len());
        let them = (me + chance.random_range(1..HANDLES.len())) % HANDLES.len();
        let origins = [app.server.origin.clone(), plain.origin.clone()];
        if model.suspended.remove(&me) {
            admin.act(
                &format!("/admin/diners/{}/restore", HANDLES[me]),
                &[("reason", "Served")],
            );
            diners[me] = app.sign_in(HANDLES[me]);
        }
        diners[me].csrf();
        let actor = diners[me].at(&origins[chance.random_range(0..2)]);
        match chance.random_range(0..24) {
            0 => app.redis.tell("FLUSHALL"),
            1 => app.redis.tell("SAVE"),
            2 => app.redis.restart(),
            3 | 4 => {
                admin.act(
                    &format!("/admin/diners/{}/suspend", HANDLES[them]),
                    &[("reason", "Spam")],
                );
                model.suspended.insert(them);
            }
            5..8 if model.entrants.contains(&me) => {
                actor.act(&format!("{lottery}/withdraw"), &[]);
                model.entrants.retain(|id| *id != me);
            }
            5..8 => {
                actor.enter(&lottery);
                model.entrants.insert(0, me);
            }
            roll => {
                let button = [
                    "block",
                    "unblock",
                    "unblock",
                    "unblock",
                    "remove-fan",
                    "unfollow",
                ]
                .get(roll - 8)
                .unwrap_or(&"follow");
                assert_eq!(
                    actor
                        .post(&format!("/diners/{}/{button}", HANDLES[them]), &[])
                        .status,
                    model.press(me, them, button)
                );
            }
        }
        model.act_on_notes(&actor, me, &mut chance);
        from_redis += usize::from(app.index() == "current");
        origins
            .iter()
            .for_each(|origin| model.compare(&diners[me].at(origin), me, them, &lottery));
        if chance.random_bool(0.5) {
            app.settle();
        }
    }
    assert!(from_redis > STEPS / 2 && plain.index() == "off");
    app.settle();
    app.run(&["index", "check"]);
}
