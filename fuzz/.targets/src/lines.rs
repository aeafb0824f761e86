//! Mutations for the formats that are imported: by line, by element and by word.

use adjutant_fuzz::Case;

use crate::dice::Dice;

const WORDS: &str = "None Relation Relation.Self Status.Alive status.stunned Status.Stunned.Long A.B.C \
    Tag Tags DevComment Description TagName Total #N/A #REF! Walls unit side team squad leader health \
    tags count holder weight csv base64 zlib gzip zstd isometric hexagonal topleft bottom object \
    objectgroup group layer chunk data tile tileset template properties property polygon polyline \
    ellipse text map type class gid firstgid source a.tsx a.tx a.tmx infinite width height octile \
    &amp; &#10; &#0; &lt; <![CDATA[1]]> <!----> <?x?> x:map \"\" , ; | ( ) = ! - + [ ] //";

pub fn mutate(text: &str, other: &Case, dice: &mut Dice) -> Option<String> {
    let other = String::from_utf8_lossy(&dice.pick(&other.files)?.1).into_owned();
    let is_by_word = dice.below(2) == 0;
    let (mut ours, theirs) = (pieces(text, is_by_word), pieces(&other, is_by_word));
    let at = dice.below(ours.len());
    let old = *ours.get(at)?;
    let new = match dice.below(6) {
        _ if is_by_word && old.parse::<f64>().is_ok() => {
            let is_whole = dice.below(3) > 0;
            dice.number(is_whole).to_owned()
        }
        0 if is_by_word => format!("{old}{}", dice.letter()),
        1 if is_by_word => format!("{old}{}", dice.word(".A .Long .").repeat(dice.times())),
        2 | 3 if is_by_word => dice.word(WORDS).to_owned(),
        _ if is_by_word => (*dice.pick(&theirs)?).to_owned(),
        0 | 1 => String::new(),
        2 => old.repeat(1 + dice.times()),
        _ => {
            let from = if dice.below(2) == 0 { &ours } else { &theirs };
            let (start, count) = (dice.below(from.len()), 1 + dice.below(3));
            from[start..].iter().take(count).chain([&old]).copied().collect()
        }
    };
    ours[at] = &new;
    Some(ours.concat())
}

/// Words and what lies between them, or else lines and XML tags.
fn pieces(text: &str, is_by_word: bool) -> Vec<&str> {
    if !is_by_word {
        return text.split_inclusive(['\n', '>']).collect();
    }
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'.' || !byte.is_ascii();
    let runs = text.as_bytes().chunk_by(|one, next| is_word(one) == is_word(next));
    runs.filter_map(|run| str::from_utf8(run).ok()).collect()
}
