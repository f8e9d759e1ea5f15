/// The oldest release of glibc that executables run on, as its major and minor number.
pub const OLDEST_GLIBC: [u32; 2] = [2, 28];
