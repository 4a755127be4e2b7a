//! What a program is told of where it runs, and how the library reports what it lacks.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::reflect::strings;
use crate::classes::Known;
use crate::exec::{Native, Result, Thread, natives};
use crate::files::TEMPORARY_FOLDER;
use crate::gaps::Influence;
use crate::memory::Ref;

pub(super) const NATIVES: &[Native] = natives! {
    "set-up" => |_: &mut Thread| (),
    "jdk/internal/core/Refusal.note(Ljava/lang/String;)V" => |t: &mut Thread, text: Ref| t.note_gap(t.string(text)),
    "jdk/internal/core/Host.properties()[Ljava/lang/String;" => properties,
    "jdk/internal/core/Host.environment()[Ljava/lang/String;" =>
        |t: &mut Thread| pairs(t, super::state(t).environment.variables.clone()),
    "jdk/internal/core/Host.inputs()[Ljava/lang/String;" =>
        |t: &mut Thread| strings(t, &inputs(t).into_iter().map(Some).collect::<Vec<_>>()),
    "jdk/internal/core/Host.asserts()Z" => |t: &mut Thread| super::state(t).environment.asserts,
    "jdk/internal/core/Host.loadedClasses()I" => |t: &mut Thread| t.classes.count() as i32,
    "jdk/internal/core/Host.processId()I" => |_: &mut Thread| std::process::id() as i32,
    "sun/security/provider/SeedGenerator.generateSeed([B)V" => entropy,
};

/// Is given each DEX file, or archive of them, that the program loads.
type DexObserver = Arc<dyn Fn(&[u8]) + Send + Sync>;

/// What the embedder has chosen for the program.
#[derive(Clone, Default)]
pub(crate) struct Environment {
    pub properties: Vec<(String, String)>,
    pub variables: Vec<(String, String)>,
    pub asserts: bool,
    pub dex_observer: Option<DexObserver>,
}

fn pairs(t: &mut Thread, pairs: Vec<(String, String)>) -> Result<Ref> {
    strings(t, &pairs.into_iter().flat_map(|(key, value)| [Some(key), Some(value)]).collect::<Vec<_>>())
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The inputs that are still on disk: the classes of a Java source are not.
fn inputs(t: &Thread) -> Vec<String> {
    t.classes.sources.program.paths().iter().filter_map(|path| path.canonicalize().ok()).map(|it| text(&it)).collect()
}

/// The properties that the library cannot know by itself, and then the user's.
fn properties(t: &mut Thread) -> Result<Ref> {
    let known = [
        ("java.home", t.classes.sources.jdk().and_then(|jdk| jdk.home().canonicalize().ok()).as_deref().map(text)),
        ("java.class.path", Some(inputs(t).join(":"))),
        ("java.io.tmpdir", Some(TEMPORARY_FOLDER.to_owned())),
        ("user.dir", Some(text(&t.vm.files.working_folder()))),
        ("user.home", t.vm.files.home().as_deref().map(text)),
        ("os.arch", Some(std::env::consts::ARCH.replace("x86_64", "amd64"))),
    ];
    let known = known.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    pairs(t, known.chain(super::state(t).environment.properties.iter().cloned()).collect())
}

fn entropy(t: &mut Thread, array: Ref) -> Result<()> {
    let mut bytes = vec![0u8; t.non_null(array).map(|array| t.space().length(array))? as usize];
    let read = File::open("/dev/urandom").and_then(|mut source| source.read_exact(&mut bytes));
    read.map_err(|error| t.throw(Known::InternalError, format!("the host gives no entropy: {error}")))?;
    t.space().write_elements(array, 0, &bytes);
    t.note(&Influence::Chance);
    Ok(())
}
