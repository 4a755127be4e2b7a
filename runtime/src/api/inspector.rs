//! Looks at a program without running it.

use dexlift_compiler::bytecode::{AccessFlags, MethodRef, ReadError};

use dexlift_compiler::codegen::CompiledCode;
use dexlift_compiler::report::{Detail, MethodReport};
use dexlift_compiler::{CompileError, Compiler, Entry};

use super::Method;
use crate::classes;
use crate::classes::Loader;
use crate::exec::Runtime;
use crate::jit::CompilationHost;

/// Verifies and compiles a program's methods, and runs nothing. Many threads can use it at once.
#[derive(Clone, Copy)]
pub struct Inspector<'vm>(pub(super) &'vm Runtime);

impl<'vm> Inspector<'vm> {
    /// Each method of the inputs that has code, and an error for each class that cannot be read.
    pub fn methods(&self) -> impl Iterator<Item = Result<Method, ReadError>> + 'vm {
        let program = &self.0.classes.sources.program;
        program.class_names().filter_map(|name| program.class(name)).flat_map(|class| match class {
            Err(error) => vec![Err(error)],
            Ok(class) => {
                let methods = class.methods.iter().filter(|method| method.code.is_some()).map(|method| Method {
                    reference: MethodRef {
                        class: class.name.clone(),
                        name: method.name.clone(),
                        proto: method.proto.clone(),
                    },
                    is_static: method.flags.contains(AccessFlags::STATIC),
                });
                methods.map(Ok).collect()
            }
        })
    }

    /// Fails with the method's name, the offset and the cause if the method may not run.
    pub fn verify(&self, method: &Method) -> Result<(), String> {
        self.verified(method).map(drop)
    }

    /// How many instructions a method has. It fails as [`Inspector::verify`] does.
    pub fn size(&self, method: &Method) -> Result<usize, String> {
        let code = self.0.classes.code(self.verified(method)?);
        code.map(|code| code.insns.len()).map_err(|error| error.message)
    }

    /// Compiles a method alone, with no profile. It fails as [`Inspector::verify`] does.
    ///
    /// ```
    /// use dexlift::compiler::{Compiler, Options, Target, report::Detail};
    ///
    /// let vm = dexlift::Vm::builder().build()?;
    /// let compiler = Compiler::new(Target::Aarch64, Options::default())?;
    /// let method = vm.method("java.lang.String.isEmpty")?;
    /// let (code, report) = vm.inspector().compile(&compiler, &method, Detail::default())?;
    /// assert!(code.is_ok() && report.after.allocations() == 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compile(
        &self,
        compiler: &Compiler,
        method: &Method,
        detail: Detail,
    ) -> Result<(Result<CompiledCode, CompileError>, MethodReport), String> {
        let method = self.verified(method)?;
        Ok(compiler.compile_with_report(&CompilationHost::offline(&self.0.jit), method.id, Entry::Call, detail))
    }

    fn verified(&self, method: &Method) -> Result<&'vm classes::Method, String> {
        let MethodRef { class, name, proto } = &method.reference;
        let class = self.0.classes.load(Loader::APP, class).map_err(|error| format!("{method}: {error}"))?;
        let found = self.0.classes.find_method(class, name, proto);
        let found = found
            .ok_or_else(|| format!("{method}: the library's class of this name takes the place of the program's"))?;
        self.0.classes.code_offline(found).map(|_| found).map_err(|error| error.message)
    }
}
