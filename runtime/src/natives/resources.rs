//! The files of the program's inputs, and the JDK's modules with their files.

use dexlift_compiler::bytecode::{Module, ReadError, Resource};

use super::reflect::strings;
use crate::classes::Known;
use crate::exec::{Native, Result, Thread, natives};
use crate::memory::Ref;

pub(crate) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/Resources.nextSource(Ljava/lang/String;I)I" => next_source,
    "jdk/internal/core/Resources.read(Ljava/lang/String;I)[B" => read,
    "jdk/internal/core/Resources.place(Ljava/lang/String;I)[Ljava/lang/String;" => place,
    "jdk/internal/core/Modules.read(Ljava/lang/String;Ljava/lang/String;)[B" => read_in_module,
    "jdk/internal/core/Modules.holding(Ljava/lang/String;)Ljava/lang/String;" => module_holding,
    "jdk/internal/core/Modules.names()[Ljava/lang/String;" =>
        |t: &mut Thread| strings(t, &modules(t).iter().map(|module| Some(module.name.clone())).collect::<Vec<_>>()),
    "jdk/internal/core/Modules.exports(Ljava/lang/String;)[Ljava/lang/String;" => exports,
    "jdk/internal/core/Modules.providers(Ljava/lang/String;)[Ljava/lang/String;" => providers,
};

/// `Resources.NONE`. The sources count from 0.
const NO_SOURCE: i32 = -1;

fn next_source(t: &mut Thread, path: Ref, after: i32) -> i32 {
    let path = t.string(path);
    let mut sources = t.classes.sources.program.resources(&path).map(|resource| resource.source as i32);
    sources.find(|&source| source > after).unwrap_or(NO_SOURCE)
}

fn find<'a>(t: &Thread<'a>, path: &'a str, source: i32) -> Option<Resource<'a>> {
    t.classes.sources.program.resources(path).find(|resource| resource.source as i32 == source)
}

fn contents(t: &mut Thread, found: Option<std::result::Result<Vec<u8>, ReadError>>) -> Result<Ref> {
    match found {
        Some(Ok(bytes)) => t.new_array_of(&bytes),
        Some(Err(error)) => {
            t.note_gap(format_args!("the resource {error}"));
            Err(t.throw(Known::InternalError, error))
        }
        None => Ok(Ref::NULL),
    }
}

fn read(t: &mut Thread, path: Ref, source: i32) -> Result<Ref> {
    let found = find(t, &t.string(path), source).map(|resource| resource.read());
    contents(t, found)
}

fn place(t: &mut Thread, path: Ref, source: i32) -> Result<Ref> {
    let names = find(t, &t.string(path), source).map_or([None, None], |resource| {
        [resource.root.map(|root| root.to_string_lossy().into_owned()), resource.entry().map(str::to_owned)]
    });
    strings(t, &names)
}

fn modules<'vm>(t: &Thread<'vm>) -> &'vm [Module] {
    t.classes.sources.jdk().map_or(&[], |jdk| jdk.modules())
}

fn read_in_module(t: &mut Thread, module: Ref, path: Ref) -> Result<Ref> {
    let found = t.classes.sources.jdk().and_then(|jdk| jdk.resource_in(&t.string(module), &t.string(path)));
    contents(t, found)
}

fn module_holding(t: &mut Thread, path: Ref) -> Result<Ref> {
    let module = t.classes.sources.jdk().and_then(|jdk| jdk.module_of(&t.string(path)));
    module.map_or(Ok(Ref::NULL), |module| t.new_string(module))
}

fn exports(t: &mut Thread, name: Ref) -> Result<Ref> {
    let name = t.string(name);
    let packages = modules(t).iter().filter(|module| module.name == name).flat_map(|module| &module.exports);
    strings(t, &packages.map(|package| Some(package.replace('/', "."))).collect::<Vec<_>>())
}

/// The module and the class of each provider of a service.
fn providers(t: &mut Thread, service: Ref) -> Result<Ref> {
    let wanted = t.string(service).replace('.', "/");
    let found = modules(t).iter().flat_map(|module| {
        let provided = module.provides.iter().filter(|(service, _)| *service == wanted);
        provided.flat_map(|(_, class)| [Some(module.name.clone()), Some(class.replace('/', "."))])
    });
    strings(t, &found.collect::<Vec<_>>())
}
