// The hints of a look-up, which are Linux's flags of `getaddrinfo`.

export const ADDRCONFIG = 32;
export const ALL = 16;
export const V4MAPPED = 8;
