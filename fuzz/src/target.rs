//! What is fuzzed: how each target makes its inputs, and how it judges them.

use std::path::Path;
use std::{fmt, fs, io};

use clap::ValueEnum;

use crate::execute::{self, Judge};
use crate::{Dice, Outcome, Schedule, Verdict, generate, mutate};

const DEX: [&[u8]; 3] = [
    include_bytes!("../../tests/data/rare-syntax.dex"),
    include_bytes!("../../tests/programs/optimizer/Language.dx.dex"),
    include_bytes!("../../tests/programs/optimizer/Branches.d8.dex"),
];
const SMALI: [&[u8]; 2] =
    [include_bytes!("../../tests/data/rare-syntax.smali"), include_bytes!("../../tests/smali/miscompiles/Main.smali")];
const CLASS: &[u8] = include_bytes!("../seeds/Sample.class");
const ARCHIVE: &[u8] = include_bytes!("../seeds/sample.jar");

/// A part of dexlift to fuzz.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Target {
    /// Generated smali, compiled, against the interpreter.
    Programs,
    /// Generated Java against HotSpot's interpreter.
    Java,
    /// Generated smali, compiled under the validator and not run.
    Validator,
    /// Generated smali with damaged instructions; what the verifier takes must run safely.
    Verifier,
    /// Damaged DEX files.
    Dex,
    /// Damaged smali text.
    Smali,
    /// Damaged class files.
    Class,
    /// Damaged archives.
    Archive,
}

impl Target {
    /// The file extension for such an input.
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Programs | Self::Validator | Self::Verifier | Self::Smali => "smali",
            Self::Java => "java",
            Self::Dex => "dex",
            Self::Class => "class",
            Self::Archive => "jar",
        }
    }

    /// Makes an input. Java programs come in batches instead.
    pub(crate) fn input(self, dice: &Dice) -> Vec<u8> {
        match self {
            Self::Programs | Self::Java | Self::Validator => generate(dice).into_bytes(),
            Self::Verifier => mutate::instructions(dice, &generate(dice)).into_bytes(),
            Self::Dex => mutate::bytes(dice, dice.pick(&DEX)),
            Self::Smali => mutate::bytes(dice, dice.pick(&SMALI)),
            Self::Class => mutate::bytes(dice, CLASS),
            Self::Archive => mutate::bytes(dice, ARCHIVE),
        }
    }

    fn judge(self, judge: &mut Judge, input: &[u8], schedule: &Schedule) -> Verdict {
        match self {
            Self::Programs | Self::Java => judge.compare(input, schedule),
            Self::Validator => execute::validate(input, schedule),
            _ => execute::survive(&format!("input.{}", self.extension()), input, schedule),
        }
    }

    /// For Java, `path` is the expected output, with the classes beside it.
    pub(crate) fn judge_file(self, judge: &mut Judge, path: &Path, schedule: &Schedule) -> io::Result<Verdict> {
        let input = fs::read(path)?;
        Ok(if self == Self::Java {
            execute::compare_output(path, &input, schedule)
        } else {
            self.judge(judge, &input, schedule)
        })
    }

    /// Judges one input of a coverage-guided fuzzer in this process, and panics on a failure. For a reader
    /// `data` is the file; for the others it spells the generator's choices.
    pub fn fuzz(self, data: &[u8]) {
        let dice = Dice::scripted(data);
        let schedule = Schedule::random(&dice, dice.below(2));
        let verdict = match self {
            Self::Programs | Self::Java | Self::Validator | Self::Verifier => {
                self.judge(&mut Judge::default(), &self.input(&dice), &schedule)
            }
            _ => self.judge(&mut Judge::default(), data, &"compile".parse().expect("it is a schedule")),
        };
        assert!(!self.is_failed_by(&verdict), "under {schedule}: {verdict}");
    }

    /// Whether a verdict is a failure. A refused input is one only if the generator meant it to be valid.
    pub(crate) fn is_failed_by(self, verdict: &Verdict) -> bool {
        verdict.is_failure()
            || matches!(self, Self::Programs | Self::Java | Self::Validator) && verdict.outcome == Outcome::Invalid
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
