//! Why a letter did not go out, and whether another try could help.

use lettre::transport::smtp;

/// Of RFC 3463's codes, those that blame the recipient.
const RECIPIENTS_FAULTS: [&str; 6] = ["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"];
/// How relays that give no such code say it.
const NO_SUCH_MAILBOX: [&str; 9] = [
    "no such user",
    "no such mailbox",
    "no such recipient",
    "user unknown",
    "unknown user",
    "user not found",
    "mailbox not found",
    "invalid recipient",
    "unknown recipient",
];

#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Undelivered {
    reason: String,
    pub is_final: bool,
}

impl Undelivered {
    /// Some relays wait until this command to refuse the sender, or to say that a quota is spent.
    pub(super) fn on_naming_recipient(error: smtp::Error) -> Self {
        let reason = error.to_string();
        Self {
            is_final: error.is_permanent() && blames_recipient(&reason),
            reason,
        }
    }

    pub(super) fn unwritable(error: anyhow::Error) -> Self {
        Self {
            reason: error.to_string(),
            is_final: true,
        }
    }
}

impl From<smtp::Error> for Undelivered {
    fn from(error: smtp::Error) -> Self {
        Self {
            reason: error.to_string(),
            is_final: false,
        }
    }
}

/// In doubt it says no: a needless retry loses nothing.
fn blames_recipient(reply: &str) -> bool {
    let reply = reply.to_lowercase();
    let has_code = reply
        .split_whitespace()
        .any(|word| RECIPIENTS_FAULTS.contains(&word));
    let has_words = NO_SUCH_MAILBOX.iter().any(|words| reply.contains(words));
    (has_code || has_words) && !reply.contains("sender")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_about_the_mailbox_blame_the_recipient() {
        for reply in [
            "5.1.1 Nobody here",
            "No such user",
            "User not found: a@163.com",
        ] {
            assert!(blames_recipient(reply), "{reply}");
        }
        for reply in [
            "You have reached your daily email sending quota.",
            "5.4.5 Daily quota spent",
            "5.1.0 <a@example.com>: Sender address rejected: User unknown",
            "Relaying denied",
            "",
        ] {
            assert!(!blames_recipient(reply), "{reply}");
        }
    }
}
