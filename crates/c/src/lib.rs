//! The C library. `include/wavelift.h` is made from this crate, comments included.
//!
//! This file has every function that takes a pointer from C, and so all the `unsafe` code. Only compiling can panic,
//! and it runs inside [`embedded::contain`]. Each name starts with `wavelift_`, so exporting it unmangled takes no
//! other library's symbol.

mod outcome;
mod records;

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use wavelift::{ErrorKind, Source};
use wavelift_interface::embedded::{self, Refusal};

pub use crate::outcome::Outcome;
pub use crate::records::{Diagnostic, Kernel, Parameter, ParameterKind, Status};

/// The release, such as "0.1.0". The generated code can change with it, so it belongs in the key of a cache.
#[unsafe(no_mangle)]
pub extern "C" fn wavelift_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Compiles `size` bytes of LLVM IR text. The result is never null, and must be freed.
///
/// `name` is what messages call the text. The flags are those of `wavelift compile` that choose the target and the
/// code, such as "--mcpu=gfx942". Without "--emit", the output is a loadable code object.
///
/// # Safety
///
/// Unless it is null, `name` is a string, `text` has `size` bytes, and `flags` has `flag_count` strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelift_compile(
    name: *const c_char,
    text: *const c_char,
    size: usize,
    flags: *const *const c_char,
    flag_count: usize,
) -> *mut Outcome {
    let outcome = Outcome::of(|| {
        // SAFETY: the caller promises a string or null.
        let name = unsafe { string(name) }.map_or("<text>".into(), CStr::to_string_lossy);
        // SAFETY: the caller promises `size` bytes or null.
        let text = unsafe { array("text", text.cast::<u8>(), size) }?;
        // SAFETY: the caller promises `flag_count` pointers or null.
        let flags = unsafe { array("flags", flags, flag_count) }?;
        let word = |(index, &flag): (usize, &*const c_char)| {
            // SAFETY: the caller promises that each flag is a string or null.
            let flag = unsafe { string(flag) }.ok_or_else(|| wrong_call(format!("flag {index} is null")))?;
            flag.to_str().map_err(|_| wrong_call(format!("flag {index} is not UTF-8")))
        };
        let words: Vec<&str> = flags.iter().enumerate().map(word).collect::<Result<_, _>>()?;
        embedded::compile(&Source::new(name, text), &embedded::options(&words)?)
    });
    Box::into_raw(Box::new(outcome))
}

/// Whether the text was compiled, or else why not. A null result is a wrong call.
///
/// # Safety
///
/// `result` is null, or a result that has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelift_result_status(result: *const Outcome) -> Status {
    // SAFETY: the caller promises a live result or null.
    unsafe { result.as_ref() }.map_or(Status::WrongCall, Outcome::status)
}

/// The output, with its length in `*size`; or null and 0 if nothing was compiled. A zero byte follows the output, so
/// assembly is a string.
///
/// # Safety
///
/// `result` is null, or a result that has not been freed. `size` is null, or can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelift_result_bytes(result: *const Outcome, size: *mut usize) -> *const u8 {
    // SAFETY: the caller promises a live result or null.
    let bytes = unsafe { result.as_ref() }.and_then(Outcome::bytes);
    if !size.is_null() {
        // SAFETY: the caller promises that it can be written.
        unsafe { size.write(bytes.map_or(0, |(_, length)| length)) };
    }
    bytes.map_or(ptr::null(), |(start, _)| start)
}

/// An error, or a warning if the text was compiled. They count from 0, and null follows the last.
///
/// # Safety
///
/// `result` is null, or a result that has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelift_result_diagnostic(result: *const Outcome, index: usize) -> *const Diagnostic {
    // SAFETY: the caller promises a live result or null.
    pointer(unsafe { result.as_ref() }.and_then(|outcome| outcome.diagnostic(index)))
}

/// A kernel. They count from 0 in the order of the text, and null follows the last.
///
/// # Safety
///
/// `result` is null, or a result that has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelift_result_kernel(result: *const Outcome, index: usize) -> *const Kernel {
    // SAFETY: the caller promises a live result or null.
    pointer(unsafe { result.as_ref() }.and_then(|outcome| outcome.kernel(index)))
}

/// A parameter of the kernel with the index `kernel`. They count from 0, hidden ones last, and null follows the last.
///
/// # Safety
///
/// `result` is null, or a result that has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelift_result_parameter(
    result: *const Outcome,
    kernel: usize,
    index: usize,
) -> *const Parameter {
    // SAFETY: the caller promises a live result or null.
    pointer(unsafe { result.as_ref() }.and_then(|outcome| outcome.parameter(kernel, index)))
}

/// Frees a result, and all that came from it.
///
/// # Safety
///
/// `result` is null, or a result that has not been freed and that no other thread is reading.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelift_result_free(result: *mut Outcome) {
    if !result.is_null() {
        // SAFETY: `wavelift_compile` made it from a box, and the caller gives it up.
        drop(unsafe { Box::from_raw(result) });
    }
}

fn wrong_call(cause: String) -> Refusal {
    Refusal::new(ErrorKind::Options, cause)
}

fn pointer<T>(record: Option<&T>) -> *const T {
    record.map_or(ptr::null(), ptr::from_ref)
}

/// # Safety
///
/// `start` is null, or a string that lasts for `'a`.
unsafe fn string<'a>(start: *const c_char) -> Option<&'a CStr> {
    // SAFETY: it is not null, so the caller promises a string.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) })
}

/// # Safety
///
/// `start` is null, or has `count` elements that last for `'a`.
unsafe fn array<'a, T>(name: &str, start: *const T, count: usize) -> Result<&'a [T], Refusal> {
    if count == 0 {
        Ok(&[])
    } else if start.is_null() {
        Err(wrong_call(format!("`{name}` is null, but its length is {count}")))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(wrong_call(format!("`{name}` cannot have a length of {count}")))
    } else {
        // SAFETY: it is not null, so the caller promises `count` elements.
        Ok(unsafe { slice::from_raw_parts(start, count) })
    }
}
