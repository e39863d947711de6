use wavelift_abi::{Budget, Target};
use wavelift_mir::Function;
pub fn schedule(_: &mut Function, _: &Target, _: &Budget) {}
