//! The limits on inputs. Each is far above what real apps need, and a refusal names the one that was passed.

use std::fmt;

/// A bound on some quantity in an input. It displays as the sentence that refuses an input past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// What is bounded.
    pub name: &'static str,
    /// The highest value that is accepted.
    pub most: usize,
    /// What `most` counts.
    pub unit: &'static str,
}

impl Limit {
    /// Fails if `amount` is past the limit.
    pub fn check(self, amount: usize) -> Result<(), Self> {
        if amount <= self.most { Ok(()) } else { Err(self) }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "past the limit on {} ({} {})", self.name, self.most, self.unit)
    }
}

impl std::error::Error for Limit {}

/// One input file.
pub const FILE_SIZE: Limit = Limit { name: "file size", most: 1 << 30, unit: "bytes" };

/// The entries of one archive.
pub const ARCHIVE_ENTRIES: Limit = Limit { name: "the entries of an archive", most: 500_000, unit: "entries" };

/// One entry of an archive, unpacked, and likewise a resource in a folder.
pub const ENTRY_SIZE: Limit = Limit { name: "the unpacked size of an entry", most: 128 << 20, unit: "bytes" };

/// All the code in one archive, unpacked.
pub const ARCHIVE_SIZE: Limit = Limit { name: "the unpacked size of an archive", most: 512 << 20, unit: "bytes" };

/// All the archives inside one archive, unpacked, as the APKs of an XAPK.
pub const INNER_ARCHIVES: Limit = Limit { name: "the archives inside an archive", most: 1 << 30, unit: "bytes" };

/// Archives inside each other, below the outermost.
pub const ARCHIVE_NESTING: Limit = Limit { name: "the nesting of archives", most: 3, unit: "levels" };

/// Arrays and annotations inside each other.
pub const VALUE_NESTING: Limit = Limit { name: "the nesting of annotations and values", most: 64, unit: "levels" };

/// What the declarations of a DEX file unfold to, beyond four items for each of its bytes. Only a file whose items
/// overlap, or are shared on a vast scale, comes near.
pub const DEX_EXPANSION: Limit = Limit { name: "the expansion of shared DEX data", most: 1 << 22, unit: "items" };

/// The code of one method.
pub const METHOD_SIZE: Limit = Limit { name: "the size of a method", most: 1 << 22, unit: "code units" };

/// The arguments of one method or call, the receiver included. A long or a double takes two.
pub const ARGUMENT_REGISTERS: Limit = Limit { name: "the arguments of a method", most: 255, unit: "registers" };

/// The switch cases of one method, and likewise its handlers, counted at each place that uses them.
pub const METHOD_TABLES: Limit = Limit { name: "the cases or handlers of a method", most: 1 << 20, unit: "entries" };

/// The bootstrap arguments in one method, counted at each call site. A string counts once more for each 16 characters.
pub const SITE_ARGUMENTS: Limit = Limit { name: "the bootstrap arguments of a method", most: 1 << 20, unit: "values" };

/// The translation of one method of a class file. An instruction, or a slot where paths meet, is a step.
pub const TRANSLATION_WORK: Limit = Limit { name: "the complexity of a method", most: 1 << 24, unit: "steps" };

/// The verification of one method. An instruction, or a register where paths meet, is a step.
pub const VERIFICATION_WORK: Limit = Limit { name: "the work of verifying a method", most: 1 << 26, unit: "steps" };

/// The longest chain of supertypes above a class.
pub const HIERARCHY_DEPTH: Limit = Limit { name: "the depth of a class hierarchy", most: 256, unit: "levels" };

/// A method that is compiled. A larger one is only interpreted.
pub const COMPILATION_SIZE: Limit = Limit { name: "the size of a compilation", most: 1 << 17, unit: "instructions" };

/// The instructions of a method that is compiled, times its registers.
pub const COMPILATION_AREA: Limit =
    Limit { name: "the size of a compilation", most: 1 << 28, unit: "instructions times registers" };

/// The live registers of a method that is compiled, counted at each instruction. Frame states list them.
pub const LIVE_REGISTERS: Limit =
    Limit { name: "the size of a compilation", most: 1 << 24, unit: "live registers, over all instructions" };
