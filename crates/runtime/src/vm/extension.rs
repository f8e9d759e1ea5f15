//! The state that the layers above keep in a context, which owns and traces it without knowing its types.

use super::context::Context;
use crate::gc::{Trace, Tracer};

/// Where an [`Extension`] is kept. A fixed position makes finding one a single load.
#[derive(Clone, Copy)]
pub enum Slot {
    RegExp,
    EventLoop,
    Surroundings,
    Scripts,
    Texts,
    #[cfg(feature = "embedding")]
    Host,
}

const SLOTS: usize = 6;

/// State that a context has one of. It must be installed before it is asked for.
///
/// # Safety
/// No two types may have the same slot.
pub unsafe trait Extension: Trace + Sized + 'static {
    const SLOT: Slot;

    fn install(self, cx: &mut Context) {
        cx.extensions.0[Self::SLOT as usize] = Some(Box::new(self));
    }

    fn is_installed(cx: &Context) -> bool {
        cx.extensions.0[Self::SLOT as usize].is_some()
    }

    #[inline]
    fn of(cx: &Context) -> &Self {
        let installed = cx.extensions.0[Self::SLOT as usize].as_deref().expect("the extension is installed");
        // SAFETY: only this type is ever put in its slot.
        unsafe { &*std::ptr::from_ref(installed).cast() }
    }

    #[inline]
    fn of_mut(cx: &mut Context) -> &mut Self {
        let installed = cx.extensions.0[Self::SLOT as usize].as_deref_mut().expect("the extension is installed");
        // SAFETY: only this type is ever put in its slot.
        unsafe { &mut *std::ptr::from_mut(installed).cast() }
    }
}

#[derive(Default)]
pub struct Extensions([Option<Box<dyn Trace>>; SLOTS]);

// SAFETY: it traces each extension.
unsafe impl Trace for Extensions {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.iter().flatten().for_each(|extension| extension.trace(tracer));
    }
}
