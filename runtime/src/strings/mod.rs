//! Recovers the strings that an app decrypts as it runs.
//!
//! A *site* is an instruction that gives such a string. For each, [`recover`] takes from the method's SSA the code that
//! makes its arguments, and runs just that in the VM, with the method as the caller. `docs/strings.md` has the rules.
//!
//! ```
//! use dexlift::Vm;
//! use dexlift::strings::{Search, recover};
//!
//! let smali = r#"
//!     .class LApp;
//!     .super Ljava/lang/Object;
//!     .method static reveal(Ljava/lang/String;)Ljava/lang/String;
//!         .locals 1
//!         new-instance v0, Ljava/lang/StringBuilder;
//!         invoke-direct {v0, p0}, Ljava/lang/StringBuilder;-><init>(Ljava/lang/String;)V
//!         invoke-virtual {v0}, Ljava/lang/StringBuilder;->reverse()Ljava/lang/StringBuilder;
//!         invoke-virtual {v0}, Ljava/lang/StringBuilder;->toString()Ljava/lang/String;
//!         move-result-object v0
//!         return-object v0
//!     .end method
//!     .method static start()V
//!         .locals 1
//!         const-string v0, "terces"
//!         invoke-static {v0}, LApp;->reveal(Ljava/lang/String;)Ljava/lang/String;
//!         return-void
//!     .end method"#;
//! let mut vm = Vm::builder().bytes("App.smali", smali).build()?;
//! let sites = recover(&mut vm, &Search::default(), |_, _| {})?;
//! assert_eq!(sites[0].method, "LApp;->start()V");
//! assert_eq!(sites[0].value.as_deref().map(String::from_utf16_lossy).unwrap(), "secret");
//! # Ok::<(), dexlift::Error>(())
//! ```

mod candidates;
mod fields;
mod flow;
mod guest;
mod library;
mod patch;
mod replay;
mod route;
mod slice;
mod solve;
mod survey;

use dexlift_compiler::bytecode::Program;
pub use patch::patch;

use self::guest::Guest;
use self::survey::Survey;
use crate::{Error, Influence, Vm};

/// How many stages of code are searched, the app's own included.
const MOST_STAGES: usize = 4;

/// What to look for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Search {
    /// The decryptors, as [patterns](crate::compiler::bytecode::MethodRef::matches). With none, they are found unaided.
    pub methods: Vec<String>,
}

/// An instruction that gives a hidden string.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The method that holds it, as `La/B;->f()V`.
    pub method: String,
    /// Its place there: in code units, or for a class file in bytes.
    pub offset: u32,
    /// The method that it calls, or the field that it reads.
    pub source: String,
    /// The string as UTF-16, or the reason why there is none.
    pub value: Result<Vec<u16>, String>,
    /// If it has no value because a loop or a branch makes it give several, these.
    pub values: Vec<Vec<u16>>,
    /// What the outcome depends on besides the app.
    pub influences: Vec<Influence>,
    edit: Option<patch::Edit>,
}

impl Site {
    /// Whether [`patch`] puts its value in place: it gives one `String`, which depends on nothing but the app.
    pub fn is_patchable(&self) -> bool {
        self.edit.is_some()
    }
}

/// Finds and solves the sites of the VM's program, and then those of the code that it has loaded meanwhile.
///
/// The VM's timeout holds for each call, so set one. After a call that exits, or runs out of time or memory, the VM is
/// [reset](Vm::reset). `progress` hears how many instructions have been tried, and how many are known so far.
///
/// It gives [`Error::Cancelled`] if a [`Canceller`](crate::Canceller) stops it.
pub fn recover(vm: &mut Vm, search: &Search, mut progress: impl FnMut(usize, usize)) -> Result<Vec<Site>, Error> {
    let requests = vm.canceller().requests();
    let (mut sites, mut earlier, mut program, mut tried) = (Vec::new(), Program::default(), vm.program().clone(), 0);
    for stage in 1..=MOST_STAGES {
        let (survey, before) = (Survey::new(&program), tried);
        let mut report = |done, total| {
            tried = before + total;
            progress(before + done, tried);
        };
        let mut search_stage = |vm: &mut Vm| {
            let is_new = |class: &_| earlier.class(class).is_none();
            let (found, files) =
                vm.collecting_dex(|vm| solve::solve(&survey, Guest::new(vm, requests), search, is_new, &mut report));
            Ok((found?, files))
        };
        let (found, files) = vm.keeping_callers(|vm| match stage {
            1 => search_stage(vm),
            _ => vm.with_program(program.clone(), search_stage),
        })?;
        sites.extend(found);
        earlier = program.clone();
        for bytes in files {
            // The app has been told if it is unreadable.
            program.add_bytes(&format!("stage {}", stage + 1), bytes).ok();
        }
        if program.class_names().len() == earlier.class_names().len() {
            break;
        }
    }
    Ok(sites)
}
