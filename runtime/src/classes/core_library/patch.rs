//! A *patch* changes some methods of a library class, and leaves the rest as the JDK has it.
//!
//! It is compiled as a class of its own, such as `FileInputStreamPatch`, and merged into its target as that loads:
//!
//! | In the patch | Effect |
//! | --- | --- |
//! | A method | Takes the place of the target's with its name and types, or is added. A native one is served by the VM. |
//! | A native method `f$` | Runs the target's own `f`, even if that is private or has been replaced. |
//! | A field | Is the target's with its name, or is added, starting at zero. |
//! | A constructor or an initializer | None. |

use dexlift_compiler::bytecode::{AccessFlags, Class, Method};

pub(super) fn apply(mut target: Class, patch: &Class) -> Class {
    let patch = patch.clone().renamed(target.name.clone());
    for field in patch.fields {
        if target.fields.iter().all(|own| own.name != field.name) {
            target.fields.push(field);
        }
    }
    let find = |methods: &[Method], name: &str, like: &Method| {
        methods.iter().position(|own| *own.name == *name && own.proto == like.proto)
    };
    let is_alias = |method: &Method| method.flags.contains(AccessFlags::NATIVE) && method.name.ends_with('$');
    let methods = patch.methods.into_iter().filter(|method| !method.name.starts_with('<'));
    let (aliases, replacements): (Vec<_>, Vec<_>) = methods.partition(is_alias);
    for alias in aliases {
        if let Some(index) = find(&target.methods, alias.name.trim_end_matches('$'), &alias) {
            let original = &target.methods[index];
            let flags = (original.flags - AccessFlags::PUBLIC - AccessFlags::PROTECTED) | AccessFlags::PRIVATE;
            target.methods.push(Method { name: alias.name, flags, ..original.clone() });
        }
    }
    for method in replacements {
        match find(&target.methods, &method.name, &method).map(|index| &mut target.methods[index]) {
            Some(own) => {
                own.flags.set(AccessFlags::NATIVE, method.code.is_none());
                own.code = method.code;
            }
            None => target.methods.push(method),
        }
    }
    target
}
