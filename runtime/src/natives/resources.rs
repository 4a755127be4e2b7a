//! The files of the program's inputs and of the JDK's modules.

use crate::classes::Known;
use crate::exec::{Native, Result, Thread, natives};
use crate::memory::Ref;

pub(crate) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/Resources.nextSource(Ljava/lang/String;I)I" => next_source,
    "jdk/internal/core/Resources.read(Ljava/lang/String;I)[B" => read,
};

/// `Resources.LIBRARY`: the source that stands for the JDK. The program's count from 0.
const LIBRARY: i32 = -1;

fn next_source(t: &mut Thread, path: Ref, after: i32) -> i32 {
    let path = t.string(path);
    let mut sources = t.classes.sources.program.resources(&path).map(|resource| resource.source as i32);
    sources.find(|&source| source > after).unwrap_or(LIBRARY)
}

fn read(t: &mut Thread, path: Ref, source: i32) -> Result<Ref> {
    let path = t.string(path);
    let found = if source == LIBRARY {
        t.classes.sources.jdk().and_then(|jdk| jdk.resource(&path))
    } else {
        t.classes
            .sources
            .program
            .resources(&path)
            .find(|resource| resource.source as i32 == source)
            .map(|resource| resource.read())
    };
    match found {
        Some(Ok(bytes)) => t.new_array_of(&bytes),
        Some(Err(error)) => Err(t.throw(Known::InternalError, error)),
        None => Ok(Ref::NULL),
    }
}
