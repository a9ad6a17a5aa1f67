//! Chinese text in one script, so that 陳 and 陈 compare alike. The tables are OpenCC's.

use std::collections::HashMap;
use std::sync::LazyLock;

use hanconv::Dictionary;

/// A simplified form may itself be a region's variant of another.
const LONGEST_CHAIN: usize = 4;

static SIMPLIFIED: LazyLock<HashMap<char, char>> = LazyLock::new(|| {
    let tables = [
        Dictionary::TSCharacters,
        Dictionary::HKVariantsRev,
        Dictionary::TWVariantsRev,
    ];
    let [simpler, of_hong_kong, of_taiwan] = tables.map(|table| {
        let as_chars = |(from, to): (&str, &str)| from.parse().ok().zip(to.parse().ok());
        table
            .iter()
            .filter_map(as_chars)
            .collect::<HashMap<char, char>>()
    });
    let step = |c: char| {
        let standard = of_hong_kong.get(&c).or(of_taiwan.get(&c)).unwrap_or(&c);
        *simpler
            .get(&c)
            .or(simpler.get(standard))
            .unwrap_or(standard)
    };
    let settled = |c: char| (0..LONGEST_CHAIN).fold(c, |c, _| step(c));
    let known = [&simpler, &of_hong_kong, &of_taiwan]
        .into_iter()
        .flat_map(HashMap::keys);
    known.map(|c| (*c, settled(*c))).collect()
});

/// Character by character, so that a part of a word folds as the whole does. It is for comparing, and not for showing.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    text.chars()
        .map(|c| *SIMPLIFIED.get(&c).unwrap_or(&c))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hong_kongs_and_taiwans_forms_fold_with_the_mainlands() {
        for written in ["陳 裏 麪 枱 衞 着 麼 é", "陳 裡 麵 檯 衛 著 麼 é"] {
            assert_eq!(fold(written), fold("陈 里 面 台 卫 着 么 é"));
        }
        assert_eq!(fold("無 沒有 暫無 不詳"), "无 没有 暂无 不详");
        assert_ne!(fold("陳"), fold("程"));
    }

    #[test]
    fn every_character_folds_with_its_simplified_form() {
        for (traditional, simplified) in Dictionary::TSCharacters.iter() {
            assert_eq!(fold(traditional), fold(simplified), "{traditional}");
        }
    }
}
