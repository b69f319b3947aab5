//! Asking for memory before it is needed.
//!
//! A large heap does not fit in the processor's cache, and a miss takes as long as testing two shapes. Loops that follow
//! pointers therefore ask for each level of them some items ahead, so that the misses overlap.

use branches::prefetch_read_data;

/// The size of a cache line, in bytes.
pub(crate) const LINE: usize = 64;

/// Prefetches a value, or the first `most` bytes of it.
#[inline(always)]
pub(crate) fn prefetch_front<T: ?Sized>(value: &T, most: usize) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    let (mut line, end) = (start.map_addr(|it| it / LINE * LINE), start.wrapping_add(size_of_val(value).min(most)));
    while line < end && start != end {
        prefetch_read_data::<u8, 0>(line);
        line = line.wrapping_add(LINE);
    }
}

/// Prefetches a value. The processor follows a long one by itself.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_front(value, 16 * LINE);
}

/// Calls `fetch` for the first items, and gives a function that calls it for the next. A loop that calls that for each item
/// has `fetch` stay `distance` items ahead.
#[inline(always)]
pub(crate) fn ahead<'a, T>(items: &'a [T], distance: usize, fetch: impl Fn(&'a T)) -> impl FnMut() {
    let mut rest = items.iter();
    rest.by_ref().take(distance).for_each(&fetch);
    #[inline(always)]
    move || {
        if let Some(item) = rest.next() {
            fetch(item);
        }
    }
}
