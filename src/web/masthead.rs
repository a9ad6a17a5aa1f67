//! What the top of each page shows of the diner who is signed in. The site fills it in from the features.

#[derive(Clone)]
pub struct Masthead {
    pub handle: String,
    /// The id of their picture. Without one, they get their initial on a glaze.
    pub avatar: Option<String>,
    pub initial: String,
    pub glaze: i64,
    /// On the site, or at a place.
    pub is_staff: bool,
    pub is_organiser: bool,
    pub is_admin: bool,
    /// Ready to print; empty when there is nothing unread.
    pub unread: String,
    /// As `unread`, of the reports that wait for an admin.
    pub reports: String,
    pub approves_fans: bool,
    /// The page of a prize that is waiting for them.
    pub prize_path: Option<String>,
    /// Only on their first page.
    pub to_follow: Vec<FollowOffer>,
}

#[derive(Clone)]
pub struct FollowOffer {
    pub name: String,
    pub path: String,
    /// The catalogue key of a sentence with the name in it.
    pub why: &'static str,
}
