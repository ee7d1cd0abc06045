//! The only code that follows the caller's raw pointers.
//!
//! A struct that can grow has no padding at its end and gains fields only there, so the struct of
//! an older header is a prefix of today's. The fields of a definition are numbers and pointers, for
//! which any bits will do.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use crate::status::{Failure, Result, ThrongStatus, need};

/// Writes a single result.
pub(crate) fn put<T>(name: &str, place: Option<&mut MaybeUninit<T>>, value: T) -> Result {
    need(name, place)?.write(value);
    Ok(())
}

/// Writes a result that the caller need not ask for.
pub(crate) fn offer<T>(place: Option<&mut MaybeUninit<T>>, value: T) -> Result {
    if let Some(place) = place {
        place.write(value);
    }
    Ok(())
}

/// # Safety
/// Unless it is null, `text` ends with a zero and outlives `'a`.
pub(crate) unsafe fn optional_bytes<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

/// # Safety
/// As for [`optional_bytes`].
pub(crate) unsafe fn optional_text<'a>(name: &str, text: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: the caller's promise.
    let text = unsafe { optional_bytes(text) };
    text.map(|text| {
        text.to_str().map_err(|_| Failure::invalid(name, format_args!("{text:?}"), "give UTF-8"))
    })
    .transpose()
}

/// # Safety
/// As for [`optional_bytes`].
pub(crate) unsafe fn text<'a>(name: &str, text: *const c_char) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    need(name, unsafe { optional_text(name, text) }?)
}

/// # Safety
/// Unless it is null, `items` points to `count` items that outlive `'a`.
pub(crate) unsafe fn items<'a, T>(name: &str, items: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(name, items, count, size_of::<T>())?;
    // SAFETY: the caller's promise, and it is neither null nor too long for a slice.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// Reads an array of definitions. The fields that the caller's header lacks get their defaults.
///
/// # Safety
/// Unless it is null, `first` points to `count` structs of one size, each a prefix of `T` that
/// starts with that size.
pub(crate) unsafe fn definitions<T: Copy + Default>(
    name: &str,
    first: *const T,
    count: usize,
) -> Result<Vec<T>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    check_array(name, first, count, size_of::<T>())?;
    // SAFETY: even the oldest definition starts with its size.
    let size_at = |place: *const T| unsafe { place.cast::<usize>().read() };
    let size = size_at(first);
    check_struct_size::<T>(name, size)?;
    let read = |index| {
        let place = first.wrapping_byte_add(index * size);
        if size_at(place) != size {
            let found = format_args!("{} in item {index} of `{name}`", size_at(place));
            return Err(Failure::invalid("struct_size", found, "start each from its default"));
        }
        let mut whole = T::default();
        // SAFETY: the caller has `size` bytes there, which end between two fields of `whole`.
        unsafe { ptr::copy_nonoverlapping(place.cast::<u8>(), (&raw mut whole).cast(), size) };
        Ok(whole)
    };
    (0..count).map(read).collect()
}

/// # Safety
/// As for [`definitions`], with a count of 1.
pub(crate) unsafe fn definition<T: Copy + Default>(name: &str, definition: *const T) -> Result<T> {
    // SAFETY: the caller's promise.
    Ok(unsafe { definitions(name, definition, 1) }?[0])
}

/// # Safety
/// As for [`definition`].
pub(crate) unsafe fn optional<T: Copy + Default>(name: &str, at: *const T) -> Result<Option<T>> {
    // SAFETY: the caller's promise.
    (!at.is_null()).then(|| unsafe { definition(name, at) }).transpose()
}

/// Writes as much of a definition as the caller's header has.
///
/// # Safety
/// Unless it is null, `place` has room for `size` bytes. `T` starts with a `usize`.
pub(crate) unsafe fn write_definition<T: Copy>(
    name: &str,
    place: *mut T,
    size: usize,
    definition: T,
) -> Result {
    check_struct_size::<T>(name, size)?;
    // SAFETY: the caller's promise, and `size` holds at least a `usize`.
    unsafe {
        Room::new(name, place, size, 1)?.put(definition)?;
        place.cast::<usize>().write_unaligned(size);
    }
    Ok(())
}

fn check_array<T>(name: &str, first: *const T, count: usize, item_size: usize) -> Result {
    need(name, (!first.is_null()).then_some(()))?;
    if count.saturating_mul(item_size) > isize::MAX as usize {
        let found = format_args!("{count} items long");
        return Err(Failure::invalid(name, found, "that is more than memory holds"));
    }
    Ok(())
}

fn check_struct_size<T>(name: &str, size: usize) -> Result {
    let remedy = if size > size_of::<T>() {
        "start from its default, and use a library as new as the header"
    } else if size == 0 || !size.is_multiple_of(size_of::<usize>()) {
        "start from its default"
    } else {
        return Ok(());
    };
    Err(Failure::invalid("struct_size", format_args!("{size} in `{name}`"), remedy))
}

/// The caller's array for results, whose items may be shorter or longer than `T`.
pub(crate) struct Room<'a, T> {
    name: &'a str,
    first: *mut T,
    item_size: usize,
    capacity: usize,
}

impl<'a, T: Copy> Room<'a, T> {
    /// # Safety
    /// Unless it is null, `first` has room for `capacity` items of `item_size` while this lasts.
    pub unsafe fn new(
        name: &'a str,
        first: *mut T,
        item_size: usize,
        capacity: usize,
    ) -> Result<Self> {
        if capacity > 0 {
            check_array(name, first, capacity, item_size)?;
            if item_size == 0 || !item_size.is_multiple_of(align_of::<T>()) {
                let remedy = format_args!("give the `sizeof` one item of `{name}`");
                return Err(Failure::invalid("item_size", item_size, remedy));
            }
        }
        Ok(Self { name, first, item_size, capacity })
    }

    /// # Safety
    /// As for [`new`](Self::new), for items of a type that never grows.
    pub unsafe fn fixed(name: &'a str, first: *mut T, capacity: usize) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Self::new(name, first, size_of::<T>(), capacity) }
    }

    /// Writes a result that is one item.
    pub fn put(self, item: T) -> Result {
        self.fill([item], Some(&mut MaybeUninit::uninit()))
    }

    /// Writes as many items as fit, and counts them all.
    pub fn fill(
        self,
        items: impl IntoIterator<Item = T>,
        count: Option<&mut MaybeUninit<usize>>,
    ) -> Result {
        let (count, shared) = (need("count", count)?.write(0), self.item_size.min(size_of::<T>()));
        for item in items {
            if *count < self.capacity {
                // SAFETY: this item is within the room that `new` was promised.
                unsafe {
                    let place = self.first.cast::<u8>().add(*count * self.item_size);
                    ptr::copy_nonoverlapping((&raw const item).cast(), place, shared);
                    place.add(shared).write_bytes(0, self.item_size - shared);
                }
            }
            *count += 1;
        }
        let only_counting = self.first.is_null();
        if *count <= self.capacity || only_counting {
            return Ok(());
        }
        let Self { name, capacity, .. } = self;
        let message = format_args!("`{name}` has room for {capacity}, and there are {count}");
        Err(Failure::new(ThrongStatus::TooSmall, message))
    }
}
