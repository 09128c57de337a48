//! A few calls through the engine's C interface, for the time before the godot crate has started.

use std::ffi::{CStr, c_char, c_void};
use std::{mem, ptr};

use godot::sys;

pub type Function = unsafe extern "C" fn();
pub type GetProcAddress = unsafe extern "C" fn(*const c_char) -> Option<Function>;

/// The parts of the interface that these calls need.
pub struct RawEngine {
    pub get_proc_address: GetProcAddress,
    pub get_method_bind: sys::GDExtensionInterfaceClassdbGetMethodBind,
    get_singleton: sys::GDExtensionInterfaceGlobalGetSingleton,
    ptrcall: sys::GDExtensionInterfaceObjectMethodBindPtrcall,
    new_name: sys::GDExtensionInterfaceStringNameNewWithLatin1Chars,
    new_string: sys::GDExtensionInterfaceStringNewWithLatin1Chars,
    get_destructor: sys::GDExtensionInterfaceVariantGetPtrDestructor,
    print_error: sys::GDExtensionInterfacePrintError,
}

/// A method of a singleton, with the hash that the engine's `extension_api.json` gives it.
struct Method(&'static CStr, &'static CStr, i64);

const HAS_FEATURE: Method = Method(c"OS", c"has_feature", 3927539163);
const CLASS_EXISTS: Method = Method(c"ClassDB", c"class_exists", 2619796661);
const PRINTS_ERRORS: Method = Method(c"Engine", c"is_printing_error_messages", 36873697);
const PRINT_ERRORS: Method = Method(c"Engine", c"set_print_error_messages", 2586408642);

impl RawEngine {
    /// # Safety
    /// `get_proc_address` is the one that the engine gave the entry point. The result is used only
    /// while the engine's scene level is up, since `ClassDB` is no singleton before that.
    #[expect(
        clippy::missing_transmute_annotations,
        reason = "each field has the type"
    )]
    pub unsafe fn new(get_proc_address: GetProcAddress) -> Option<Self> {
        // SAFETY: each function gets the type that the engine's header declares for its name.
        unsafe {
            let find = |name: &CStr| get_proc_address(name.as_ptr());
            Some(Self {
                get_proc_address,
                get_method_bind: mem::transmute(find(c"classdb_get_method_bind")?),
                get_singleton: mem::transmute(find(c"global_get_singleton")?),
                ptrcall: mem::transmute(find(c"object_method_bind_ptrcall")?),
                new_name: mem::transmute(find(c"string_name_new_with_latin1_chars")?),
                new_string: mem::transmute(find(c"string_new_with_latin1_chars")?),
                get_destructor: mem::transmute(find(c"variant_get_ptr_destructor")?),
                print_error: mem::transmute(find(c"print_error")?),
            })
        }
    }

    pub fn has_feature(&self, tag: &CStr) -> bool {
        // SAFETY: the method takes a `String`.
        unsafe { self.call(HAS_FEATURE, self.string(tag).as_ptr::<()>()) }
    }

    pub fn has_class(&self, class: &CStr) -> bool {
        // SAFETY: the argument is a `StringName`.
        unsafe { self.has_class_named(self.name(class).as_ptr()) }
    }

    /// # Safety
    /// `class` points at a `StringName`.
    pub unsafe fn has_class_named(&self, class: sys::GDExtensionConstStringNamePtr) -> bool {
        // SAFETY: the method takes a `StringName`.
        unsafe { self.call(CLASS_EXISTS, class) }
    }

    /// Runs `deed` with the engine's error messages off.
    pub fn quietly<T>(&self, deed: impl FnOnce() -> T) -> T {
        // SAFETY: the getter takes nothing, and the setter a `bool`.
        unsafe {
            let was_printing = self.call(PRINTS_ERRORS, ptr::null::<()>());
            self.call(PRINT_ERRORS, &false);
            let result = deed();
            self.call(PRINT_ERRORS, &was_printing);
            result
        }
    }

    pub fn print_error(&self, message: &CStr) {
        let (function, file) = (c"boresight_init", c"boresight.gdextension");
        // SAFETY: all three are C strings that outlive the call.
        unsafe { (self.print_error)(message.as_ptr(), function.as_ptr(), file.as_ptr(), 0, 1) }
    }

    /// # Safety
    /// `method` takes nothing or what `argument` points at, and returns nothing or a `bool`.
    unsafe fn call<T>(&self, method: Method, argument: *const T) -> bool {
        let (class, name) = (self.name(method.0), self.name(method.1));
        let mut result = false;
        // SAFETY: every build of the engine has these singletons and methods.
        unsafe {
            let bind = (self.get_method_bind)(class.as_ptr(), name.as_ptr(), method.2);
            let singleton = (self.get_singleton)(class.as_ptr());
            let arguments = [argument.cast()];
            (self.ptrcall)(
                bind,
                singleton,
                arguments.as_ptr(),
                (&raw mut result).cast(),
            );
        }
        result
    }

    fn name(&self, text: &CStr) -> Text {
        let mut name = self.empty(sys::GDEXTENSION_VARIANT_TYPE_STRING_NAME);
        // SAFETY: a `StringName` is one pointer, and the engine copies the text.
        unsafe { (self.new_name)((&raw mut name.data).cast(), text.as_ptr(), 0) };
        name
    }

    fn string(&self, text: &CStr) -> Text {
        let mut string = self.empty(sys::GDEXTENSION_VARIANT_TYPE_STRING);
        // SAFETY: a `String` is one pointer, and the engine copies the text.
        unsafe { (self.new_string)((&raw mut string.data).cast(), text.as_ptr()) };
        string
    }

    fn empty(&self, kind: sys::GDExtensionVariantType) -> Text {
        Text {
            data: ptr::null_mut(),
            // SAFETY: `kind` is one of the engine's types.
            destructor: unsafe { (self.get_destructor)(kind) },
        }
    }
}

/// One of the engine's `String`s or `StringName`s.
struct Text {
    data: *mut c_void,
    destructor: sys::GDExtensionPtrDestructor,
}

impl Text {
    fn as_ptr<T>(&self) -> *const T {
        (&raw const self.data).cast()
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        if let Some(destructor) = self.destructor {
            // SAFETY: it is the destructor of this value's type.
            unsafe { destructor((&raw mut self.data).cast()) };
        }
    }
}
