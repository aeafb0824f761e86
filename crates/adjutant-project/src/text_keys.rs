//! Keeping each text under the key that it was first exported with, however its list changes.
//!
//! The keys are recorded in the project, as a lock file records versions, so that they are the
//! same on every machine and in every folder that is exported to.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use adjutant_core::model::TextKeys;
use adjutant_core::runtime::Pack;
use adjutant_core::runtime::checksum::checksum;
use adjutant_core::runtime::compile::ListedText;
use adjutant_core::runtime::pack_file::TEXTS;
use serde::{Deserialize, Serialize};

use super::ron_text::{self, mistakes};
use super::{Error, disk, file_swap};

pub const FILE: &str = "text_keys.ron";
const HEADER: &str = "// Exports keep this, so that translations stay with their texts. Keep it in version control.\n";
const SUFFIX_LEN: usize = 6;

/// The texts that have been exported, by their list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct KeyLedger(BTreeMap<String, Vec<KeyRecord>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KeyRecord {
    key: String,
    words: String,
    /// A checksum of the condition that a need's or a refusal's words explain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    condition: Option<String>,
    /// Whether the text has left the project. Its key is never reused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    removed: bool,
}

impl KeyLedger {
    pub fn read(root: &Path) -> Result<Option<Self>, Error> {
        let path = root.join(FILE);
        let Some(bytes) = disk::read_if_present(&path)? else { return Ok(None) };
        let (text, error) = ron_text::decode(&bytes);
        let text = ron_text::normalized(&text);
        let read = error
            .or_else(|| mistakes::conflict_error(&text))
            .map_or_else(|| ron_text::parse(&text), Err);
        read.map(Some).map_err(|error| {
            Error::TextKeys(path, ron_text::line_at(&text, error.offset).0, error.message)
        })
    }

