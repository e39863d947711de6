//! Which caches lie between the work-items of a scope.
//!
//! Each compute unit has a vector cache, which is written through. On RDNA a work-group may spread over two of them.

use wavelift_ir::Scope;
use wavelift_isa_defs::{CacheScope, Feature};

use crate::Target;

impl Target {
    /// The least level of the caches at which all the work-items of a scope see the same data. The target must be
    /// that of the function.
    pub fn cache_scope(&self, scope: Scope) -> CacheScope {
        match scope {
            Scope::System => CacheScope::System,
            Scope::Cluster | Scope::Agent => CacheScope::Device,
            Scope::Workgroup if !self.cu_mode => CacheScope::ShaderEngine,
            _ => CacheScope::ComputeUnit,
        }
    }

    /// Whether a release must wait for vector memory. Within one compute unit of GCN, the accesses of all waves stay
    /// in order. On RDNA they do not.
    pub fn release_waits_for_vector_memory(&self, scope: Scope) -> bool {
        scope > Scope::Workgroup || scope == Scope::Workgroup && self.processor.has(Feature::WorkGroupProcessors)
    }
}
