//! The objects that the caller holds, by number.
//!
//! Invariant: a number is never given out twice. A call shares the object that it uses, so another
//! thread may free the handle meanwhile.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

use crate::call::{Failure, call};

/// Stands for a loader, a stream, a model or an encoder. It is never 0.
pub type Handle = usize;

/// What a handle may stand for.
pub(crate) trait Object: Any + Send + Sync {
    /// Its name in an error message, with its article.
    const NAME: &'static str;
}

type AnyObject = dyn Any + Send + Sync;

struct Registry {
    objects: BTreeMap<Handle, Arc<AnyObject>>,
    last_handle: Handle,
}

/// No step that changes it can stop half way, so a poisoned lock does no harm.
static REGISTRY: RwLock<Registry> = RwLock::new(Registry {
    objects: BTreeMap::new(),
    last_handle: 0,
});

/// How often a handle has been freed or its object changed. It changes only while the registry is locked for writing.
static CHANGE_COUNT: AtomicU64 = AtomicU64::new(0);

/// The answer that the registry gave a thread, which holds until [`CHANGE_COUNT`] grows.
struct Lookup {
    handle: Handle,
    change_count: u64,
    /// It is weak so that an idle thread keeps no model alive.
    object: Weak<AnyObject>,
}

thread_local! {
    /// A thread mostly reads many values of one model, and the lock costs as much as reading one.
    static LAST_LOOKUP: RefCell<Option<Lookup>> = const { RefCell::new(None) };
}

pub(crate) fn insert(object: impl Object) -> Handle {
    let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
    let handle = registry.last_handle.checked_add(1);
    let handle = handle.expect("every handle has been used");
    registry.last_handle = handle;
    registry.objects.insert(handle, Arc::new(object));
    handle
}

pub(crate) fn get<T: Object>(handle: Handle) -> Result<Arc<T>, Failure> {
    let object = match repeat_last_lookup(handle) {
        Some(object) => object,
        None => look_up(handle)?,
    };
    downcast(object, handle)
}

/// Changes an object in place, or else a copy of it while a call or an encoder still uses it. Other threads wait.
pub(crate) fn change<T: Object + Clone, R>(
    handle: Handle,
    work: impl FnOnce(&mut T) -> R,
) -> Result<R, Failure> {
    let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
    let shared = registry.objects.get(&handle).ok_or_else(|| stale(handle))?;
    let mut object = downcast::<T>(Arc::clone(shared), handle)?;
    registry.objects.remove(&handle);
    CHANGE_COUNT.fetch_add(1, Ordering::Release);
    // A transaction undoes itself after a panic, so the object is put back whatever happens.
    let outcome = catch_unwind(AssertUnwindSafe(|| work(Arc::make_mut(&mut object))));
    registry.objects.insert(handle, object);
    Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
}

fn downcast<T: Object>(object: Arc<AnyObject>, handle: Handle) -> Result<Arc<T>, Failure> {
    object.downcast().map_err(|_| {
        let message = format!("the handle {handle} is not that of {}", T::NAME);
        Failure::Interface("invalid-handle", message)
    })
}

fn repeat_last_lookup(handle: Handle) -> Option<Arc<AnyObject>> {
    let repeat = |last: &RefCell<Option<Lookup>>| {
        let last = last.borrow();
        let last = last.as_ref()?;
        let holds =
            last.handle == handle && last.change_count == CHANGE_COUNT.load(Ordering::Acquire);
        holds.then(|| last.object.upgrade())?
    };
    LAST_LOOKUP.try_with(repeat).ok()?
}

fn look_up(handle: Handle) -> Result<Arc<AnyObject>, Failure> {
    let registry = REGISTRY.read().unwrap_or_else(PoisonError::into_inner);
    let object = registry.objects.get(&handle).ok_or_else(|| stale(handle))?;
    let lookup = Lookup {
        handle,
        change_count: CHANGE_COUNT.load(Ordering::Acquire),
        object: Arc::downgrade(object),
    };
    // While a thread ends, its storage is gone, and it does without.
    let _ = LAST_LOOKUP.try_with(|last| last.replace(Some(lookup)));
    Ok(Arc::clone(object))
}

/// Runs `work` on an object that only one thread may use at a time.
pub(crate) fn with_locked<T, R>(
    handle: Handle,
    work: impl FnOnce(&mut T) -> Result<R, Failure>,
) -> Result<R, Failure>
where
    Mutex<T>: Object,
{
    let object = get::<Mutex<T>>(handle)?;
    let mut guard = object.lock().map_err(|_| {
        let message = format!("the handle {handle} is unusable after an internal error");
        Failure::Interface("invalid-handle", message)
    })?;
    work(&mut guard)
}

fn stale(handle: Handle) -> Failure {
    let message = format!("the handle {handle} was freed, or never given out");
    Failure::Interface("invalid-handle", message)
}

/// Releases a handle. Its object goes once the calls and encoders that use it have ended.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_free(handle: Handle) -> bool {
    call(|| {
        let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
        let object = registry.objects.remove(&handle);
        CHANGE_COUNT.fetch_add(1, Ordering::Release);
        // Freeing a large model takes a while, and other threads need not wait for that.
        drop(registry);
        object.map(drop).ok_or_else(|| stale(handle))
    })
}

/// How many handles have not been freed, in all threads. It serves to find leaks.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_open_handles() -> usize {
    let registry = REGISTRY.read().unwrap_or_else(PoisonError::into_inner);
    registry.objects.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Object for u8 {
        const NAME: &'static str = "a number";
    }

    #[test]
    fn a_freed_handle_is_stale_even_while_a_call_still_uses_its_object() {
        let handle = insert(7_u8);
        let in_use = get::<u8>(handle).ok().expect("the handle is open");
        assert!(sysmlio_free(handle));
        assert!(get::<u8>(handle).is_err());
        assert_eq!(Arc::into_inner(in_use), Some(7));
    }
}
