//! A few calls through the engine's C interface, for the time before the godot crate has started,
//! and for what lies beneath it.

use std::ffi::{CStr, CString, c_char, c_void};
use std::{mem, ptr};

use godot::sys;

pub type Function = unsafe extern "C" fn();
pub type GetProcAddress = unsafe extern "C" fn(*const c_char) -> Option<Function>;

/// The parts of the interface that these calls need.
pub struct RawEngine {
    get_proc_address: GetProcAddress,
    pub get_method_bind: sys::GDExtensionInterfaceClassdbGetMethodBind,
    pub get_builtin_method: sys::GDExtensionInterfaceVariantGetPtrBuiltinMethod,
    pub ptrcall: sys::GDExtensionInterfaceObjectMethodBindPtrcall,
    pub varcall: sys::GDExtensionInterfaceObjectMethodBindCall,
    pub find_object: sys::GDExtensionInterfaceObjectGetInstanceFromId,
    pub new_nil: sys::GDExtensionInterfaceVariantNewNil,
    get_version: sys::GDExtensionInterfaceGetGodotVersion2,
    get_singleton: sys::GDExtensionInterfaceGlobalGetSingleton,
    get_constructor: sys::GDExtensionInterfaceVariantGetPtrConstructor,
    to_utf8: sys::GDExtensionInterfaceStringToUtf8Chars,
    new_name: sys::GDExtensionInterfaceStringNameNewWithLatin1Chars,
    new_string: sys::GDExtensionInterfaceStringNewWithLatin1Chars,
    get_destructor: sys::GDExtensionInterfaceVariantGetPtrDestructor,
    print_error: sys::GDExtensionInterfacePrintError,
}

/// A method, with the hash that the engine's `extension_api.json` gives it.
struct Method(&'static CStr, &'static CStr, i64);

const HAS_FEATURE: Method = Method(c"OS", c"has_feature", 3927539163);
const CLASS_EXISTS: Method = Method(c"ClassDB", c"class_exists", 2619796661);
const IS_PARENT_CLASS: Method = Method(c"ClassDB", c"is_parent_class", 471820014);
const GET_CLASS: Method = Method(c"Object", c"get_class", 201670096);
const PRINTS_ERRORS: Method = Method(c"Engine", c"is_printing_error_messages", 36873697);
const PRINT_ERRORS: Method = Method(c"Engine", c"set_print_error_messages", 2586408642);

