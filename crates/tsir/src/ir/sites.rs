//! Numbering the ops that can be specialised. See [`Site`].

use std::hash::{Hash, Hasher};

use pliron::context::Context;
use xxhash_rust::xxh3::Xxh3Default;

use super::op;
use super::prelude::*;
use crate::data::Site;

impl FunctionOp {
    /// Gives a site to each op that should have one and lacks it.
    pub(crate) fn number_sites(self, context: &Context) {
        let mut ops = self.operations(context);
        ops.retain(|op| op.opcode(context).has_site());
        let last = ops.iter().map(|op| op.origin(context).site).max().unwrap_or(0);
        let new = ops.iter().filter(|op| op.origin(context).site == 0);
        for (&op, site) in new.zip(last + 1..) {
            op::update(context, op, |it| it.site = site);
        }
        if self.header(context).site_hash == 0 {
            let mut hasher = Xxh3Default::new();
            for op in ops {
                op.opcode(context).info().name.hash(&mut hasher);
                op.with_attrs(context, |attrs| attrs.hash(&mut hasher));
            }
            self.update_header(context, |header| header.site_hash = hasher.finish() | 1);
        }
    }
}

impl Module {
    /// An op's site, if it can be specialised or has been made from one that can. An op that a pass adds gets its site
    /// when that pass has finished.
    pub fn site<K>(&self, op: impl IntoOp<K>) -> Option<Site> {
        let op = op.into_op();
        let origin = Some(op.origin(self)).filter(|origin| origin.site != 0)?;
        let mut header = self.function_of(op)?.header(self);
        if let Some(call) = header.provenance.inlined_call(origin.position) {
            header = self.function(call.callee.as_str())?.header(self);
        }
        Some(Site { function: header.symbol.written().into(), hash: header.site_hash, ordinal: origin.site })
    }
}
