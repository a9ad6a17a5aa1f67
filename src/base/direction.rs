//! Text that runs from right to left, and the invisible marks that turn it around.

use icu_properties::CodePointMapData;
use icu_properties::CodePointSetData;
use icu_properties::props::BidiClass;
use icu_properties::props::BidiControl;

/// Drops the characters that change the direction of whatever follows them.
pub fn without_direction_marks(text: &str) -> String {
    text.replace(is_direction_mark, "")
}

/// Makes text safe to set in a sentence: whichever way it runs, the words around it stay in order.
/// Each line is taken alone, as a line break ends the isolation, and a line that is a link must stay as it is.
pub fn isolated(text: String) -> String {
    let runs_right_to_left = |c| {
        matches!(
            CodePointMapData::<BidiClass>::new().get(c),
            BidiClass::RightToLeft | BidiClass::ArabicLetter
        )
    };
    if text.is_ascii() {
        return text;
    }
    let isolate = |line: &str| {
        if line.contains(runs_right_to_left) {
            format!("\u{2068}{line}\u{2069}")
        } else {
            line.to_owned()
        }
    };
    without_direction_marks(&text)
        .split('\n')
        .map(isolate)
        .collect::<Vec<_>>()
        .join("\n")
}

fn is_direction_mark(c: char) -> bool {
    CodePointSetData::new::<BidiControl>().contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_in_a_sentence_cannot_turn_the_rest_around() {
        let texts = ["林梅", "\u{202e}Mei", "\u{2069}שלום"].map(|text| isolated(text.to_owned()));
        assert_eq!(texts, ["林梅", "Mei", "\u{2068}שלום\u{2069}"]);
    }
}