const STRING: sys::GDExtensionVariantType = sys::GDEXTENSION_VARIANT_TYPE_STRING;
const NAME: sys::GDExtensionVariantType = sys::GDEXTENSION_VARIANT_TYPE_STRING_NAME;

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
                varcall: mem::transmute(find(c"object_method_bind_call")?),
                get_builtin_method: mem::transmute(find(c"variant_get_ptr_builtin_method")?),
                get_version: mem::transmute(find(c"get_godot_version2")?),
                get_constructor: mem::transmute(find(c"variant_get_ptr_constructor")?),
                to_utf8: mem::transmute(find(c"string_to_utf8_chars")?),
                find_object: mem::transmute(find(c"object_get_instance_from_id")?),
                new_nil: mem::transmute(find(c"variant_new_nil")?),
                new_name: mem::transmute(find(c"string_name_new_with_latin1_chars")?),
                new_string: mem::transmute(find(c"string_new_with_latin1_chars")?),
                get_destructor: mem::transmute(find(c"variant_get_ptr_destructor")?),
                print_error: mem::transmute(find(c"print_error")?),
            })
        }
    }

    /// A function of the interface, if the engine has it.
    pub fn function(&self, name: &CStr) -> Option<Function> {
        // SAFETY: it takes a C string.
        self.quietly(|| unsafe { (self.get_proc_address)(name.as_ptr()) })
    }

    pub fn version(&self) -> sys::GDExtensionGodotVersion {
        let mut version = mem::MaybeUninit::uninit();
        // SAFETY: the engine fills in every field.
        let version = unsafe {
            (self.get_version)(version.as_mut_ptr());
            version.assume_init()
        };
        sys::GDExtensionGodotVersion {
            major: version.major,
            minor: version.minor,
            patch: version.patch,
            string: version.string,
        }
    }

    pub fn has_feature(&self, tag: &CStr) -> bool {
        // SAFETY: the method takes a `String`.
        unsafe { self.call(HAS_FEATURE, &[self.string(tag).as_ptr()]) }
    }

    pub fn has_class(&self, class: &CStr) -> bool {
        // SAFETY: the argument is a `StringName`.
        unsafe { self.has_class_named(self.name(class).as_ptr()) }
    }

    /// # Safety
    /// `class` points at a `StringName`.
    pub unsafe fn has_class_named(&self, class: sys::GDExtensionConstStringNamePtr) -> bool {
        // SAFETY: the method takes a `StringName`.
        unsafe { self.call(CLASS_EXISTS, &[class.cast()]) }
    }

    /// What `Object.is_class` answers, without calling it.
    ///
    /// # Safety
    /// `object` is alive, and `class` points at a `String`.
    #[cold]
    pub unsafe fn is_class(
        &self,
        object: sys::GDExtensionObjectPtr,
        class: sys::GDExtensionConstTypePtr,
    ) -> bool {
        let mut own = self.empty(STRING);
        // SAFETY: `get_class` returns a `String`, and `is_parent_class` takes two `StringName`s.
        unsafe {
            let result = (&raw mut own.data).cast();
            (self.ptrcall)(self.bind(&GET_CLASS), object, ptr::null(), result);
            let [own, class] = [own.as_ptr(), class].map(|text| self.convert(text, NAME));
            self.call(IS_PARENT_CLASS, &[own.as_ptr(), class.as_ptr()])
        }
    }

    /// # Safety
    /// `name` points at a `StringName`.
    pub unsafe fn text_of(&self, name: sys::GDExtensionConstStringNamePtr) -> String {
        // SAFETY: the first call only measures, and the second writes no more than that.
        unsafe {
            let string = self.convert(name.cast(), STRING);
            let length = (self.to_utf8)(string.as_ptr(), ptr::null_mut(), 0);
            let mut bytes = vec![0_u8; length as usize];
            (self.to_utf8)(string.as_ptr(), bytes.as_mut_ptr().cast(), length);
            String::from_utf8_lossy(&bytes).into_owned()
        }
    }

    /// Runs `deed` with the engine's error messages off.
    pub fn quietly<T>(&self, deed: impl FnOnce() -> T) -> T {
        // SAFETY: the getter takes nothing, and the setter a `bool`.
        unsafe {
            let was_printing = self.call(PRINTS_ERRORS, &[]);
            self.call(PRINT_ERRORS, &[ptr::from_ref(&false).cast()]);
            let result = deed();
            self.call(PRINT_ERRORS, &[ptr::from_ref(&was_printing).cast()]);
            result
        }
    }

    pub fn print_error(&self, message: &str) {
        let message = CString::new(message).unwrap_or_default();
        let (function, file) = (c"boresight_init", c"boresight.gdextension");
        // SAFETY: all three are C strings that outlive the call.
        unsafe { (self.print_error)(message.as_ptr(), function.as_ptr(), file.as_ptr(), 0, 1) }
    }

    /// # Safety
    /// `method` is a singleton's, takes what `arguments` point at, and returns nothing or a `bool`.
    unsafe fn call(&self, method: Method, arguments: &[sys::GDExtensionConstTypePtr]) -> bool {
        let mut result = false;
        // SAFETY: every build of the engine has these singletons and methods.
        unsafe {
            let singleton = (self.get_singleton)(self.name(method.0).as_ptr());
            let place = (&raw mut result).cast();
            (self.ptrcall)(self.bind(&method), singleton, arguments.as_ptr(), place);
        }
        result
    }

    fn bind(&self, method: &Method) -> sys::GDExtensionMethodBindPtr {
        let (class, name) = (self.name(method.0), self.name(method.1));
        // SAFETY: both are `StringName`s.
        unsafe { (self.get_method_bind)(class.as_ptr(), name.as_ptr(), method.2) }
    }

    /// # Safety
    /// `text` points at a `String` if `kind` is [`NAME`], and at a `StringName` if it is [`STRING`].
    unsafe fn convert(
        &self,
        text: sys::GDExtensionConstTypePtr,
        kind: sys::GDExtensionVariantType,
    ) -> Text {
        let mut converted = self.empty(kind);
        // SAFETY: the third constructor of each takes the other.
        unsafe {
            if let Some(construct) = (self.get_constructor)(kind, 2) {
                construct((&raw mut converted.data).cast(), &text);
            }
        }
        converted
    }

    fn name(&self, text: &CStr) -> Text {
        let mut name = self.empty(NAME);
        // SAFETY: a `StringName` is one pointer, and the engine copies the text.
        unsafe { (self.new_name)((&raw mut name.data).cast(), text.as_ptr(), 0) };
        name
    }

    fn string(&self, text: &CStr) -> Text {
        let mut string = self.empty(STRING);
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
