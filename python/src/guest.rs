//! What Python can ask of the guest, whether between calls or from inside a hook.

use dexlift::compiler::bytecode::Type;
use dexlift::{Call, Error, Method, Object, Value, Vm};

pub trait Guest {
    fn methods(&self, name: &str) -> Result<Vec<Method>, Error>;
    fn invoke(&mut self, method: &Method, arguments: &[Value]) -> Result<Value, Error>;
    fn get(&mut self, object: Option<&Object>, field: &str) -> Result<Value, Error>;
    fn set(&mut self, object: Option<&Object>, field: &str, value: &Value) -> Result<(), Error>;
    fn field_type(&mut self, object: Option<&Object>, field: &str) -> Result<Type, Error>;
}

macro_rules! guest {
    ($($ty:ty),*) => {$(
        impl Guest for $ty {
            fn methods(&self, name: &str) -> Result<Vec<Method>, Error> {
                self.methods(name)
            }
            fn invoke(&mut self, method: &Method, arguments: &[Value]) -> Result<Value, Error> {
                self.invoke(method, arguments)
            }
            fn get(&mut self, object: Option<&Object>, field: &str) -> Result<Value, Error> {
                self.get(object, field)
            }
            fn set(&mut self, object: Option<&Object>, field: &str, value: &Value) -> Result<(), Error> {
                self.set(object, field, value)
            }
            fn field_type(&mut self, object: Option<&Object>, field: &str) -> Result<Type, Error> {
                self.field_type(object, field)
            }
        }
    )*};
}

guest!(Vm, Call<'_, '_>);