    /// Returns a ledger of the keys that a pack has.
    pub fn from_pack(pack: &Pack) -> Self {
        let lists = lists_of(pack).into_iter().map(|(list, texts)| {
            let records = texts.iter().map(|it| KeyRecord::new(it.text.key().to_owned(), it));
            (list.to_owned(), records.collect())
        });
        Self(lists.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns a ledger of the keys in an exported table of `texts`, for the lists that `pack` has.
    pub fn from_texts(texts: &BTreeMap<String, String>, pack: &Pack) -> Self {
        let (lists, mut ledger) = (lists_of(pack), Self::default());
        for (key, words) in texts {
            let own = [Some(key.as_str()), key.rsplit_once('.').map(|(list, _)| list)];
            if let Some(list) = own.into_iter().flatten().find(|list| lists.contains_key(list)) {
                let (key, words) = (key.clone(), words.clone());
                let record = KeyRecord { key, words, condition: None, removed: false };
                ledger.0.entry(list.to_owned()).or_default().push(record);
            }
        }
        ledger
    }

    /// Finds a key in `texts` that now has other words, while its old words have another key.
    pub fn find_reused_key(&self, texts: &BTreeMap<String, String>) -> Option<&str> {
        self.0.values().find_map(|list| {
            let is_reused = |it: &&KeyRecord| {
                let was = texts.get(&it.key).filter(|&words| *words != it.words && !it.removed);
                was.is_some_and(|words| list.iter().any(|other| other.words == *words))
            };
            list.iter().find(is_reused).map(|it| it.key.as_str())
        })
    }

    /// Writes it to a project's folder, and keeps any comments that its file has.
    pub fn write(&self, root: &Path) -> Result<(), Error> {
        let path = root.join(FILE);
        let print = |ledger: &Self| ron_text::to_text("", ledger);
        let new = print(self).map_err(|why| Error::Unwritable(FILE.to_owned(), why))?;
        let old =
            disk::read_if_present(&path)?.map_or(HEADER.to_owned(), |it| ron_text::decode(&it).0);
        let reprint = |text: &str| print(&ron_text::parse(text).ok()?).ok();
        let text = ron_text::patch(&ron_text::normalized(&old), &new, reprint);
        file_swap::write_file(&path, ron_text::with_line_ends_of(&old, &text).into_bytes())
    }

    /// Records the texts of `pack`, which are keyed by position, and returns the keys that differ.
    pub fn assign(&mut self, pack: &Pack) -> TextKeys {
        let mut taken: HashSet<String> =
            self.0.values().flatten().map(|it| it.key.clone()).collect();
        let (lists, mut keys) = (lists_of(pack), TextKeys::new());
        for (list, known) in &mut self.0 {
            if !lists.contains_key(list.as_str()) {
                known.iter_mut().for_each(|it| it.removed = true);
            }
        }
        for (list, texts) in lists {
            let known = self.0.remove(list).unwrap_or_default();
            let found = match_records(&texts, &known);
            let mut now = Vec::new();
            for (&text, found) in texts.iter().zip(&found) {
                let by_position = text.text.key();
                let key = match found {
                    Some(at) => known[*at].key.clone(),
                    None if known.is_empty() && taken.insert(by_position.to_owned()) => {
                        by_position.to_owned()
                    }
                    None => free_key(list, text.text.as_str(), &mut taken),
                };
                if key != by_position {
                    keys.entry(list.to_owned()).or_default().insert(text.position, key.clone());
                }
                now.push(KeyRecord::new(key, text));
            }
            let found: HashSet<usize> = found.into_iter().flatten().collect();
            let gone = known.into_iter().enumerate().filter(|(at, _)| !found.contains(at));
            now.extend(gone.map(|(_, it)| KeyRecord { removed: true, ..it }));
            self.0.insert(list.to_owned(), now);
        }
        keys
    }
}

/// Reads the table of texts of the pack in a folder. Both sides of a merge conflict count.
pub fn texts_in(pack: &Path) -> BTreeMap<String, String> {
    let text = ron_text::decode(&disk::read_file(&pack.join(TEXTS)).unwrap_or_default()).0;
    let text = ron_text::normalized(&text);
    let lines = text.lines().filter(|line| !line.starts_with(['<', '=', '>', '|']));
    ron::from_str(&Vec::from_iter(lines).join("\n")).unwrap_or_default()
}

impl KeyRecord {
    fn new(key: String, text: &ListedText) -> Self {
        let (words, condition) = (text.text.as_str().to_owned(), text.condition.clone());
        Self { key, words, condition, removed: false }
    }
}

/// Groups the texts by list. A name or a description is in no list, and keeps its key anyway.
fn lists_of(pack: &Pack) -> BTreeMap<&str, Vec<&ListedText>> {
    let mut lists: BTreeMap<&str, BTreeMap<usize, &ListedText>> = BTreeMap::new();
    for text in pack.cache.texts() {
        if let Some(list) = &text.list {
            lists.entry(list).or_default().insert(text.position, text);
        }
    }
    lists.into_iter().map(|(list, texts)| (list, texts.into_values().collect())).collect()
}

/// Returns the index in `known` of each text that is there. A text is matched by its words or, if
/// it was reworded, by its condition or by its position in a list that is otherwise unchanged.
fn match_records(texts: &[&ListedText], known: &[KeyRecord]) -> Vec<Option<usize>> {
    type Test = fn(&ListedText, &KeyRecord) -> bool;
    let tests: [Test; 2] = [
        |text, it| text.text.as_str() == it.words && text.condition == it.condition,
        |text, it| text.text.as_str() == it.words,
    ];
    let (mut found, mut is_free) = (vec![None; texts.len()], vec![true; known.len()]);
    for test in tests {
        for (text, found) in texts.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
            *found = (0..known.len()).find(|&at| is_free[at] && test(text, &known[at]));
            found.iter().for_each(|&at| is_free[at] = false);
        }
    }
    let is_left = Vec::from_iter(found.iter().map(Option::is_none));
    for at in (0..texts.len()).filter(|&at| is_left[at] && texts[at].condition.is_some()) {
        let condition = &texts[at].condition;
        let sharing =
            (0..texts.len()).filter(|&it| is_left[it] && texts[it].condition == *condition);
        let alike = (0..known.len())
            .filter(|&it| is_free[it] && !known[it].removed && known[it].condition == *condition);
        // A condition that several texts share identifies none of them.
        if let ([only], 1) = (&*Vec::from_iter(alike), sharing.count()) {
            found[at] = Some(*only);
        }
    }
    let displaced = Vec::from_iter((0..texts.len()).filter(|&at| found[at] != Some(at)));
    if let [at] = displaced[..]
        && found[at].is_none()
        && texts[at].condition.is_none()
        && known.iter().filter(|it| !it.removed).count() == texts.len()
    {
        found[at] = Some(at);
    }
    found
}

/// Derives the key from the words, so that two branches that each add a text get different keys.
fn free_key(list: &str, words: &str, taken: &mut HashSet<String>) -> String {
    let mut sum = checksum(words.as_bytes());
    loop {
        let key = format!("{list}.{}", &sum[sum.len() - SUFFIX_LEN..]);
        if taken.insert(key.clone()) {
            return key;
        }
        sum = checksum(sum.as_bytes());
    }
}
