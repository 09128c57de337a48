//! The entry point, which lets the library start on a slimmed engine.
//!
//! The godot crate binds every method of the official engine as it starts, and panics if one is
//! missing. So it is started from here, with a look-up that gives a placeholder for a missing
//! method. On an engine that the nodes can't work in, it is never started.

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use godot::sys::{
    GDEXTENSION_INITIALIZATION_CORE as CORE, GDEXTENSION_INITIALIZATION_SCENE as SCENE,
    GDExtensionBool, GDExtensionClassLibraryPtr, GDExtensionConstStringNamePtr,
    GDExtensionInitialization, GDExtensionInitializationLevel,
    GDExtensionInterfaceClassdbGetMethodBind, GDExtensionMethodBindPtr,
};

use crate::raw_engine::{Function, GetProcAddress, RawEngine};

/// The classes that a build of the engine can leave out, and that the nodes extend, make or get from
/// the engine. A placeholder must never be called, so the library does not start without these.
const NEEDED_CLASSES: &[&CStr] = &[
    c"BoneAttachment3D",
    c"BoxShape3D",
    c"ConvexPolygonShape3D",
    c"ImmediateMesh",
    c"Label3D",
    c"Marker3D",
    c"MeshInstance3D",
    c"Node3D",
    c"PhysicsDirectSpaceState3D",
    c"PhysicsRayQueryParameters3D",
    c"PhysicsServer3D",
    c"PhysicsShapeQueryParameters3D",
    c"RayCast3D",
    c"Skeleton3D",
    c"SkeletonModifier3D",
    c"SphereShape3D",
    c"StandardMaterial3D",
    c"World3D",
];

static ENGINE: OnceLock<RawEngine> = OnceLock::new();

/// What the engine hands back to [`initialize`] and [`deinitialize`].
struct Library {
    handle: GDExtensionClassLibraryPtr,
    /// The godot crate's own callbacks, once it has started.
    started: Option<GDExtensionInitialization>,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn boresight_init(
    get_proc_address: GetProcAddress,
    handle: GDExtensionClassLibraryPtr,
    callbacks: *mut GDExtensionInitialization,
) -> GDExtensionBool {
    // SAFETY: the engine calls this, and `ENGINE` is first used at the scene level.
    let Some(engine) = (unsafe { RawEngine::new(get_proc_address) }) else {
        return false.into();
    };
    ENGINE.get_or_init(|| engine);
    let library = Box::new(Library {
        handle,
        started: None,
    });
    // SAFETY: the engine passes room for the callbacks.
    unsafe {
        callbacks.write(GDExtensionInitialization {
            minimum_initialization_level: SCENE,
            userdata: Box::into_raw(library).cast(),
            initialize: Some(initialize),
            deinitialize: Some(deinitialize),
        });
    }
    true.into()
}

/// The godot crate goes through the lower levels by itself if the scene's is the first that it gets.
unsafe extern "C" fn initialize(library: *mut c_void, level: GDExtensionInitializationLevel) {
    // SAFETY: this is the box from `boresight_init`, and only the main thread uses it.
    let library = unsafe { &mut *library.cast::<Library>() };
    if level == SCENE {
        library.started = start(library.handle);
    }
    if let Some(started) = library.started
        && let Some(initialize) = started.initialize
    {
        // SAFETY: the callback gets its own data.
        unsafe { initialize(started.userdata, level) };
    }
}

unsafe extern "C" fn deinitialize(library: *mut c_void, level: GDExtensionInitializationLevel) {
    let library = library.cast::<Library>();
    // SAFETY: as in `initialize`. The core's level is the last to end.
    unsafe {
        if let Some(started) = (*library).started
            && let Some(deinitialize) = started.deinitialize
        {
            deinitialize(started.userdata, level);
        }
        if level == CORE {
            drop(Box::from_raw(library));
        }
    }
}

fn start(handle: GDExtensionClassLibraryPtr) -> Option<GDExtensionInitialization> {
    let engine = ENGINE.get()?;
    if let Some(cause) = obstacle(engine) {
        let message = format!("Boresight is off, and its nodes are missing: {cause}");
        engine.print_error(&CString::new(message).ok()?);
        return None;
    }
    let mut callbacks = GDExtensionInitialization {
        minimum_initialization_level: SCENE,
        userdata: ptr::null_mut(),
        initialize: None,
        deinitialize: None,
    };
    // SAFETY: these are the engine's arguments, but for one function of the interface.
    let started = unsafe { crate::boresight_start(Some(get_proc_address), handle, &mut callbacks) };
    (started != 0).then_some(callbacks)
}

/// Why the nodes can't work in this engine, and what to do about it.
fn obstacle(engine: &RawEngine) -> Option<String> {
    if engine.has_feature(c"double") {
        let cause = "this Godot is built with precision=double, which Boresight does not support. \
                     Use a single-precision build, such as the official one.";
        return Some(cause.into());
    }
    let missing: Vec<_> = (NEEDED_CLASSES.iter())
        .filter(|class| !engine.has_class(class))
        .map(|class| class.to_string_lossy())
        .collect();
    (!missing.is_empty()).then(|| {
        format!(
            "this Godot is built without {}. Build it with 3D and 3D physics, and keep those \
             classes in its build profile.",
            missing.join(", ")
        )
    })
}

unsafe extern "C" fn get_proc_address(name: *const c_char) -> Option<Function> {
    // SAFETY: `name` is a C string, and the caller casts the result back to the type for that name.
    unsafe {
        if CStr::from_ptr(name) == c"classdb_get_method_bind" {
            type LookUp = GDExtensionInterfaceClassdbGetMethodBind;
            return Some(mem::transmute::<LookUp, Function>(get_method_bind));
        }
        (ENGINE.get()?.get_proc_address)(name)
    }
}

unsafe extern "C" fn get_method_bind(
    class: GDExtensionConstStringNamePtr,
    method: GDExtensionConstStringNamePtr,
    hash: i64,
) -> GDExtensionMethodBindPtr {
    // SAFETY: both are `StringName`s.
    let engine = (ENGINE.get()).filter(|engine| unsafe { engine.has_class_named(class) });
    // A class can be there without some of its methods, as `Viewport` is in a build without XR.
    let bind = engine.map_or(ptr::null(), |engine| {
        // SAFETY: the arguments are passed on as they came.
        engine.quietly(|| unsafe { (engine.get_method_bind)(class, method, hash) })
    });
    if bind.is_null() {
        ptr::dangling()
    } else {
        bind
    }
}
