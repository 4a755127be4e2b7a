//! The ways to run one program.

use std::fmt;
use std::str::FromStr;

use dexlift_compiler::{Checks, Inlining, Options, pass_names};

use crate::Dice;

const SWITCHES: [&str; 14] = [
    "interpret",
    "compile",
    "throw",
    "debuggable",
    "deopt",
    "gc",
    "always",
    "shifted",
    "library",
    "validate",
    "trace",
    "hasty",
    "inline-constructors",
    "inline-none",
];
const SETTINGS: [&str; 4] = ["calls", "trips", "recompiles", "seed"];

/// When a program is compiled, how, and under what stress: words such as `compile,throw,no-lse,deopt,seed=3`.
///
/// Without `interpret` or `compile`, a method is compiled after `calls` calls and a loop after `trips` trips.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule(Vec<String>);

impl Schedule {
    /// The schedule that all others are compared with.
    pub fn interpret() -> Self {
        Self(vec!["interpret".to_owned()])
    }

    /// The schedule of a program's run number `index`. Even runs speculate on profiles; odd ones compile at once.
    pub fn random(dice: &Dice, index: usize) -> Self {
        let mut words = match index % 2 {
            0 => vec![
                format!("calls={}", dice.pick(&[4, 26, 27, 29, 30])),
                format!("trips={}", dice.pick(&[10, 150, 1000, 9000, 9000])),
            ],
            _ => vec!["compile".to_owned()],
        };
        // Few recompilations are best: code that stays in use takes more of its exits, and compiling is slow.
        words.push(format!("recompiles={}", dice.pick(&[0, 0, 0, 0, 1, 1, 2, 12])));
        for (word, odds) in [("throw", 4), ("debuggable", 12), ("deopt", 3), ("gc", 4), ("shifted", 6), ("library", 60)]
        {
            words.extend(dice.one_in(odds).then(|| word.to_owned()));
        }
        if words.iter().any(|word| word == "deopt" || word == "gc") {
            words.push(if dice.one_in(8) { "always".to_owned() } else { format!("seed={}", dice.below(1000)) });
        }
        words.extend(dice.one_in(6).then(|| dice.pick(&["inline-constructors", "inline-none"]).to_owned()));
        if dice.one_in(4) {
            words.extend(pass_names().into_iter().filter(|_| dice.one_in(4)).map(|pass| format!("no-{pass}")));
        }
        words.extend(dice.one_in(3).then(|| "validate".to_owned()));
        Self(words)
    }

    pub(crate) fn has(&self, switch: &str) -> bool {
        self.0.iter().any(|word| word == switch)
    }

    pub(crate) fn setting(&self, name: &str) -> Option<u32> {
        self.0.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
    }

    pub(crate) fn with(&self, word: &str) -> Self {
        Self(self.0.iter().cloned().chain([word.to_owned()]).collect())
    }

    /// The schedules that lack one of this one's optional words.
    pub(crate) fn simpler(&self) -> impl Iterator<Item = Self> {
        let optional = self.0.iter().skip(1).filter(|word| !word.contains('='));
        optional.map(|dropped| Self(self.0.iter().filter(|&word| word != dropped).cloned().collect()))
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.disabled_passes = self.0.iter().filter_map(|word| Some(word.strip_prefix("no-")?.to_owned())).collect();
        options.checks = if self.has("throw") { Checks::Throw } else { Checks::Deopt };
        if self.has("inline-none") {
            options.inlining = Inlining::None;
        } else if self.has("inline-constructors") {
            options.inlining = Inlining::Constructors;
        }
        options.debuggable = self.has("debuggable");
        options.stress_deopt = self.has("deopt");
        options.validate = self.has("validate");
        options.self_check = true;
        options
    }
}

impl FromStr for Schedule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_known = |word: &&str| {
            SWITCHES.contains(word)
                || word.strip_prefix("no-").is_some_and(|pass| pass_names().contains(&pass))
                || word.split_once('=').is_some_and(|(name, n)| SETTINGS.contains(&name) && n.parse::<u32>().is_ok())
        };
        match text.split(',').find(|word| !is_known(word)) {
            None => Ok(Self(text.split(',').map(str::to_owned).collect())),
            Some(word) => {
                Err(format!("`{word}` is none of {}, no-PASS, {}=N", SWITCHES.join(", "), SETTINGS.join("=N, ")))
            }
        }
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(","))
    }
}
